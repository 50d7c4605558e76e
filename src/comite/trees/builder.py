"""A tree under construction: its nodes, and the rows that reach each of them."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline
from comite.trees.columns import Columns

LEAF = -1
NODES, ROWS = 0, 1  # what `TreeBuilder.used` counts

BUD = np.dtype(
    [
        ("feature", np.int32),
        ("first", np.int32),  # children are contiguous, in the order of their branches
        ("n_children", np.int32),  # a branch that no row takes has no node
        ("branch", np.int32),  # of the parent: 0 or 1, or a category
        ("threshold", np.float64),
        ("start", np.int64),  # its span of `TreeBuilder.rows`
        ("stop", np.int64),
        ("weight", np.float64),
        ("wrong", np.float64),  # the weight outside its largest class
        ("errors", np.float64),  # of its subtree: on the training rows, then as estimated
        ("shares_rows", np.bool_),  # whether a missing value sends some row down several branches below it
    ],
    align=True,
)


class TreeBuilder(NamedTuple):
    """Helpers cannot allocate. One that runs out of room returns False, and the tree starts again in more."""

    nodes: Array
    counts: Floats  # nodes by classes
    rows: Ints
    weights: Floats  # of `rows`
    used: Ints
    stack: Ints
    branch_of: Ints  # each row's branch in the last division; -1 where its value is missing
    cursors: Ints  # each branch
    shares: Floats  # each branch
    spare_rows: Ints
    spare_weights: Floats


@inline
def add_node(tree: TreeBuilder, branch: int, start: int, stop: int) -> int:
    index = tree.used[NODES]
    tree.used[NODES] += 1
    node = tree.nodes[index]
    node.feature, node.first, node.n_children, node.branch, node.threshold = LEAF, 0, 0, branch, 0.0
    node.start, node.stop, node.shares_rows = start, stop, False
    return index


@inline
def count_classes(nodes: Array, index: int, counts: Floats, rows: Ints, weights: Floats, y: Ints) -> None:
    node = nodes[index]
    for c in range(len(counts)):
        counts[c] = 0.0
    for i in range(np.uint64(node.start), np.uint64(node.stop)):
        counts[np.uint32(y[rows[i]])] += weights[i]
    node.weight, node.wrong = weight_and_wrong(counts)
    node.errors = node.wrong


@inline
def weight_and_wrong(counts: Floats) -> tuple[float, float]:
    weight, largest = 0.0, 0.0
    for count in counts:
        weight += count
        largest = count if count > largest else largest
    return weight, weight - largest


@inline
def child_for(nodes: Array, node: np.record, value: float, nominal: bool) -> int:
    """The child that a known value goes to, or -1 if no training row took its branch."""
    if not nominal:
        return node.first + (value > node.threshold)
    low, high = np.int64(node.first), np.int64(node.first + node.n_children - 1)
    while low < high:
        middle = (low + high) // 2
        if nodes[middle].branch < value:
            low = middle + 1
        else:
            high = middle
    return int(low) if nodes[low].branch == value else -1


@inline
def divide(tree: TreeBuilder, columns: Columns, index: int, feature: int, threshold: float) -> bool:
    """Split a leaf. A row with no value goes down every branch, with that branch's share of its weight."""
    node, cursors, shares = tree.nodes[index], tree.cursors, tree.shares
    rows, weights = tree.rows[node.start : node.stop], tree.weights[node.start : node.stop]
    values, nominal = columns.values[feature], columns.n_categories[feature] > 0
    n_branches = columns.n_categories[feature] if nominal else 2

    for branch in range(n_branches):
        cursors[branch], shares[branch] = 0, 0.0
    n_missing = 0
    for i in range(len(rows)):
        value = values[rows[i]]
        if np.isnan(value):
            tree.branch_of[rows[i]] = -1
            n_missing += 1
        else:
            taken = np.uint32(value) if nominal else np.uint32(value > threshold)
            tree.branch_of[rows[i]] = taken
            cursors[taken] += 1
    for i in range(len(rows) if n_missing else 0):
        if tree.branch_of[rows[i]] >= 0:
            shares[tree.branch_of[rows[i]]] += weights[i]

    n_children, known = 0, 0.0
    for branch in range(n_branches):
        n_children += cursors[branch] > 0
        known += shares[branch]
    size = len(rows) + n_missing * (n_children - 1)
    # Children reorder their parent's span, unless they need more: the parent keeps its rows for pruning.
    start = tree.used[ROWS] if n_missing else node.start
    if tree.used[NODES] + n_children > len(tree.nodes) or start + size > len(tree.rows):
        return False
    tree.used[ROWS] += size if n_missing else 0
    node.feature, node.threshold, node.shares_rows = feature, threshold, n_missing > 0
    node.first, node.n_children = tree.used[NODES], n_children
    for branch in range(n_branches):
        if cursors[branch]:
            stop = start + cursors[branch] + n_missing
            add_node(tree, branch, start, stop)
            cursors[branch], start = start, stop

    for i in range(len(rows)):
        tree.spare_rows[i], tree.spare_weights[i] = rows[i], weights[i]
    for i in range(len(rows)):
        row, weight = tree.spare_rows[i], tree.spare_weights[i]
        if tree.branch_of[row] >= 0:
            _append(tree, np.uint32(tree.branch_of[row]), row, weight)
            continue
        for child in range(node.first, node.first + n_children):
            branch = tree.nodes[child].branch
            _append(tree, branch, row, weight * (shares[branch] / known))
    for child in range(node.first, node.first + n_children):
        count_classes(tree.nodes, child, tree.counts[child], tree.rows, tree.weights, columns.y)
    return True


@inline
def _append(tree: TreeBuilder, branch: np.uint32, row: int, weight: float) -> None:
    position = np.uint64(tree.cursors[branch])
    tree.rows[position], tree.weights[position] = row, weight
    tree.cursors[branch] += 1
