"""Boosted trees as two arrays, and the scores that they give.

A tree is a list of splits. Split `s` moves the rows of one leaf whose bin lies in a range to the new leaf
`s + 1`. That needs no branch, so the processor moves dozens of rows at once.
"""

from dataclasses import dataclass

import numpy as np

from comite.auto.features.view import Columns
from comite.core.arrays import Array, Floats
from comite.core.kernels import inline, kernel

LEAF, COLUMN, LOW, HIGH = range(4)
UNUSED = -1  # the leaf of the splits that a small tree has no need of
_FEW = 4  # rows, which are faster one by one


@dataclass(frozen=True)
class BoostedTrees:
    splits: Array  # trees by splits by (leaf, column, lowest bin, highest bin)
    leaves: Array  # trees by outputs by leaves; of two classes, only the second has an output
    prior: Floats  # each class's score before the first tree

    def __post_init__(self) -> None:
        n_trees, n_outputs, n_leaves = self.leaves.shape
        if self.splits.shape != (n_trees, n_leaves - 1, 4) or n_outputs > len(self.prior):
            raise ValueError("The boosted trees' arrays do not fit together.")

    def __call__(self, columns: Columns) -> Floats:
        """Rows by classes."""
        bins = columns.bins
        sums = np.zeros((len(self.prior), bins.shape[1]))
        add = _add_row_by_row if bins.shape[1] <= _FEW else _add_trees
        if not add(self.splits, self.leaves, bins, sums[len(sums) - self.leaves.shape[1] :]):
            raise ValueError("A boosted tree asks for a column that does not exist.")
        return sums.T + self.prior


@inline
def find_leaves(splits: Array, bins: Array, found: Array) -> bool:
    """Each row's leaf in one tree. False if a split is unsound."""
    for row in range(len(found)):
        found[row] = 0
    for s in range(len(splits)):
        if splits[s, LEAF] == UNUSED:
            break
        if not 0 <= splits[s, COLUMN] < len(bins):
            return False
        column, old, new = bins[splits[s, COLUMN]], np.uint8(splits[s, LEAF]), np.uint8(s + 1)
        low, high = np.uint8(splits[s, LOW]), np.uint8(splits[s, HIGH])
        for row in range(len(found)):
            moves = (found[row] == old) & (column[row] >= low) & (column[row] <= high)
            found[row] = max(found[row], np.uint8(new * moves))
    return True


@kernel
def _add_row_by_row(splits: Array, leaves: Array, bins: Array, sums: Floats) -> bool:
    for row in range(bins.shape[1]):
        for t in range(len(splits)):
            leaf = 0
            for s in range(splits.shape[1]):
                if splits[t, s, LEAF] == UNUSED:
                    break
                column = np.uint32(splits[t, s, COLUMN])
                if column >= len(bins):
                    return False
                own = bins[column, row]
                moves = (
                    (leaf == splits[t, s, LEAF]) & (own >= splits[t, s, LOW]) & (own <= splits[t, s, HIGH])
                )
                leaf = max(leaf, (s + 1) * moves)
            for output in range(len(sums)):
                sums[output, row] += leaves[t, output, leaf]
    return True


@kernel
def _add_trees(splits: Array, leaves: Array, bins: Array, sums: Floats) -> bool:
    found = np.empty(bins.shape[1], np.uint8)
    for t in range(len(splits)):
        if not find_leaves(splits[t], bins, found):
            return False
        for output in range(len(sums)):
            values, own = leaves[t, output], sums[output]
            for row in range(len(found)):
                own[row] += values[found[row]]
    return True
