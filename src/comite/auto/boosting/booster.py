"""Boost on the log loss, a few trees at a time."""

from typing import NamedTuple

import numpy as np

from comite.auto.boosting.grow import Grower, grow, scramble
from comite.auto.boosting.trees import BoostedTrees, find_leaves
from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import helper, kernel

TREES_A_STEP = 10
_LONGEST_STEP = 3.0  # of Newton's method in a leaf, where a rare class would make it diverge


class Boosting(NamedTuple):
    n_leaves: int
    rate: float
    n_cuts: int = 0  # tried at random for each column; 0 for all
    column_share: float = 0.45
    row_share: float = 0.75
    ridge: float = 1.0
    least_hessian: float = 0.1
    most_columns: int = 100
    most_steps: int = 200


class Booster:
    """`bins` is columns by rows. Its first rows have the labels `y`, and the others are only scored."""

    def __init__(
        self,
        bins: Array,
        nominal: Bools,
        y: Ints,
        weights: Floats,
        n_classes: int,
        rules: Boosting,
        seed: int,
    ) -> None:
        self.y, self.weights, self.rules = y, weights, rules
        self.generator = np.random.default_rng(seed)
        shares = (np.bincount(y, weights, n_classes) + 0.5) / (weights.sum() + 0.5 * n_classes)
        self.prior, self.probabilities = np.log(shares), np.repeat(shares[:, None], bins.shape[1], axis=1)
        self.n_columns = min(
            max(round(rules.column_share * len(bins)), min(3, len(bins))), rules.most_columns
        )
        self.n_trees, most, n_leaves = 0, rules.most_steps * TREES_A_STEP, rules.n_leaves
        self.splits = np.zeros((most, n_leaves - 1, 4), np.int32)
        self.leaves = np.zeros((most, 1 if n_classes == 2 else n_classes, n_leaves), np.float32)
        n_bins = bins.max(axis=1).astype(np.int64) + 1
        self.grower = Grower(
            bins=bins,
            n_bins=n_bins,
            nominal=nominal,
            n_cuts=rules.n_cuts,
            ridge=float(rules.ridge),
            least_hessian=float(rules.least_hessian),
            packed=np.empty(len(y), np.int64),
            unit=1.0,
            rows=np.empty(len(y), np.uint32),
            spare=np.empty(len(y), np.uint32),
            ranges=np.empty((n_leaves, 2), np.int64),
            histograms=np.empty((n_leaves, self.n_columns, n_bins.max()), np.int64),
            slots=np.empty(n_leaves, np.int64),
            gains=np.empty(n_leaves),
            best=np.zeros((n_leaves, 4), np.int64),
            importances=np.zeros(len(bins)),
        )

    def step(self) -> Floats:
        """Add trees, and give the scores of the rows without labels."""
        draw, new = self.generator, slice(self.n_trees, self.n_trees + TREES_A_STEP)
        columns = draw.random((TREES_A_STEP, len(self.grower.bins))).argsort(axis=1)[:, : self.n_columns]
        n_classes = len(self.prior)
        sides = draw.random((TREES_A_STEP, n_classes)).argsort(axis=1) < n_classes // 2
        # No sum of gradients or Hessians exceeds the weighted doubt, which has room to quadruple.
        doubt = self.weights * (1 - self.probabilities[self.y, np.arange(len(self.y))])
        self.grower = self.grower._replace(unit=(doubt.sum() + 1) / 2**29)
        salts = draw.integers(2**63, size=TREES_A_STEP, dtype=np.uint64)
        labels, shares = (self.y, self.weights, self.probabilities), (self.rules.row_share, self.rules.rate)
        _boost(
            self.grower, *labels, *shares, columns.copy(), sides, salts, self.splits[new], self.leaves[new]
        )
        self.n_trees = new.stop
        return np.log(self.probabilities[:, len(self.y) :].T + 1e-300)

    def residuals(self, classes: Ints) -> tuple[Floats, Floats]:
        """The loss's gradients and Hessians, each these classes by the labelled rows."""
        shares = self.probabilities[classes, : len(self.y)]
        return self.weights * (shares - (self.y == classes[:, None])), self.weights * shares * (1 - shares)

    def model(self) -> BoostedTrees:
        return BoostedTrees(self.splits[: self.n_trees], self.leaves[: self.n_trees], self.prior)


@kernel
def _boost(
    g: Grower,
    y: Ints,
    weights: Floats,
    probabilities: Floats,
    row_share: float,
    rate: float,
    columns: Ints,
    sides: Bools,
    salts: Array,
    splits: Array,
    leaves: Array,
) -> None:
    """`probabilities` is classes by rows. `sides`, trees by classes, divides the classes."""
    found, spare = np.empty(g.bins.shape[1], np.uint8), np.empty(g.bins.shape[1])
    sums = np.empty((leaves.shape[2], 2))
    for t in range(len(splits)):
        _pack(y, weights, probabilities, sides[t], g.unit, spare, g.packed)
        n_rows = 0
        for row in range(len(y)):
            g.rows[np.uint64(n_rows)] = row
            n_rows += scramble(np.uint64(row), ~salts[t]) < row_share
        grow(g, n_rows, columns[t], salts[t], splits[t])
        find_leaves(splits[t], g.bins, found)
        _step(y, weights, probabilities, found, rate, g.ridge, sums, leaves[t])
        _normalise(probabilities, spare)


@helper
def _pack(
    y: Ints, weights: Floats, probabilities: Floats, side: Bools, unit: float, shares: Floats, packed: Ints
) -> None:
    for row in range(len(y)):
        shares[row] = 0.0
    for c in range(len(side)):
        for row in range(len(y) if side[c] else 0):
            shares[row] += probabilities[c, row]
    scale = 1 / unit
    for row in range(len(y)):
        share, weight = shares[row], weights[row] * scale
        gradient, hessian = weight * (share - side[np.uint32(y[row])]), weight * share * (1 - share)
        packed[row] = (np.int64(gradient) << 32) + np.int64(hessian) + 1  # no row may weigh nothing


@helper
def _step(
    y: Ints,
    weights: Floats,
    probabilities: Floats,
    found: Array,
    rate: float,
    ridge: float,
    sums: Floats,
    leaves: Array,
) -> None:
    """Take a short Newton step for each output in each leaf."""
    for output in range(len(leaves)):
        c = output + len(probabilities) - len(leaves)
        own = probabilities[c]
        for leaf in range(len(sums)):
            sums[leaf, 0] = sums[leaf, 1] = 0.0
        for row in range(len(y)):
            leaf, share, weight = found[row], own[row], weights[row]
            sums[leaf, 0] += weight * (np.float64(y[row] == c) - share)
            sums[leaf, 1] += weight * share * (1 - share)
        for leaf in range(len(sums)):
            step = sums[leaf, 0] / (sums[leaf, 1] + ridge)
            leaves[output, leaf] = rate * min(max(step, -_LONGEST_STEP), _LONGEST_STEP)
            sums[leaf, 0] = np.exp(np.float64(leaves[output, leaf]))
        for row in range(len(own)):
            own[row] *= sums[found[row], 0]


@helper
def _normalise(probabilities: Floats, totals: Floats) -> None:
    for row in range(len(totals)):
        totals[row] = 0.0
    for c in range(len(probabilities)):
        for row in range(len(totals)):
            totals[row] += probabilities[c, row]
    for row in range(len(totals)):
        totals[row] = 1 / totals[row]
    for c in range(len(probabilities)):
        for row in range(len(totals)):
            probabilities[c, row] *= totals[row]
