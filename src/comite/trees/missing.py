"""Share out the rows that have no value: each goes down every branch, with that branch's share of its weight.

The children get new room, and the parent keeps its rows for pruning.
"""

import numpy as np

from comite.core.kernels import inline
from comite.core.lanes import WIDTH, as_bits, count_bits, leading, load, spread, total, where
from comite.trees.builder import NODES, ROWS, TreeBuilder, add_node, fits
from comite.trees.ranks import Extent
from comite.trees.words import ONE, ZERO, Index, pick

_FEW_BRANCHES = np.uint64(4)  # get a pass each, since additions to one sum would wait for each other


@inline
def share_out(
    tree: TreeBuilder, node: np.record, extent: Extent, missing: np.uint32, n_missing: Index
) -> bool:
    """`tree.ranks` has each row's branch, or `missing`. Returns whether there was room."""
    cursors, shares, end, known = tree.cursors, tree.shares, tree.used[ROWS], 0
    _weigh_branches(tree, node, extent)
    for branch in range(extent.low, extent.high + ONE):
        if cursors[branch]:
            add_node(tree, branch, end, end, False)
            cursors[branch], end = end, end + cursors[branch] + n_missing + ONE  # and one to write past
            known += shares[branch]
            shares[branch] = known
    if not fits(end, tree.rows):
        return False
    if tree.used[NODES] - node.first == 2:
        _between_two(tree, node, missing, known)
    else:
        _among_many(tree, node, missing, known)
    tree.used[ROWS] = end
    return True


@inline
def _weigh_branches(tree: TreeBuilder, node: np.record, extent: Extent) -> None:
    """Each one's rows into `cursors`, and their weight into `shares`."""
    size, few = node.stop - node.start, extent.high < extent.low + _FEW_BRANCHES
    for branch in range(extent.low, extent.high + ONE):
        n_rows, sums = ZERO, spread(np.int64(0))
        for i in range(ZERO, size if few else ZERO, WIDTH):
            own = leading(size - i) & ((load(tree.ranks, i) ^ branch) < 1)
            n_rows += count_bits(as_bits(own))
            sums = sums + where(own, load(tree.weights, node.start + i), 0)
        tree.cursors[branch], tree.shares[branch] = n_rows, total(sums)
    for i in range(ZERO if few else size):
        tree.cursors[tree.ranks[i]] += ONE
        tree.shares[tree.ranks[i]] += tree.weights[node.start + i]


@inline
def _between_two(tree: TreeBuilder, node: np.record, missing: np.uint32, known: int) -> None:
    """Write each row to both sides, and move on along those that get some of it."""
    rows, weights, one, other = tree.rows, tree.weights, tree.nodes[node.first], tree.nodes[node.first + 1]
    branch, share, left, right = one.branch, tree.shares[one.branch] / known, one.start, other.start
    for i in range(node.stop - node.start):
        row, weight, own = rows[node.start + i], weights[node.start + i], tree.ranks[i]
        part = pick(own == missing, _part(weight, share), pick(own == branch, weight, 0))
        rows[left], weights[left], rows[right], weights[right] = row, part, row, weight - part
        left, right = left + np.uint64(part > 0), right + np.uint64(part < weight)
    one.stop, other.stop = left, right


@inline
def _among_many(tree: TreeBuilder, node: np.record, missing: np.uint32, known: int) -> None:
    rows, weights, branches, cursors, shares = tree.rows, tree.weights, tree.ranks, tree.cursors, tree.shares
    start, size = node.start, node.stop - node.start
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


@inline
def _part(weight: int, share: float) -> int:
    """Branches get the differences of this along their running share, so that no unit is lost."""
    return weight if share == 1 else min(weight, int(weight * share))
