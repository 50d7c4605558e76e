"""Divide a node's rows among its children, which reorder its span unless a value is missing."""

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import helper, inline
from comite.trees.builder import COUNTS, NODES, ROWS, TreeBuilder, add_node, count_children, fits
from comite.trees.missing import share_out
from comite.trees.ranks import Extent, extent_of, highest_under, look_up
from comite.trees.words import ONE, ZERO, Index, pick

_SETTING_UP = np.uint64(48)  # a counting sort takes as long as so many steps of a filter


@helper
def divide(tree: TreeBuilder, ranks: Array, feature: np.record, node: np.record) -> bool:
    """Give children to a node whose `cut` is set."""
    size, n_missing = node.stop - node.start, ZERO
    most = min(size, np.uint64(feature.n_levels)) if feature.n_categories else np.uint64(2)
    if not (fits(tree.used[NODES] + most, tree.nodes) and fits(tree.used[ROWS] + size, tree.rows)):
        return False
    node.first = tree.used[NODES]
    two_ways = not feature.n_categories or feature.n_levels == 2
    if two_ways and not (feature.sparse or feature.has_missing):
        cut = ZERO if feature.n_categories else np.uint64(node.cut)
        _in_two(tree, node, ranks[feature.ranks :], True, feature.mask, cut << feature.shift, ZERO)
    else:
        reading = look_up(ranks, feature, tree.rows, node.start, size, tree.blank, tree.ranks)
        low, high = extent_of(tree.ranks, reading)
        if high == feature.n_levels:
            high, n_missing = highest_under(high, tree.ranks, reading)
        if not n_missing and (not feature.n_categories or low + ONE == high):
            cut, branch = (low, low) if feature.n_categories else (np.uint64(node.cut), ZERO)
            _in_two(tree, node, tree.ranks, False, reading.mask, cut, branch)
        elif not _in_many(tree, node, feature, Extent(low, high), n_missing):
            return False
    node.shares_rows = n_missing > 0
    node.n_children = tree.used[NODES] - node.first
    n_counts = min(np.uint64(node.n_children) * node.n_counts, size + n_missing * node.n_children)
    if not fits(tree.used[COUNTS] + n_counts, tree.counts):
        return False
    count_children(tree, node)
    return True


@inline
def _in_two(
    tree: TreeBuilder, node: np.record, ranks: Array, by_row: bool, mask: np.uint32, cut: Index, branch: Index
) -> None:
    """The usual case. The right side waits in the spare room. A side that no row takes gets no node.

    `ranks` has a pack for each row of the table if it is `by_row`, and else a rank for each of the node's.
    """
    rows, weights, start, spare = tree.rows, tree.weights, node.start, tree.used[ROWS]
    left, right = start, spare
    for i in range(node.stop - start):
        row, weight = rows[start + i], weights[start + i]
        goes_right = ranks[np.uint64(row) if by_row else i] & mask > cut
        at = pick(goes_right, right, left)
        rows[at], weights[at] = row, weight
        left, right = left + np.uint64(not goes_right), right + np.uint64(goes_right)
    for i in range(right - spare):
        rows[left + i], weights[left + i] = rows[spare + i], weights[spare + i]
    if start < left:
        add_node(tree, branch, start, left, node.whole)
    if left < node.stop:
        add_node(tree, branch + ONE, left, node.stop, node.whole)


@inline
def _in_many(
    tree: TreeBuilder, node: np.record, feature: np.record, extent: Extent, n_missing: Index
) -> bool:
    rows, weights, branches, spare = tree.rows, tree.weights, tree.ranks, tree.used[ROWS]
    start, size, cut, missing = node.start, node.stop - node.start, node.cut, feature.n_levels
    if not feature.n_categories:
        for i in range(size):
            branches[i] = np.uint32(branches[i] > cut) + np.uint32(branches[i] == missing)
        extent, missing = Extent(ZERO, ONE), np.uint32(2)
    if n_missing:
        return share_out(tree, node, extent, missing, n_missing)
    n_branches = extent.high - extent.low + ONE
    if min(n_branches, size) * size <= _SETTING_UP + n_branches + n_branches:
        _filter(tree, node, extent)
    else:
        _scatter(tree, node, extent)
    for child in range(np.uint64(node.first), tree.used[NODES]):
        tree.nodes[child].start -= spare - start
        tree.nodes[child].stop -= spare - start
    for i in range(size):
        rows[start + i], weights[start + i] = rows[spare + i], weights[spare + i]
    return True


@inline
def _filter(tree: TreeBuilder, node: np.record, extent: Extent) -> None:
    """A pass for each branch that some row takes, with nothing to mispredict."""
    rows, weights, start, end, branch = tree.rows, tree.weights, node.start, tree.used[ROWS], extent.low
    while branch <= extent.high:
        first, gap = end, ~ZERO
        for i in range(node.stop - start):
            own = np.uint64(tree.ranks[i])
            rows[end], weights[end] = rows[start + i], weights[start + i]
            end, gap = end + np.uint64(own == branch), min(gap, own - branch - ONE)
        add_node(tree, branch, first, end, node.whole)
        branch += min(gap, extent.high) + ONE


@inline
def _scatter(tree: TreeBuilder, node: np.record, extent: Extent) -> None:
    """A counting sort. Each row's place is found before any row moves, which lets the moves overlap."""
    rows, weights, branches, cursors = tree.rows, tree.weights, tree.ranks, tree.cursors
    start, size, end = node.start, node.stop - node.start, tree.used[ROWS]
    for branch in range(extent.low, extent.high + ONE):
        cursors[branch] = 0
    for i in range(size):
        branches[size + i] = before = cursors[branches[i]]
        cursors[branches[i]] = before + ONE
    for branch in range(extent.low, extent.high + ONE):
        if cursors[branch]:
            add_node(tree, branch, end, end + cursors[branch], node.whole)
            cursors[branch], end = end, end + cursors[branch]
    for i in range(size):
        at = cursors[branches[i]] + branches[size + i]
        rows[at], weights[at] = rows[start + i], weights[start + i]
