"""What `AutoCommittee` promises beyond the contract of every estimator."""

import multiprocessing

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier

from comite import AutoCommittee
from comite.auto import candidates, folds
from comite.auto.features import search
from comite.auto.network.perceptron import Descent
from tests.library.estimators import mixed, numbers


def fitted(X, y, **params):
    return AutoCommittee(random_state=0, **params).fit(X, y)


@pytest.fixture
def small_limits(monkeypatch):
    """Limits under which a few hundred rows make a large table."""
    monkeypatch.setattr(folds, "SMALL_ROWS", 200)
    monkeypatch.setattr(folds, "JUDGED_ROWS", 200)
    monkeypatch.setattr(folds, "JUDGED_RARE_ROWS", 20)
    monkeypatch.setattr(folds, "LARGE_ROWS", 500)
    monkeypatch.setattr(search, "SAMPLE_ROWS", 400)
    monkeypatch.setattr(search, "SCREENED_ROWS", 300)
    monkeypatch.setattr(candidates, "MACHINE_ROWS", 200)


def candidates_of(X, y, **given):
    with AutoCommittee()._learning(X, y, **given) as training:
        context = candidates.FitContext.of(training, 0, None)
        return context, [train(0) for train in candidates.trainers(context)]


def test_it_beats_a_forest_where_trees_are_the_wrong_kind():
    X, y = make_classification(1300, 12, n_informative=8, random_state=0)
    forest = RandomForestClassifier(random_state=0).fit(X[:300], y[:300])
    assert fitted(X[:300], y[:300]).score(X[300:], y[300:]) > forest.score(X[300:], y[300:])


def test_trees_get_the_say_where_they_are_the_right_kind():
    X = np.random.default_rng(0).normal(size=(300, 6))
    model = fitted(X, np.where(X[:, 0] > 0, X[:, 1] > 0.5, X[:, 2] < -0.5))
    weights = dict(zip(model.member_names_, model.weights_, strict=True))
    assert sum(weight for name, weight in weights.items() if "boosting" in name or "trees" in name) > 0.6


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


def test_members_are_chosen_for_each_query_only_with_selection():
    X, y = mixed()
    model = fitted(X[:100], y[:100], selection=True)
    explanation = model.explain(X[100:])
    assert len(np.unique(explanation.weights, axis=0)) > 1
    assert explanation.votes.shape == explanation.competences.shape == (50, len(model.member_names_))

    static = fitted(X[:100], y[:100], selection=False)
    assert (static.explain(X[100:]).weights == static.weights_).all()
    # A study fits once for both.
    np.testing.assert_array_equal(model.set_params(selection=False).predict_proba(X), static.predict_proba(X))


def test_neighbours_are_positions_among_the_rows_given_to_fit():
    X, y = numbers(150, 3)
    X[:, 0] += 10 * y
    assert (y[fitted(X, y, selection=True).explain(X).neighbours] == y[:, None]).mean() > 0.95


@pytest.mark.parametrize(
    ("n_rows", "n_folds", "n_models", "machines"), [(150, 5, 3, True), (400, 3, 2, False), (900, 1, 1, False)]
)
def test_the_tables_size_decides_the_folds_and_members(small_limits, n_rows, n_folds, n_models, machines):
    X, y = mixed(n_rows + 200)
    context, trained = candidates_of(X[200:], y[200:])
    assert len(context.folds) == n_folds
    assert ("Gaussian SVM" in [each.name for each in trained]) == machines
    model = fitted(X[200:], y[200:])
    assert len(model.members_.views) == n_models
    assert model.score(X[:200], y[:200]) > 0.65
    np.testing.assert_array_equal(model.predict_proba(X[7:8]), model.predict_proba(X)[7:8])


def test_a_rare_class_is_judged_on_every_fold(small_limits):
    assert len(candidates_of(numbers(400)[0], np.arange(400) % 25 == 0)[0].folds) == 5


