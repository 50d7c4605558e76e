"""The booster's kernels against plain versions, and against scikit-learn's booster."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier

from comite.auto.boosting.booster import Booster, Boosting
from comite.auto.boosting.trees import COLUMN, UNUSED
from comite.auto.calibration import log_losses, softmax
from comite.auto.features.bins import learn_edges, to_bins
from comite.auto.features.view import Columns

EXACT = Boosting(6, 0.3, column_share=1, row_share=1, ridge=1, least_hessian=0.1)
NOMINAL = np.array([False, False, False, True])


def table(n_classes, seed=0):
    rng = np.random.default_rng(seed)
    bins = rng.integers(12, size=(4, 300)).astype(np.uint8)
    y = (bins[0] // 5 + (bins[3] == 4) + (bins[1] == 0) + (rng.random(300) < 0.2)) % n_classes
    return bins, y.astype(np.int32), rng.uniform(0.5, 1.5, 300)


def leaves_of(splits, bins):
    found = np.zeros(bins.shape[1], int)
    for new, (leaf, column, low, high) in enumerate(splits, 1):
        if leaf == UNUSED:
            break
        found[(found == leaf) & (low <= bins[column]) & (bins[column] <= high)] = new
    return found


@pytest.mark.parametrize("seed", range(3))
def test_each_split_is_the_best_of_all_and_each_leaf_a_newton_step(seed):
    bins, y, weights = table(2, seed)
    booster = Booster(bins, NOMINAL, y, weights, 2, EXACT, 0)
    (gradients,), (hessians,) = booster.residuals(np.array([1]))
    booster.step()
    splits, values = booster.splits[0], booster.leaves[0, 0]

    def worth(found):
        return np.sum(np.bincount(found, gradients) ** 2 / (np.bincount(found, hessians) + 1))

    ranges = [
        (c, low, high) for c in range(4) for high in range(12) for low in ([high] if c == 3 else [0, 1])
    ]
    for n in range(len(splits)):
        best = max(
            worth(leaves_of([*splits[:n], (leaf, *own)], bins)) for leaf in range(n + 1) for own in ranges
        )
        assert worth(leaves_of(splits[: n + 1], bins)) == pytest.approx(best, rel=1e-4)
    found = leaves_of(splits, bins)
    steps = -np.bincount(found, gradients) / (np.bincount(found, hessians) + 1)
    np.testing.assert_allclose(values, 0.3 * steps, rtol=1e-5)


@pytest.mark.parametrize("n_classes", [2, 4])
def test_stored_trees_give_the_scores_that_training_gave(n_classes):
    bins, y, weights = table(n_classes)
    booster = Booster(bins, NOMINAL, y[:200], weights[:200], n_classes, Boosting(32, 0.1, least_hessian=3), 0)
    scores, model = [booster.step() for _ in range(3)][-1], booster.model()
    np.testing.assert_allclose(softmax(model(Columns(None, bins))[200:]), np.exp(scores))
    assert (model.splits == UNUSED).any()
    alone = [model(Columns(None, bins[:, [row]].copy()))[0] for row in range(300)]
    np.testing.assert_array_equal(alone, model(Columns(None, bins)))


@pytest.mark.parametrize("n_classes", [2, 5])
def test_it_learns_as_well_as_scikit_learns(n_classes):
    X, y = make_classification(2000, 10, n_informative=6, n_classes=n_classes, random_state=0)
    bins, y = to_bins(X.T.copy(), learn_edges(X[:1000].T.copy(), 64)), y.astype(np.int32)
    booster = Booster(bins, np.zeros(10, bool), y[:1000], np.ones(1000), n_classes, Boosting(16, 0.1), 0)
    ours = min(log_losses(booster.step(), y[1000:]).mean() for _ in range(20))
    peer = HistGradientBoostingClassifier(max_iter=60, max_leaf_nodes=16).fit(X[:1000], y[:1000])
    theirs = min(log_losses(np.log(own), y[1000:]).mean() for own in peer.staged_predict_proba(X[1000:]))
    assert ours < 1.05 * theirs


def test_damaged_trees_are_refused():
    bins, y, weights = table(2)
    booster = Booster(bins, NOMINAL, y, weights, 2, EXACT, 0)
    booster.step()
    model = booster.model()
    with pytest.raises(ValueError, match="do not fit"):
        replace(model, leaves=model.leaves[:, :, :2])
    for column in (-1, 4):
        model.splits[3, 0, COLUMN] = column
        with pytest.raises(ValueError, match="does not exist"):
            replace(model)(Columns(None, bins))
