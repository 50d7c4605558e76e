"""Sample weights reach the members, the competences, the tuning and the pruning."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import config_context
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import has_fit_parameter

import comite
from comite import Bagging
from tests.library.estimators import CLASSES, mixed, numbers, small

weighted = pytest.mark.parametrize(
    "kind",
    [kind for kind in CLASSES if has_fit_parameter(kind, "sample_weight")],
    ids=lambda kind: kind.__name__,
)


@weighted
def test_a_weight_of_zero_leaves_the_row_out(kind):
    X, y = mixed(90)
    kept = np.arange(90) % 3 > 0
    X.loc[0, ["weight", "town"]] = 1e6, "Natal"
    expected = small(kind).fit(X[kept], y[kept]).predict_proba(X)
    assert_array_equal(small(kind).fit(X, y, sample_weight=kept).predict_proba(X), expected)


def pulls(model):
    """Whether heavy rows of a class win it more of the queries."""
    X, y = numbers(300)
    shares = [
        np.mean(model.fit(X[:150], y[:150], np.where(y[:150] == c, 1, 0.05)).predict(X[150:])) for c in (0, 1)
    ]
    return shares[1] - shares[0]


@pytest.mark.parametrize(
    "model",
    [
        Bagging(8, comite.C45Classifier(min_leaf=40)),
        comite.RandomSubspace(8),
        comite.RandomForest(8, min_leaf=40),
        comite.ExtraTrees(8, min_leaf=40),
        comite.RotationForest(8),
        comite.AdaBoost(1),
        Bagging(4, LogisticRegression()),
        Bagging(4, make_pipeline(LogisticRegression())),
        Bagging(4, KNeighborsClassifier()),
        comite.KNORAU(RandomForestClassifier(6, max_depth=2)),
        comite.EPR([LogisticRegression(), KNeighborsClassifier()], 1),
    ],
    ids=repr,
)
def test_weights_reach_the_members(model):
    assert pulls(model.set_params(random_state=0)) > 0.1


def test_weights_reach_a_pipeline_while_scikit_learn_routes_metadata():
    with config_context(enable_metadata_routing=True):
        assert pulls(Bagging(2, make_pipeline(LogisticRegression()), random_state=0)) > 0.1


STREAKS = (comite.KNORAE, comite.DESFA, comite.Rank)


@pytest.mark.parametrize("kind", [k for k in CLASSES if issubclass(k, comite.Selector) and k not in STREAKS])
def test_weights_reach_the_competences_in_any_unit(kind):
    X, y = numbers(200)
    pool = Bagging(8, random_state=0).fit(X[150:], y[150:])
    weights = np.random.default_rng(0).integers(1, 9, 100)
    plain, heavy, light = (
        kind(pool, 9, random_state=0).fit(X[:100], y[:100], own).explain(X[100:150]).competences
        for own in (None, weights, weights / 1024)
    )
    assert_allclose(heavy, light)
    assert kind is comite.MLA or not np.allclose(plain, heavy)


def test_local_accuracy_is_a_weighted_mean():
    X, y = numbers(100)
    weights = np.arange(80) % 4 + (np.arange(80) % 4 > 0) * 0.5
    model = comite.OLA(Bagging(5, random_state=0).fit(X[80:], y[80:]), 6).fit(X[:80], y[:80], weights)
    why = model.explain(X[80:])
    near = weights[why.neighbours]
    assert near.min() > 0
    hits = model.hits(X[:80], y[:80])[why.neighbours]
    assert_allclose(why.competences, (hits * near[:, :, None]).sum(axis=1) / near.sum(axis=1)[:, None])


def test_tuning_follows_the_heavy_rows():
    """A streak ignores weights, so only the tuning can differ."""
    X, y = numbers(300)
    pool = Bagging(15, random_state=0).fit(X[200:], y[200:])
    rows = np.random.default_rng(0).random((12, 200)) < 0.1
    assert len({comite.Rank(pool, [1, 3, 9]).fit(X[:200], y[:200], 1 + 999 * own).k_ for own in rows}) > 1


@pytest.mark.parametrize(
    "model",
    [comite.EPR(size=5, measure=m, search=s) for m in ("cg", "uwa") for s in ("replacement", "backward")]
    + [comite.GreedySelection(size=5), comite.SingleBest()],
    ids=repr,
)
def test_a_pruning_row_counts_as_often_as_it_weighs(model):
    X, y = numbers(150, 3)
    model.set_params(pool=Bagging(25, random_state=0).fit(X[90:], y[90:]))
    weights = np.random.default_rng(1).integers(0, 4, 90) ** 2
    expected = model.fit(X[:90].repeat(weights, axis=0), y[:90].repeat(weights)).chosen_
    assert_array_equal(model.fit(X[:90], y[:90], weights).chosen_, expected)
