"""What `AutoCommittee` promises beyond the contract of every estimator."""

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from comite import AutoCommittee
from comite.auto import candidates
from tests.library.estimators import mixed, numbers


def fitted(X, y, **params):
    return AutoCommittee(random_state=0, **params).fit(X, y)


@pytest.fixture
def small_limits(monkeypatch):
    """Limits under which a few hundred rows make a large table."""
    limits = {
        "SAMPLE_ROWS": 200,
        "JUDGED_ROWS": 100,
        "DUEL_ROWS": 50,
        "BOOSTING_ROWS": 300,
        "MACHINE_TABLE": 500,
    }
    for name, value in limits.items():
        monkeypatch.setattr(candidates, name, value)


def test_it_beats_a_forest_where_trees_are_the_wrong_kind():
    X, y = make_classification(1300, 12, n_informative=8, random_state=0)
    forest = RandomForestClassifier(random_state=0).fit(X[:300], y[:300])
    assert fitted(X[:300], y[:300]).score(X[300:], y[300:]) > forest.score(X[300:], y[300:])


def test_trees_get_the_say_where_they_are_the_right_kind():
    X = np.random.default_rng(0).normal(size=(300, 6))
    model = fitted(X, np.where(X[:, 0] > 0, X[:, 1] > 0.5, X[:, 2] < -0.5))
    weights = dict(zip(model.member_names_, model.weights_, strict=True))
    assert weights["bagged C4.5"] + weights["random forest"] > 0.6


def test_probabilities_are_closer_to_the_true_ones_than_a_forests():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(1500, 4))
    truth = 1 / (1 + np.exp(-2 * X[:, 0] + X[:, 1]))
    y = rng.random(1500) < truth
    models = fitted(X[:500], y[:500]), RandomForestClassifier(random_state=0).fit(X[:500], y[:500])
    ours, forest = (np.square(model.predict_proba(X[500:])[:, 1] - truth[500:]).mean() for model in models)
    assert ours < forest / 2


def test_it_is_not_sure_of_noise():
    rng = np.random.default_rng(0)
    probabilities = fitted(rng.normal(size=(200, 10)), np.arange(200) % 2).predict_proba(
        rng.normal(size=(200, 10))
    )
    assert probabilities.max(axis=1).mean() < 0.65


def test_members_are_chosen_for_each_query_unless_selection_is_off():
    X, y = mixed()
    model = fitted(X[:100], y[:100])
    explanation = model.explain(X[100:])
    assert len(np.unique(explanation.weights > 0, axis=0)) > 1
    assert explanation.votes.shape == explanation.competences.shape == (50, len(model.member_names_))

    static = fitted(X[:100], y[:100], selection=False)
    assert (static.explain(X[100:]).weights == static.weights_).all()
    # A study fits once for both.
    np.testing.assert_array_equal(model.set_params(selection=False).predict_proba(X), static.predict_proba(X))


def test_neighbours_are_positions_among_the_rows_given_to_fit():
    X, y = numbers(150, 3)
    X[:, 0] += 10 * y
    assert (y[fitted(X, y).explain(X).neighbours] == y[:, None]).mean() > 0.95


@pytest.mark.parametrize(
    ("n_rows", "machines", "boosting"), [(150, True, False), (400, True, True), (900, False, True)]
)
def test_the_tables_size_decides_the_members(small_limits, n_rows, machines, boosting):
    X, y = mixed(n_rows + 200)
    model = fitted(X[200:], y[200:])
    assert ("Gaussian SVM" in model.member_names_) == machines
    assert ("histogram boosting" in model.member_names_) == boosting
    assert model.score(X[:200], y[:200]) > 0.65


@pytest.mark.parametrize("n_rows", [400, 900])
def test_units_and_batches_change_nothing_on_a_large_table(small_limits, n_rows):
    X, y = mixed(n_rows)
    rescaled = X.assign(weight=X["weight"] * 453.59 - 7, visits=X["visits"] / 3 + 0.1)
    model = fitted(X, y)
    expected = model.predict_proba(X)
    np.testing.assert_array_equal(fitted(rescaled, y).predict_proba(rescaled), expected)
    np.testing.assert_array_equal(model.predict_proba(X[7:8]), expected[7:8])


def test_a_large_table_may_have_ids_empty_columns_and_a_class_of_one_row(small_limits):
    X, y = mixed(400)
    X = X.assign(name=[f"row {i}" for i in range(400)], empty=np.nan, blank=pd.Categorical([None] * 400))
    y[50] = "rare"
    probabilities = fitted(X[:350], y[:350]).predict_proba(X[350:])
    assert probabilities.shape == (50, 4)
    assert probabilities[:, 3].max() < 0.2


def test_a_wide_table_gets_no_covariances():
    X, y = numbers(40)
    names = fitted(np.tile(X, 150), y).member_names_
    assert "Gaussian SVM" in names
    assert "quadratic discriminant" not in names


@pytest.mark.parametrize("n_rows", [1, 2, 3, 6])
def test_a_handful_of_rows_gets_an_answer(n_rows):
    X, y = numbers(n_rows)
    np.testing.assert_allclose(fitted(X, y).predict_proba(X).sum(axis=1), 1)


def test_constant_features_give_the_commoner_class():
    assert fitted(np.ones((30, 2)), np.arange(30) % 3 > 0).predict(np.ones((1, 2))).all()


def test_selection_must_be_a_truth_value():
    with pytest.raises(ValueError, match="selection must be True or False"):
        fitted(*numbers(), selection="no")
