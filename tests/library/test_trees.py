"""C4.5 against J48, and the pools that share its kernel."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.ensemble import AdaBoostClassifier
from sklearn.tree import DecisionTreeClassifier

from comite import AdaBoost, Bagging, C45Classifier, ExtraTrees, RandomForest, RandomSubspace
from comite.core.seeds import spawn
from comite.trees.entropy import fill_xlogx
from comite.trees.forest import Forest
from comite.trees.sampling import bootstrap
from tests.j48 import answers, naive
from tests.library.estimators import every_kind_of_column, mixed, numbers

seeds = st.integers(0, 2**31 - 1)


@pytest.mark.parametrize("path", answers.BASES, ids=lambda path: path.stem)
def test_agrees_with_j48(path):
    # J48 merges numbers within 1e-5, which changes a few of its answers on these two bases.
    least = 0.99 if path.stem in {"glass", "segment"} else 1.0
    assert np.mean(answers.ours(path) == answers.stored()[path.stem]) >= least


def test_the_logarithm_is_accurate():
    n = np.arange(1, 100_001)
    fill_xlogx(table := np.empty(100_001))
    assert_allclose(table[1:] / n, np.log2(n), rtol=0, atol=1e-12)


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


@settings(max_examples=12)
@given(seed=seeds, n_classes=st.sampled_from([2, 5]), whole=st.booleans())
def test_every_kind_of_column_is_split_as_the_naive_grower_would(seed, n_classes, whole):
    X, y = every_kind_of_column(260, n_classes, seed)
    weights = np.ones(260) if whole else 0.5 + np.random.default_rng(seed).lognormal(size=260)
    nodes = C45Classifier(None).fit(X, y, weights).tree_.nodes

    def nested(node):
        children = nodes[node["first"] :][: node["n_children"]]
        return (
            (node["feature"], node["threshold"], *map(nested, children)) if len(children) else node["label"]
        )

    assert nested(nodes[0]) == naive.grow(X, y, weights)


@pytest.mark.parametrize("kind", [Bagging, RandomForest, ExtraTrees, RandomSubspace, AdaBoost])
@pytest.mark.parametrize("n_classes", [2, 12])
def test_a_sparse_table_grows_the_trees_of_the_dense_one(kind, n_classes):
    X, y = every_kind_of_column(900, n_classes, 0)
    X = np.hstack([X, np.random.default_rng(0).normal(size=(900, 20)), np.zeros((900, 1))])
    dense, thin = (kind(3, random_state=0).fit(own, y) for own in (X, sparse.csr_array(X)))
    assert_array_equal(dense.members_.nodes, thin.members_.nodes)
    assert_array_equal(dense.predict_proba(X), thin.predict_proba(sparse.csr_array(X)))


def test_a_sparse_table_is_never_written_out():
    y = np.arange(20_000) % 2
    X = sparse.csr_array((np.ones(20_000), (np.arange(20_000), y * 99_999)), shape=(20_000, 100_000))
    tracemalloc.start()
    score, peak = Bagging(2).fit(X, y).score(X, y), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == 1
    assert peak < 20_000 * 100_000 * 8 / 50


def test_weights_that_sum_to_one_count_as_if_they_summed_to_the_rows():
    X, y = numbers(300)
    weights = np.random.default_rng(0).lognormal(size=300)
    shares, copies = (C45Classifier().fit(X, y, weights / weights.sum() * total) for total in (1, 300))
    assert_allclose(shares.predict_proba(X), copies.predict_proba(X))
    assert AdaBoostClassifier(C45Classifier(), n_estimators=3).fit(X, y).score(X, y) > 0.9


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
    model = C45Classifier().fit(y[:, None] * 1.0, y)
    assert model.score(y[:, None] * 1.0, y) == 1
    assert len(model.tree_.counts) == 300  # one for each pure leaf


@pytest.mark.parametrize("confidence", [0.25, 0.35, 0.5])
def test_skipping_the_splits_that_pruning_undoes_changes_no_tree(confidence, monkeypatch):
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.geometric(0.5, (400, 8))).astype("category")
    y = (X[0] == 1) ^ (X[1] == 2) ^ (generator.random(400) < 0.15)
    X, weights = (
        X.mask(generator.random(X.shape) < [0, 0, 0, 0, 0.1, 0.1, 0.3, 0.3]),
        generator.lognormal(size=400),
    )
    pool = Bagging(30, C45Classifier(confidence), random_state=0)
    hasty = [pool.fit(X, y, own).members_.nodes for own in (None, weights)]
    monkeypatch.setattr("comite.trees.train.may_hurry", lambda _: False)
    for nodes, own in zip(hasty, (None, weights), strict=True):
        assert_array_equal(nodes, pool.fit(X, y, own).members_.nodes)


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
