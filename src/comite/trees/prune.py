"""C4.5's error-based pruning, with subtree raising."""

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, inline
from comite.trees.builder import COUNTS, LEAF, NODES, ROWS, TreeBuilder
from comite.trees.columns import Columns
from comite.trees.entropy import TOLERANCE
from comite.trees.raising import PRUNED, SIMPLER_WINS_WITHIN, UNKNOWN, estimate, raising_loses, regrow
from comite.trees.words import Index


@helper
def collapse(nodes: Array, n_nodes: Index, limit: tuple[float, float]) -> bool:
    """Make a leaf of each subtree that makes no fewer training errors than a leaf would.

    Returns whether pruning would have done the same. Only then is it sure not to matter that a tree which
    grew in haste lacks the splits that pruning would undo, and so counts more training errors.
    """
    agrees = True
    for index in range(np.int64(n_nodes) - 1, -1, -1):  # children come after their parents
        node = nodes[index]
        if node.feature != LEAF:
            _sum_children(nodes, node)
            if node.errors >= node.wrong - 1e-3:
                node.feature, lead = LEAF, estimate(node.weight, node.wrong, limit)
                for child in range(node.first, node.first + node.n_children):
                    lead -= estimate(nodes[child].weight, nodes[child].wrong, limit)
                agrees &= lead <= SIMPLER_WINS_WITHIN
    return agrees


@inline
def prune(
    tree: TreeBuilder, columns: Columns, limit: tuple[float, float], extra: Floats, stack: Ints
) -> bool:
    """From the bottom up, keep the best of a leaf, the subtree, and its largest branch raised in its place.

    `limit` is the confidence and its normal deviate. `extra` is room for some leaves' counts.
    """
    stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        index = stack[waiting]
        if index >= 0:  # on the way down; a node comes back as `~index` once its children are pruned
            node = tree.nodes[index]
            if node.feature == LEAF:
                node.errors, node.shares_rows = estimate(node.weight, node.wrong, limit), False
                continue
            if node.mark == PRUNED:
                continue
            stack[waiting] = ~index
            for child in range(node.n_children):
                stack[waiting + 1 + child] = node.first + child
            waiting += 1 + node.n_children
            continue

        index = ~index
        node = tree.nodes[index]
        _sum_children(tree.nodes, node)
        as_leaf, largest = estimate(node.weight, node.wrong, limit), _largest_child(tree.nodes, node)
        n_nodes, n_rows, n_counts = tree.used[NODES], tree.used[ROWS], tree.used[COUNTS]
        raised = np.inf
        bar = node.errors + SIMPLER_WINS_WITHIN  # what a raised branch must beat: the subtree, or the leaf
        bar = as_leaf - SIMPLER_WINS_WITHIN if as_leaf <= bar else bar
        if tree.nodes[largest].feature != LEAF and not raising_loses(
            tree, columns, index, largest, bar, limit, extra
        ):
            raised = regrow(tree, columns, index, largest, limit)
            if raised == UNKNOWN:
                return False
        if as_leaf <= min(node.errors, raised) + SIMPLER_WINS_WITHIN:
            node.feature, node.errors, node.shares_rows = LEAF, as_leaf, False
        elif raised <= node.errors + SIMPLER_WINS_WITHIN:
            copy = tree.nodes[n_nodes]
            node.feature, node.threshold, node.shares_rows = copy.feature, copy.threshold, copy.shares_rows
            node.cut, node.first, node.n_children = copy.cut, copy.first, copy.n_children
            stack[waiting] = index  # with more rows, the raised branch needs pruning again
            waiting += 1
            continue
        tree.used[NODES], tree.used[ROWS], tree.used[COUNTS] = n_nodes, n_rows, n_counts
    return True


@inline
def _sum_children(nodes: Array, node: np.record) -> None:
    node.errors = 0.0
    for child in range(node.first, node.first + node.n_children):
        node.errors += nodes[child].errors
        node.shares_rows |= nodes[child].shares_rows


@inline
def _largest_child(nodes: Array, node: np.record) -> int:
    """The last on a tie, as in J48."""
    largest = int(np.int64(node.first))
    for child in range(largest + 1, largest + node.n_children):
        if nodes[child].weight > nodes[largest].weight - TOLERANCE:
            largest = child
    return largest
