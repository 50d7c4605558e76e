"""Trained trees as three arrays, and the answers that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, kernel
from comite.trees.builder import LEAF, child_for

if TYPE_CHECKING:
    from comite.core.rows import Rows

NODE = np.dtype(
    [
        ("feature", np.int32),
        ("first", np.int32),  # child, counted from the tree's root
        ("n_children", np.int32),
        ("branch", np.int32),
        ("threshold", np.float64),
        ("label", np.int64),
    ]
)


@dataclass(frozen=True)
class Forest:
    """Tree `t` is `nodes[ends[t]:ends[t + 1]]`, and `counts` has each node's weight of each class."""

    nodes: Array
    counts: Floats
    ends: Ints

    def __len__(self) -> int:
        return len(self.ends) - 1

    def votes(self, rows: "Rows") -> Ints:
        """Rows by trees: each tree's most probable class, the first on a tie."""
        votes = np.empty((len(rows), len(self)), np.int32)
        _vote(self.nodes, self.counts, self.ends, rows.values, rows.n_categories, votes)
        return votes

    def probabilities(self, rows: "Rows") -> Floats:
        """Rows by trees by classes."""
        probabilities = np.empty((len(rows), len(self), self.counts.shape[1]))
        _distribute(self.nodes, self.counts, self.ends, rows.values, rows.n_categories, probabilities)
        return probabilities

    def fits(self, n_categories: Ints, n_classes: int) -> bool:
        """Whether these are sound trees for such rows. Kernels check no bounds, so stored ones must pass."""
        sizes, nodes = np.diff(self.ends), self.nodes
        if self.ends[0] != 0 or sizes.min() < 1 or self.counts.shape != (self.ends[-1], n_classes):
            return False
        splits = np.flatnonzero(nodes["feature"] != LEAF)
        feature, first, n_children = (nodes[name][splits] for name in ("feature", "first", "n_children"))
        # Packed level by level, the children of successive splits follow one another, and skip only roots.
        children = np.cumsum(n_children) - n_children + np.repeat(np.arange(1, len(self) + 1), sizes)[splits]
        return bool(
            np.all((nodes["label"] >= 0) & (nodes["label"] < n_classes))
            and np.all((feature >= 0) & (feature < len(n_categories)) & (n_children >= 2))
            and np.array_equal(first + np.repeat(self.ends[:-1], sizes)[splits], children)
            and np.all((children > splits) & (first + n_children <= np.repeat(sizes, sizes)[splits]))
        )

    def take(self, trees: Ints) -> "Forest":
        sizes = np.diff(self.ends)[trees]
        ends = np.concatenate([[0], np.cumsum(sizes)])
        kept = np.arange(ends[-1]) + np.repeat(self.ends[trees] - ends[:-1], sizes)
        return Forest(self.nodes[kept], self.counts[kept], ends)

    @staticmethod
    def join(forests: Sequence["Forest"]) -> "Forest":
        if len(forests) == 1:
            return forests[0]
        return Forest(
            np.concatenate([forest.nodes for forest in forests]),
            np.concatenate([forest.counts for forest in forests]),
            np.cumsum(np.concatenate([[0], *(np.diff(forest.ends) for forest in forests)])),
        )


_BLOCK = 256


@helper
def _descend(nodes: Array, values: Floats, n_categories: Ints, at: Ints, moving: Ints) -> None:
    """Set `at` to the node that answers each row, or to `~node` where that node tests a missing value.

    A branch that no training row took answers as its parent. All rows step down together, so that the
    processor overlaps their waits for memory.
    """
    n_moving = len(values) if nodes[0].feature != LEAF else 0
    for row in range(len(values)):
        at[row], moving[row] = 0, row
    while n_moving:
        still = np.uint64(0)
        for row in moving[:n_moving]:
            node = nodes[np.uint32(at[row])]
            feature = np.uint32(node.feature)
            value = values[row, feature]
            if np.isnan(value):
                at[row] = ~at[row]
                continue
            child = child_for(nodes, node, value, n_categories[feature] > 0)
            if child >= 0:
                at[row], moving[still] = child, row
                still += np.uint64(nodes[np.uint32(child)].feature != LEAF)
        n_moving = int(np.int64(still))


@helper
def _mix(
    nodes: Array,
    counts: Floats,
    start: np.int64,
    row: Floats,
    n_categories: Ints,
    stack: Floats,
    mixed: Floats,
) -> None:
    """The class probabilities below node `start`. A missing value goes down every branch, by its share."""
    for c in range(len(mixed)):
        mixed[c] = 0.0
    stack[0, 0], stack[0, 1], waiting = start, 1.0, 1
    while waiting:
        waiting -= 1
        index, share = int(stack[waiting, 0]), stack[waiting, 1]
        node = nodes[index]
        while node.feature != LEAF and not np.isnan(row[node.feature]):
            child = child_for(nodes, node, row[node.feature], n_categories[node.feature] > 0)
            if child < 0:
                break
            index, node = child, nodes[child]
        weight = _sum(counts[index])
        if node.feature != LEAF and np.isnan(row[node.feature]):
            for child in range(node.first, node.first + node.n_children):
                stack[waiting, 0], stack[waiting, 1] = child, share * _sum(counts[child]) / weight
                waiting += 1
        else:
            for c in range(len(mixed)):
                mixed[c] += share * counts[index, c] / weight


@helper
def _sum(counts: Floats) -> float:
    total = 0.0
    for count in counts:
        total += count
    return total


@helper
def _largest_tree(ends: Ints) -> int:
    largest = 0
    for t in range(len(ends) - 1):
        largest = max(largest, ends[t + 1] - ends[t])
    return largest


@kernel
def _vote(nodes: Array, counts: Floats, ends: Ints, values: Floats, n_categories: Ints, votes: Ints) -> None:
    at, moving = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.uint32)
    stack, mixed = np.empty((_largest_tree(ends), 2)), np.empty(counts.shape[1])
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, tree_counts = nodes[ends[t] :], counts[ends[t] :]
            _descend(tree, block, n_categories, at, moving)
            for row in range(len(block)):
                if at[row] >= 0:
                    votes[start + row, t] = tree[at[row]].label
                    continue
                _mix(tree, tree_counts, np.int64(~at[row]), block[row], n_categories, stack, mixed)
                label = 0
                for c in range(len(mixed)):
                    label = c if mixed[c] > mixed[label] + 1e-12 else label
                votes[start + row, t] = label


@kernel
def _distribute(
    nodes: Array, counts: Floats, ends: Ints, values: Floats, n_categories: Ints, out: Floats
) -> None:
    at, moving = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.uint32)
    stack = np.empty((_largest_tree(ends), 2))
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, tree_counts = nodes[ends[t] :], counts[ends[t] :]
            _descend(tree, block, n_categories, at, moving)
            for row in range(len(block)):
                node = np.int64(max(at[row], ~at[row]))
                _mix(tree, tree_counts, node, block[row], n_categories, stack, out[start + row, t])
