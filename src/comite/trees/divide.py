"""Share a node's rows among its children.

A row with no value goes down every branch, with that branch's share of its weight. The children then get
new room, and the parent keeps its rows for pruning. Otherwise they reorder their parent's span.
"""

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import helper, inline
from comite.trees.builder import COUNTS, NODES, ROWS, TreeBuilder, add_node, count_children
from comite.trees.ranks import Extent, look_up
from comite.trees.words import ONE, ZERO, Index

_FEW_BRANCHES = 4


@helper
def divide(tree: TreeBuilder, ranks: Array, feature: np.record, node: np.record) -> bool:
    """Give children to a node whose `cut` is set."""
    size = node.stop - node.start
    extent = look_up(ranks, feature, tree.rows, node.start, size, tree.blank, tree.ranks)
    most = min(size, np.uint64(feature.n_levels)) if feature.n_categories else np.uint64(2)
    if tree.used[NODES] + most > len(tree.nodes) or tree.used[ROWS] + size >= len(tree.rows):
        return False
    node.first, node.shares_rows = tree.used[NODES], extent.n_missing > 0
    if not extent.n_missing and feature.n_categories and extent.low + ONE == extent.high:
        _in_two(tree, node, extent.low, extent.low)
    elif not extent.n_missing and not feature.n_categories and extent.low <= node.cut < extent.high:
        _in_two(tree, node, np.uint64(node.cut), ZERO)
    elif not _in_many(tree, node, feature, extent):
        return False
    node.n_children = tree.used[NODES] - node.first
    n_counts = min(np.uint64(node.n_children) * node.n_counts, size + extent.n_missing * node.n_children)
    if tree.used[COUNTS] + n_counts >= len(tree.counts):
        return False
    count_children(tree, node)
    return True


@inline
def _in_two(tree: TreeBuilder, node: np.record, cut: Index, branch: Index) -> None:
    """The usual case: write each row to both sides, and move on along one."""
    rows, weights, start, spare = tree.rows, tree.weights, node.start, tree.used[ROWS]
    left, right = start, spare
    for i in range(node.stop - start):
        row, weight, goes_right = rows[start + i], weights[start + i], np.uint64(tree.ranks[i] > cut)
        rows[left], weights[left], rows[right], weights[right] = row, weight, row, weight
        left, right = left + ONE - goes_right, right + goes_right
    for i in range(right - spare):
        rows[left + i], weights[left + i] = rows[spare + i], weights[spare + i]
    add_node(tree, branch, start, left, node.whole)
    add_node(tree, branch + ONE, left, node.stop, node.whole)


@inline
def _in_many(tree: TreeBuilder, node: np.record, feature: np.record, extent: Extent) -> bool:
    rows, weights, branches, spare = tree.rows, tree.weights, tree.ranks, tree.used[ROWS]
    start, size, cut, missing = node.start, node.stop - node.start, node.cut, feature.n_levels
    if not feature.n_categories:
        for i in range(size):
            branches[i] = np.uint32(branches[i] > cut) + np.uint32(branches[i] == missing)
        extent, missing = Extent(ZERO, ONE, extent.n_missing), np.uint32(2)
    if not extent.n_missing and extent.high < extent.low + np.uint64(_FEW_BRANCHES):
        end = _filter(tree, node, extent)
    else:
        end = _scatter(tree, node, extent, missing)
    if extent.n_missing:
        tree.used[ROWS] = end
        return bool(end < len(rows))
    for child in range(np.uint64(node.first), tree.used[NODES]):
        tree.nodes[child].start -= spare - start
        tree.nodes[child].stop -= spare - start
    for i in range(size):
        rows[start + i], weights[start + i] = rows[spare + i], weights[spare + i]
    return True


@inline
def _filter(tree: TreeBuilder, node: np.record, extent: Extent) -> Index:
    """A pass for each branch, with nothing to mispredict. Returns where the children's rows end."""
    rows, weights, start, end = tree.rows, tree.weights, node.start, tree.used[ROWS]
    for branch in range(extent.low, extent.high + ONE):
        first = end
        for i in range(node.stop - start):
            rows[end], weights[end] = rows[start + i], weights[start + i]
            end += np.uint64(tree.ranks[i] == branch)
        if end > first:
            add_node(tree, branch, first, end, node.whole)
    return end


@inline
def _scatter(tree: TreeBuilder, node: np.record, extent: Extent, missing: np.uint32) -> Index:
    """One pass for all the branches. Returns where the children's rows end, or would if they had room."""
    rows, weights, branches, cursors, shares = tree.rows, tree.weights, tree.ranks, tree.cursors, tree.shares
    start, size, end, known = node.start, node.stop - node.start, tree.used[ROWS], 0
    for branch in range(extent.low, extent.high + ONE):
        cursors[branch], shares[branch] = 0, 0
    for i in range(size):
        cursors[branches[i]] += ONE
        shares[branches[i]] += weights[start + i]
    for branch in range(extent.low, extent.high + ONE):
        if cursors[branch]:
            add_node(tree, branch, end, end, node.whole and not extent.n_missing)
            cursors[branch], end = end, end + cursors[branch] + extent.n_missing
            known += shares[branch]
            shares[branch] = known
    if end >= len(rows):
        return end

    first, last = np.uint64(node.first), tree.used[NODES]
    for i in range(size):
        row, weight, given = rows[start + i], weights[start + i], 0
        if branches[i] != missing:
            at = cursors[branches[i]]
            rows[at], weights[at], cursors[branches[i]] = row, weight, at + ONE
            continue
        for child in range(first, last):
            own = tree.nodes[child].branch
            at, part = cursors[own], _part(weight, shares[own] / known) - given
            rows[at], weights[at], cursors[own], given = row, part, at + np.uint64(part > 0), given + part
    for child in range(first, last):
        tree.nodes[child].stop = cursors[tree.nodes[child].branch]
    return end


@inline
def _part(weight: int, share: float) -> int:
    """Branches get the differences of this along their running share, so that no unit is lost."""
    return weight if share == 1 else min(weight, int(weight * share))
