"""C4.5 against J48, and the pools that share its kernel."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier

from comite import AdaBoost, Bagging, C45Classifier, ExtraTrees, RandomForest, RandomSubspace
from comite.core.seeds import spawn
from comite.trees.entropy import xlogx_table
from comite.trees.forest import Forest
from comite.trees.sampling import bootstrap
from tests.j48 import answers
from tests.library.estimators import mixed, numbers

seeds = st.integers(0, 2**31 - 1)


@pytest.mark.parametrize("path", answers.BASES, ids=lambda path: path.stem)
def test_agrees_with_j48(path):
    # J48 merges numbers within 1e-5, which changes a few of its answers on these two bases.
    least = 0.99 if path.stem in {"glass", "segment"} else 1.0
    assert np.mean(answers.ours(path) == answers.stored()[path.stem]) >= least


def test_the_logarithm_is_accurate():
    n = np.arange(1, 100_001)
    assert_allclose(xlogx_table(100_000)[1:] / n, np.log2(n), rtol=0, atol=1e-12)


@given(seed=seeds)
def test_a_bagged_tree_is_the_tree_of_its_repeated_rows(seed):
    X, y = mixed(90, seed)
    pool = Bagging(2, random_state=seed).fit(X, y)
    for member, counts in enumerate(bootstrap(spawn(seed, 2), 90).astype(int)):
        drawn = np.repeat(np.arange(90), counts)
        assert_array_equal(pool.votes(X)[:, member], C45Classifier().fit(X.iloc[drawn], y[drawn]).predict(X))


@given(seed=seeds, n_classes=st.integers(2, 4))
def test_fractional_weights_grow_the_tree_that_whole_ones_do(seed, n_classes):
    X, y = numbers(80, n_classes, seed)
    whole = C45Classifier().fit(X, y)
    nudged = C45Classifier().fit(X, y, np.full(80, 1 + 1e-12))
    for field in ("feature", "threshold", "label"):
        assert_array_equal(whole.tree_.nodes[field], nudged.tree_.nodes[field])


@given(seed=seeds, factor=st.sampled_from([1e-9, 1 / 3, 7e8]))
def test_units_change_no_answer(seed, factor):
    X, y = numbers(120, 2, seed)
    X = (X * 3).round()
    for model in (C45Classifier(), RandomForest(3, random_state=0)):
        expected = model.fit(X[:60], y[:60]).predict(X)
        assert_array_equal(model.fit((X[:60] + 0.1) * factor, y[:60]).predict((X + 0.1) * factor), expected)


def test_a_missing_value_goes_down_every_branch_and_an_unseen_one_stops():
    X = pd.DataFrame({"sky": ["sun"] * 6 + ["rain"] * 3 + ["fog"] * 3})
    model = C45Classifier().fit(X, ["go"] * 6 + ["stay"] * 6)
    queries = pd.DataFrame({"sky": ["rain", None, "snow"]})
    assert_allclose(model.predict_proba(queries), [[0, 1], [0.5, 0.5], [0.5, 0.5]])
    assert list(model.predict(queries)) == ["stay", "go", "go"]


def test_a_tree_that_outgrows_its_room_starts_again():
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.choice(list("abcdefghijkl"), (400, 6)))
    y = X[0].isin(list("abcdef")) ^ X[1].isin(list("acegik"))
    X = X.mask(generator.random(X.shape) < 0.6)  # each such row is copied into twelve branches
    tree = C45Classifier(None, 0.01).fit(X, y).tree_
    assert len(tree.nodes) > 2 * (400 + 16)
    assert tree.nodes["weight"][tree.nodes["feature"] < 0].sum() == pytest.approx(400)


def test_many_classes():
    y = np.arange(3000) // 10
    assert C45Classifier().fit(y[:, None] * 1.0, y).score(y[:, None] * 1.0, y) == 1


@given(seed=seeds, n_classes=st.integers(2, 4))
def test_a_random_tree_that_tries_every_feature_splits_as_scikit_learn_does(seed, n_classes):
    X, y = numbers(300, n_classes, seed)
    root = RandomForest(1, features_a_split=4, random_state=seed).fit(X, y).members_.nodes[0]
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(
        X, y, bootstrap(spawn(seed, 1), 300)[0]
    )
    assert root["feature"] == stump.tree_.feature[0]
    assert root["threshold"] == pytest.approx(stump.tree_.threshold[0], abs=1e-5)


def test_extra_trees_fit_every_row_in_different_ways():
    X, y = numbers()
    pool = ExtraTrees(10, random_state=0).fit(X, y)
    assert pool.hits(X, y).all()
    assert len(set(pool.members_.nodes["threshold"][pool.members_.ends[:-1]])) == 10


@pytest.mark.parametrize("estimator", [C45Classifier(None), DecisionTreeClassifier()])
def test_each_subspace_member_sees_half_of_the_features(estimator):
    X, y = numbers(600)
    pool = RandomSubspace(12, estimator, random_state=0).fit(X, y)
    moved = [(pool.votes(X + 50 * np.eye(4)[f]) != pool.votes(X)).any(axis=0) for f in range(4)]
    assert np.sum(moved, axis=0).max() == 2


def test_adaboost_is_m1_on_weights_that_sum_to_the_rows():
    X, y = numbers(200)
    model, weights = AdaBoost(6).fit(X, y), np.ones(200)
    assert len(model.members_) > 2
    for member, say in enumerate(model.weights_):
        votes = C45Classifier().fit(X, y, weights).predict(X)
        error = weights[votes != y].sum() / 200
        assert_array_equal(model.votes(X)[:, member], votes)
        assert say == pytest.approx(np.log((1 - error) / error))
        weights = np.where(votes != y, weights * (1 - error) / error, weights)
        weights *= 200 / weights.sum()


def test_stored_trees_give_the_same_answers():
    X, y = mixed()
    pool = Bagging(4, random_state=0).fit(X, y)
    rows, forest = pool.schema_.encode(X), pool.members_
    again = Forest.from_arrays(forest.take(np.array([3, 1])).to_arrays(), rows.n_categories, 3)
    assert_array_equal(again.probabilities(rows), forest.probabilities(rows)[:, [3, 1]])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("feature", 99),
        ("feature", -1),
        ("n_children", 10**6),
        ("n_children", 2**32 + 2),
        ("label", 3),
        ("threshold", np.nan),
        ("weight", 0),
        ("n_counts", -1),
        ("tree_size", 1),
        ("count_label", -1),
        ("count_weight", -1),
    ],
)
def test_damaged_trees_are_refused(name, value):
    pool = Bagging(4, random_state=0).fit(*mixed())
    arrays, shape = pool.members_.to_arrays(), (pool.schema_.n_categories, 3)
    changed = np.append(value, arrays[name][1:])
    for damaged in (changed, arrays[name][1:], arrays[name][None], arrays[name].astype(str)):
        with pytest.raises(ValueError, match="damaged"):
            Forest.from_arrays(arrays | {name: damaged}, *shape)
