"""Selectors and pruners on other people's models, fitted or not."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression, Perceptron, RidgeClassifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from comite import EPR, KNORAU, Bagging, CompetenceCut
from tests.library.estimators import CHOOSERS, mixed, numbers, small

pytestmark = pytest.mark.filterwarnings("error")
every_chooser = pytest.mark.parametrize("kind", CHOOSERS, ids=lambda kind: kind.__name__)


def named(n_classes=2):
    X, y = numbers(150, n_classes)
    return pd.DataFrame(X, columns=list("abcd")), np.array([1, 2, 11])[y]


def kept(model):
    return getattr(model, "chosen_", slice(None))


@every_chooser
def test_a_frozen_pool_stays_fitted_through_a_grid_search(kind):
    X, y = numbers()
    pool = Bagging(7).fit(X[:40], y[:40])
    grid = {"k": [3, 9]} if "k" in kind().get_params() else {"fusion": ["vote", "mean"]}
    best = (
        GridSearchCV(small(kind, pool=FrozenEstimator(pool)), grid, cv=2).fit(X[40:], y[40:]).best_estimator_
    )
    assert_array_equal(best.votes(X), pool.votes(X)[:, kept(best)])


@every_chooser
def test_members_that_pick_columns_by_name_get_the_dataframe(kind):
    X, y = mixed()
    pool = [
        make_pipeline(make_column_transformer((step, columns)), LogisticRegression())
        for step, columns in [(OneHotEncoder(), ["colour"]), (StandardScaler(), ["visits"])]
    ]
    assert small(kind, pool=pool).fit(X, y).score(X[X.columns[::-1]], y) > 0.5
    fitted = [clone(member).fit(X, y) for member in pool]
    model = small(kind, pool=[FrozenEstimator(member) for member in fitted]).fit(X, y)
    assert_array_equal(
        model.votes(X), np.column_stack([member.predict(X) for member in fitted])[:, kept(model)]
    )


@every_chooser
def test_each_member_of_a_bagging_gets_its_own_columns(kind):
    X, y = named()
    pool = ensemble.BaggingClassifier(GaussianNB(), 6, max_features=0.5, random_state=0).fit(X, y)
    pairs = zip(pool.estimators_, pool.estimators_features_, strict=True)
    expected = np.column_stack([pool.classes_[member.predict(X.to_numpy()[:, own])] for member, own in pairs])
    model = small(kind, pool=FrozenEstimator(pool)).fit(X, y)
    assert_array_equal(model.votes(X), expected[:, kept(model)])


@every_chooser
def test_classes_line_up_when_a_member_or_the_validation_rows_saw_two_of_three(kind):
    X, y = named(3)
    pool = [GaussianNB().fit(X[y != absent], y[y != absent]) for absent in (1, 2, None)]
    model = small(kind, pool=pool, fusion="mean").fit(X[y != 2], y[y != 2])
    assert_array_equal(model.classes_, [1, 2, 11])
    assert_array_equal(
        model.votes(X), np.column_stack([member.predict(X) for member in pool])[:, kept(model)]
    )
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)


@every_chooser
def test_a_pool_of_one_gives_its_answer(kind):
    X, y = named()
    member = RidgeClassifier().fit(X, y)
    assert_array_equal(small(kind, pool=[member]).fit(X, y).predict(X), member.predict(X))
    model = small(kind, pool=Bagging(1)).fit(X, y)
    assert_array_equal(model.predict(X), model.votes(X)[:, 0])


@every_chooser
def test_a_query_on_a_validation_row_in_the_millions_with_k_above_the_rows(kind):
    X, y = numbers(20)
    model = small(kind, **({"k": 500} if "k" in kind().get_params() else {})).fit(X * 1e6, y)
    explanation = model.explain(X * 1e6)
    assert np.isfinite(explanation.weights).all()
    # MLA looks only at the class that a member answers, so it also trusts one that errs on the row itself.
    assert model.score(X * 1e6, y) >= (0.6 if kind.__name__ == "MLA" else 0.7)
    assert (
        explanation.neighbours is None or kind.__name__ == "DESFA" or explanation.neighbours.shape == (20, 20)
    )


@pytest.mark.parametrize(
    "pool",
    [
        ensemble.RandomForestClassifier(6, max_depth=2, random_state=0),
        ensemble.AdaBoostClassifier(n_estimators=6, random_state=0),
        ensemble.VotingClassifier([("bayes", GaussianNB()), ("tree", DecisionTreeClassifier(max_depth=2))]),
        make_pipeline(StandardScaler(), ensemble.ExtraTreesClassifier(6, random_state=0)),
        Bagging(6, LogisticRegression()),
    ],
    ids=lambda pool: type(pool).__name__,
)
def test_any_ensemble_is_a_pool(pool):
    X, y = named()
    for own in (pool, clone(pool).fit(X[:75], y[:75])):
        model = KNORAU(own, random_state=0).fit(X[75:], y[75:])
        assert len(model.members_) > 1
        assert model.hits(X, y).mean() > 0.6
        assert model.score(X, y) > 0.7


def test_a_fitted_pool_of_ours_keeps_its_own_categories():
    X, y = mixed()
    pool, validation = Bagging(5, random_state=0).fit(X, y), (X.colour != "red").to_numpy()
    assert_array_equal(KNORAU(pool).fit(X[validation], y[validation]).votes(X), pool.votes(X))


def test_bagging_gives_other_classifiers_plain_numbers():
    X, y = mixed()
    assert Bagging(5, RidgeClassifier(), random_state=0).fit(X, y).score(X, y) > 0.7


def test_pools_that_make_no_sense_are_refused():
    X, y = numbers()
    with pytest.raises(ValueError, match="do not each predict the class"):
        CompetenceCut(ensemble.GradientBoostingClassifier(n_estimators=2).fit(X, y)).fit(X, y)
    with pytest.raises(ValueError, match="all fitted or all unfitted"):
        CompetenceCut([GaussianNB(), GaussianNB().fit(X, y)]).fit(X, y)
    with pytest.raises(ValueError, match="was fitted on the classes"):
        CompetenceCut([GaussianNB().fit(X, y + 5)]).fit(X, y)


def test_verbose_shows_progress(capsys):
    X, y = numbers()
    CompetenceCut(verbose=True).fit(X, y).predict(np.tile(X, (100, 1)))
    shown = capsys.readouterr().err
    assert "Training" in shown
    assert "Predicting" in shown


@pytest.mark.parametrize("kind", [KNORAU, EPR])
def test_cross_validation_refuses_a_pool_that_may_have_seen_its_test_rows(kind):
    X, y = numbers()
    forest, bayes = ensemble.RandomForestClassifier(3).fit(X, y), GaussianNB().fit(X, y)
    for pool in (
        forest,
        Bagging(3).fit(X, y),
        make_pipeline(forest),
        [bayes],
        (FrozenEstimator(bayes), bayes),
    ):
        for model in (kind(pool), make_pipeline(StandardScaler(), kind(pool))):
            with pytest.raises(ValueError, match="FrozenEstimator"):
                cross_val_score(model, X, y)
    assert cross_val_score(kind([FrozenEstimator(bayes)]), X, y).mean() > 0.7


def test_members_keep_their_own_seeds_and_the_others_get_one():
    trees = [DecisionTreeClassifier(random_state=7), make_pipeline(DecisionTreeClassifier(random_state=0))]
    model = KNORAU([*trees, DecisionTreeClassifier()], random_state=1).fit(*numbers())
    for group in model.groups_:
        plain, piped, unseeded = (part.model for part in group.members.parts)
        assert (plain.random_state, piped[-1].random_state) == (7, 0)
        assert unseeded.random_state is not None
    forest = ensemble.RandomForestClassifier(4, random_state=5)
    first, second = (EPR(forest, 4, random_state=seed).fit(*numbers()) for seed in (1, 2))
    assert_array_equal(first.votes(numbers(seed=1)[0]), second.votes(numbers(seed=1)[0]))


@every_chooser
def test_perceptrons_as_the_literature_bags_them(kind):
    X, y = numbers(400, 3)
    held = {"pruning_rows": "hold-out"} if "pruning_rows" in kind().get_params() else {}
    model = small(kind, pool=Bagging(10, Perceptron()), validation_size=1 / 3, **held).fit(X[:300], y[:300])
    assert model.score(X[300:], y[300:]) > 0.45  # a guess gets a third
