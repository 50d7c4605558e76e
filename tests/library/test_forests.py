"""Random trees: the ways in which they read a column, and what they make of missing values."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.tree import DecisionTreeClassifier

from comite import ExtraTrees, RandomForest
from comite.core.seeds import spawn
from comite.experiment.catalogue import CATALOGUE
from comite.trees.cells import gaps_as_values
from comite.trees.columns import sort_columns
from comite.trees.forest import Forest
from comite.trees.sampling import bootstrap
from comite.trees.splits import Rules
from comite.trees.train import train
from tests.library.estimators import every_kind_of_column, numbers


def entropy(y, weights):
    """Times the weight."""
    counts = np.bincount(y, weights)
    return -sum(count * np.log2(count / counts.sum()) for count in counts if count)


def gain(sides, y, weights):
    return entropy(y, weights) - sum(entropy(y[sides == own], weights[sides == own]) for own in set(sides))


@pytest.mark.parametrize("n_classes", [2, 5])
def test_a_tree_that_tries_every_feature_takes_the_best_split_at_every_node(n_classes):
    X, y = every_kind_of_column(150, n_classes, 0)
    X = gaps_as_values(np.column_stack([X, np.arange(150) % 3, np.arange(150) % 11]))
    n_categories, [sample] = np.array([0] * 9 + [3, 11]), bootstrap(spawn(0, 1), 150)
    nodes = train(sort_columns(X, n_categories, y, n_classes), sample[None], Rules(1, 0, 11)).nodes

    def check(node, rows):
        splits = list(X[rows].T[9:])
        splits += [column > cut for column in X[rows].T[:9] for cut in np.unique(column)]
        best = max(gain(sides, y[rows], sample[rows]) for sides in splits)
        column = X[rows, node["feature"]]
        sides = column if n_categories[node["feature"]] else column > node["threshold"]
        assert best == pytest.approx(
            gain(sides, y[rows], sample[rows]) if node["n_children"] else 0, abs=1e-3
        )
        for place in range(node["n_children"]):
            check(nodes[node["first"] + place], rows[sides == np.unique(sides)[place]])

    check(nodes[0], np.flatnonzero(sample))


@pytest.mark.parametrize("rules", [Rules(), Rules(1, 0, 3), Rules(1, 0, 3, True)], ids=str)
@pytest.mark.parametrize("n_classes", [2, 7])
def test_rare_columns_split_alike_whether_packed_or_searched(rules, n_classes):
    generator = np.random.default_rng(0)
    X, y = every_kind_of_column(1500, n_classes, 0)
    rare = generator.integers(-1, 4, (1500, 20)) * (generator.random((1500, 20)) < 0.012)
    X = gaps_as_values(np.hstack([X, rare, generator.normal(size=(1500, 100))]))
    seeds, forests = spawn(0, 2), []
    for width in (29, 129):  # the trees may not use the last hundred, which only fill the packs
        columns = sort_columns(X[:, :width], np.zeros(width, int), y, n_classes)
        assert columns.features["sparse"].any() == (width > 29)
        forests.append(
            train(columns, bootstrap(seeds, 1500), rules, seeds, np.tile(np.arange(width) < 29, (2, 1)))
        )
    assert_array_equal(forests[0].nodes, forests[1].nodes)


@pytest.mark.parametrize(("n_classes", "width"), [(2, 4), (3, 4), (2, 120)])
def test_a_tree_that_tries_every_feature_splits_as_scikit_learn_does(n_classes, width):
    X, y = numbers(300, n_classes)
    X = np.hstack([np.random.default_rng(0).normal(size=(300, width - 4)), X])
    root = RandomForest(1, features_a_split=width, random_state=0).fit(X, y).members_.nodes[0]
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y, bootstrap(spawn(0, 1), 300)[0])
    assert root["feature"] == stump.tree_.feature[0]
    assert root["threshold"] == pytest.approx(stump.tree_.threshold[0], abs=1e-5)


def test_extra_trees_fit_every_row_in_different_ways():
    X, y = every_kind_of_column(400, 3, 0)
    pool = ExtraTrees(10, random_state=0).fit(X, y)
    assert pool.hits(X, y).mean() > 0.99  # where no cut that was drawn gains, a leaf stays mixed
    assert pool.members_.probabilities(pool.schema_.encode(X))[np.arange(400), :, y].all()
    assert len({own.nodes.tobytes() for own in map(pool.members_.take, np.arange(10)[:, None])}) == 10


def test_a_random_cut_is_uniform_between_the_known_values():
    X, y = np.array([[2.0], [2.1], [2.2], [6.0], [np.nan]]), [0, 0, 0, 1, 1]
    trees = ExtraTrees(2000, random_state=0).fit(X, y).members_
    assert_allclose(
        np.quantile(trees.nodes["threshold"][trees.ends[:-1]], [0, 0.25, 0.5, 1]), [2, 3, 4, 6], atol=0.15
    )


@pytest.mark.parametrize("kind", [RandomForest, ExtraTrees])
@pytest.mark.parametrize(("known", "new"), [([1.0, 2.0, 3.0], 1e9), (["a", "b", "c"], "b")])
def test_a_missing_value_can_tell_the_class(kind, known, new):
    X, queries = pd.DataFrame({"x": known * 10 + [None] * 10}), pd.DataFrame({"x": [new, None]})
    pool = kind(5, random_state=0).fit(X, [0] * 30 + [1] * 10)
    assert_array_equal(pool.votes(queries), [[0] * 5, [1] * 5])
    stored = Forest.from_arrays(pool.members_.to_arrays(), pool.schema_.n_categories, 2)
    assert_array_equal(stored.probabilities(pool.schema_.encode(queries))[:, 0], np.eye(2))


def test_a_missing_value_that_training_lacked_goes_down_every_branch():
    pool = ExtraTrees(3, fusion="mean").fit(np.arange(8.0)[:, None], [0] * 6 + [1] * 2)
    assert_allclose(pool.predict_proba([[np.nan]]), [[0.75, 0.25]])


def test_wekas_rule_shares_a_missing_value_out():
    X, y = np.array([[0.0]] * 30 + [[1.0]] * 30 + [[np.nan]] * 20), [0] * 30 + [1] * 50
    weights = RandomForest(1, missing="share", random_state=0).fit(X, y).members_.nodes["weight"]
    counts = bootstrap(spawn(0, 1), 80)[0]
    assert_allclose(weights[1:], 80 * np.array([counts[:30].sum(), counts[30:60].sum()]) / counts[:60].sum())
    with pytest.raises(ValueError, match="missing must be one of"):
        RandomForest(missing="drop").fit(X, y)


def test_a_study_keeps_the_dissertations_rule_for_missing_values():
    assert CATALOGUE["random-forest"].params["missing"] == "share"
