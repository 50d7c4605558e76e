"""Boosted trees as two arrays, and the scores that they give.

A tree is a list of splits. Split `s` moves the rows of one leaf whose bin lies in a range to the new leaf
`s + 1`. That needs no branch, so the processor moves dozens of rows at once.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from comite.auto.features.view import Columns
from comite.core.arrays import Array, Floats
from comite.core.kernels import inline, kernel

LEAF, COLUMN, LOW, HIGH = range(4)
UNUSED = -1  # the leaf of the first split that a small tree has no need of
_FEW = 8  # rows, which are faster one by one, with the trees side by side


@dataclass(frozen=True)
class BoostedTrees:
    splits: Array  # trees by splits by (leaf, column, lowest bin, highest bin)
    leaves: Array  # trees by outputs by leaves; of two classes, only the second has an output
    prior: Floats  # each class's score before the first tree

    def __post_init__(self) -> None:
        n_trees, n_outputs, n_leaves = self.leaves.shape
        if self.splits.shape != (n_trees, n_leaves - 1, 4) or n_outputs > len(self.prior):
            raise ValueError("The boosted trees' arrays do not fit together.")

    @cached_property
    def _n_columns(self) -> int:
        """Read as unsigned, a damaged file's negative column is too large."""
        return int(self.splits[:, :, COLUMN].astype(np.uint32).max(initial=0)) + 1

    @cached_property
    def _side_by_side(self) -> Array:
        splits = np.array(self.splits.transpose(1, 2, 0), np.int32, order="C")
        splits[:, LEAF][np.logical_or.accumulate(splits[:, LEAF] == UNUSED)] = UNUSED
        return splits

    def __call__(self, columns: Columns) -> Floats:
        """Rows by classes."""
        bins = columns.bins
        if self._n_columns > len(bins):
            raise ValueError("A boosted tree asks for a column that does not exist.")
        sums = np.zeros((len(self.prior), bins.shape[1]))
        outputs = sums[len(sums) - self.leaves.shape[1] :]
        if bins.shape[1] <= _FEW:
            _add_row_by_row(self._side_by_side, self.leaves, bins, outputs)
        else:
            _add_trees(self.splits, self.leaves, bins, outputs)
        return sums.T + self.prior


@inline
def find_leaves(splits: Array, bins: Array, found: Array) -> None:
    """Each row's leaf in one tree."""
    for row in range(len(found)):
        found[row] = 0
    for s in range(len(splits)):
        if splits[s, LEAF] == UNUSED:
            break
        column, old, new = bins[splits[s, COLUMN]], np.uint8(splits[s, LEAF]), np.uint8(s + 1)
        low, high = np.uint8(splits[s, LOW]), np.uint8(splits[s, HIGH])
        for row in range(len(found)):
            moves = (found[row] == old) & (column[row] >= low) & (column[row] <= high)
            found[row] = max(found[row], np.uint8(new * moves))


@kernel
def _add_row_by_row(splits: Array, leaves: Array, bins: Array, sums: Floats) -> None:
    """`splits` is splits by fields by trees."""
    found, own = np.empty(len(leaves), np.int32), np.empty(len(leaves), np.int32)
    for row in range(bins.shape[1]):
        found[:] = 0
        for s in range(len(splits)):
            old, column, low, high = splits[s, LEAF], splits[s, COLUMN], splits[s, LOW], splits[s, HIGH]
            for t in range(len(found)):
                own[t] = bins[np.uint32(column[t]), row]
            for t in range(len(found)):
                moves = (found[t] == old[t]) & (own[t] >= low[t]) & (own[t] <= high[t])
                found[t] = max(found[t], np.int32((s + 1) * moves))
        for t in range(len(found)):
            for output in range(len(sums)):
                sums[output, row] += leaves[t, output, np.uint32(found[t])]


@kernel
def _add_trees(splits: Array, leaves: Array, bins: Array, sums: Floats) -> None:
    found = np.empty(bins.shape[1], np.uint8)
    for t in range(len(splits)):
        find_leaves(splits[t], bins, found)
        for output in range(len(sums)):
            values, own = leaves[t, output], sums[output]
            for row in range(len(found)):
                own[row] += values[found[row]]