def test_a_ratio_that_decides_the_class_is_found():
    X = np.random.default_rng(0).lognormal(size=(1200, 8))
    y = np.abs(np.log(X[:, 2] / X[:, 5])) < 0.4
    assert fitted(X[:600], y[:600]).score(X[600:], y[600:]) > 0.98


def test_a_pair_of_categories_that_decides_the_class_is_found():
    rng = np.random.default_rng(0)
    codes = rng.integers(12, size=(2000, 4))
    X, y = pd.DataFrame(codes).astype("category"), rng.integers(2, size=(12, 12))[codes[:, 0], codes[:, 3]]
    assert fitted(X[:1200], y[:1200]).score(X[1200:], y[1200:]) > 0.95


@pytest.mark.parametrize("binding", [None, "groups", "times"])
def test_no_member_looks_better_than_chance_on_noise(binding):
    """With a binding, rows come as four copies, which a careless split would part."""
    rng = np.random.default_rng(0)
    rows = np.arange(800) // (4 if binding else 1)
    X = pd.DataFrame(rng.normal(size=(800, 6))[rows], columns=list("abcdef"))
    X["name"], y = rng.integers(300, size=800)[rows].astype(str), rng.integers(2, size=800)[rows]
    context, trained = candidates_of(X, y, **({binding: rows} if binding else {}))
    for each in trained:
        assert (each.held_out.argmax(axis=1) == y[context.judged]).mean() < 0.65, each.name


@pytest.mark.parametrize("large_rows", [500, 50_000])
def test_in_time_order_it_learns_from_the_latest_rows(monkeypatch, large_rows):
    monkeypatch.setattr(folds, "LARGE_ROWS", large_rows)
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"shop": rng.integers(6, size=600), "noise": rng.normal(size=600)})
    X.loc[580:, "shop"] = np.arange(20) % 2 + 6  # two shops that only the last fold has
    X, y = X.astype({"shop": "category"}), X["shop"] % 2
    assert AutoCommittee(random_state=0).fit(X, y, times=np.arange(600)).score(X[580:], y[580:]) == 1


def test_weights_move_the_probabilities_whatever_their_unit():
    X, y = np.random.default_rng(0).normal(size=(400, 2)), np.arange(400) % 2
    answers = [
        AutoCommittee(random_state=0).fit(X, y, unit * (1 + 3.0 * y)).predict_proba(X) for unit in (1, 2**-20)
    ]
    assert answers[0][:, 1].mean() == pytest.approx(0.8, abs=0.05)
    np.testing.assert_array_equal(*answers)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
def test_a_forked_child_predicts():
    X, y = numbers(2600)
    model = fitted(X, y, n_jobs=2)
    expected = model.predict_proba(X)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(model.predict_proba(X), expected), daemon=True
    )
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_a_large_table_may_have_ids_empty_columns_and_a_class_of_one_row(small_limits):
    X, y = mixed(400)
    X = X.assign(name=[f"row {i}" for i in range(400)], empty=np.nan, blank=pd.Categorical([None] * 400))
    y[50] = "rare"
    probabilities = fitted(X[:350], y[:350]).predict_proba(X[350:])
    assert probabilities.shape == (50, 4)
    assert probabilities[:, 3].max() < 0.2


def test_a_very_wide_tables_network_keeps_the_columns_that_matter(monkeypatch):
    monkeypatch.setitem(candidates.NETWORKS, "network", Descent(most_inputs=30))
    X = np.random.default_rng(0).normal(size=(100, 10))
    (network,) = (each for each in candidates_of(X, X[:, 7] > 0)[1] if each.name == "network")
    assert all(7 in own.inputs.columns and len(own.inputs.columns) <= 30 for own in network.models())


def test_a_wide_table_gets_no_covariances():
    X, y = numbers(40)
    names = [each.name for each in candidates_of(np.tile(X, 150), y)[1]]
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
