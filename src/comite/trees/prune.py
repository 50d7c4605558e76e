"""C4.5's error-based pruning, with subtree raising."""

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, inline
from comite.trees.builder import LEAF, NODES, ROWS, TreeBuilder, add_node, child_for, divide, weight_and_wrong
from comite.trees.columns import Columns
from comite.trees.gains import TOLERANCE

_SIMPLER_WINS_WITHIN = 0.1 + TOLERANCE  # errors
_UNKNOWN = -1.0


@helper
def collapse(tree: TreeBuilder) -> None:
    """Make a leaf of each subtree that makes no fewer training errors than a leaf would."""
    for index in range(tree.used[NODES] - 1, -1, -1):  # children come after their parents
        node = tree.nodes[index]
        if node.feature != LEAF:
            _sum_children(tree, node)
            if node.errors >= node.wrong - 1e-3:
                node.feature = LEAF


@helper
def prune(tree: TreeBuilder, columns: Columns, limit: tuple[float, float], extra: Floats, work: Ints) -> bool:
    """From the bottom up, keep the best of a leaf, the subtree, and its largest branch raised in its place.

    `limit` is the confidence and its normal deviate. `extra` has a row for each node, which ends in a zero.
    """
    tree.stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        index = tree.stack[waiting]
        if index >= 0:  # on the way down; a node comes back as `~index` once its children are pruned
            node = tree.nodes[index]
            if node.feature == LEAF:
                node.errors, node.shares_rows = estimate(node.weight, node.wrong, limit), False
                continue
            tree.stack[waiting] = ~index
            for child in range(node.n_children):
                tree.stack[waiting + 1 + child] = node.first + child
            waiting += 1 + node.n_children
            continue

        index = ~index
        node = tree.nodes[index]
        _sum_children(tree, node)
        as_leaf, largest = estimate(node.weight, node.wrong, limit), _largest_child(tree, node)
        n_nodes, n_rows = tree.used[NODES], tree.used[ROWS]
        raised = as_leaf
        if tree.nodes[largest].feature != LEAF:
            raised = _errors_if_raised(tree, columns, index, largest, limit, extra, work)
            if raised <= node.errors + _SIMPLER_WINS_WITHIN:  # it may win, or is unknown
                raised = _regrow(tree, columns, index, largest, limit, work)
                if raised == _UNKNOWN:
                    return False
        if as_leaf <= min(node.errors, raised) + _SIMPLER_WINS_WITHIN:
            node.feature, node.errors, node.shares_rows = LEAF, as_leaf, False
        elif raised <= node.errors + _SIMPLER_WINS_WITHIN:
            copy = tree.nodes[n_nodes]
            node.feature, node.threshold, node.shares_rows = copy.feature, copy.threshold, copy.shares_rows
            node.first, node.n_children = copy.first, copy.n_children
            tree.stack[waiting] = index  # with more rows, the raised branch needs pruning again
            waiting += 1
            continue
        tree.used[NODES], tree.used[ROWS] = n_nodes, n_rows
    return True


@inline
def estimate(weight: float, wrong: float, limit: tuple[float, float]) -> float:
    """The upper confidence limit of a leaf's errors. Under one error the normal curve is too rough."""
    confidence, z = limit
    if weight < TOLERANCE:
        return 0.0
    if wrong >= 1:
        return wrong + _margin_of_error(weight, wrong, z)
    if_none = weight * (1 - np.exp(np.log(confidence) / weight))
    return wrong + if_none + wrong * (_margin_of_error(weight, 1.0, z) - if_none)


@inline
def _margin_of_error(weight: float, wrong: float, z: float) -> float:
    if wrong + 0.5 >= weight:
        return max(weight - wrong, 0.0)
    corrected = wrong + 0.5
    spread = z * np.sqrt(corrected * (1 - corrected / weight) + z * z / 4)
    return weight * (corrected + z * z / 2 + spread) / (weight + z * z) - wrong


@inline
def _sum_children(tree: TreeBuilder, node: np.record) -> None:
    node.errors = 0.0
    for child in range(node.first, node.first + node.n_children):
        node.errors += tree.nodes[child].errors
        node.shares_rows |= tree.nodes[child].shares_rows


@inline
def _largest_child(tree: TreeBuilder, node: np.record) -> int:
    """The last on a tie, as in J48."""
    largest = node.first
    for child in range(node.first + 1, node.first + node.n_children):
        if tree.nodes[child].weight > tree.nodes[largest].weight - TOLERANCE:
            largest = child
    return largest


@inline
def _errors_if_raised(
    tree: TreeBuilder,
    columns: Columns,
    index: int,
    largest: int,
    limit: tuple[float, float],
    extra: Floats,
    work: Ints,
) -> float:
    """What `_regrow` would return, found by moving only the other branches' rows.

    More rows never lower an estimate, so it stops as soon as raising has lost. It is unknown where a value
    is missing, since more rows change the branches' shares, and where a row opens a new branch.
    """
    nodes, node = tree.nodes, tree.nodes[index]
    if nodes[largest].shares_rows:
        return _UNKNOWN
    errors, n_reached = nodes[largest].errors, 0
    start, stop = nodes[node.first].start, nodes[node.first + node.n_children - 1].stop
    own = nodes[largest].stop - nodes[largest].start
    for other in range(start, stop - own):
        i = other if other < nodes[largest].start else other + own
        leaf = _leaf_for(nodes, largest, columns, tree.rows[i])
        if leaf < 0:
            errors = _UNKNOWN
            break
        counts = extra[leaf, : columns.n_classes]
        if extra[leaf, -1] == 0:  # a last column holds the estimate of each leaf that was reached
            work[n_reached], extra[leaf, -1] = leaf, nodes[leaf].errors
            n_reached += 1
            for c in range(len(counts)):
                counts[c] = tree.counts[leaf, c]
        counts[columns.y[tree.rows[i]]] += tree.weights[i]
        weight, wrong = weight_and_wrong(counts)
        now = estimate(weight, wrong, limit)
        errors, extra[leaf, -1] = errors + now - extra[leaf, -1], now
        if errors > node.errors + 2 * _SIMPLER_WINS_WITHIN:
            break
    for leaf in work[:n_reached]:
        extra[leaf, -1] = 0.0
    return errors


@inline
def _leaf_for(nodes: Array, at: int, columns: Columns, row: int) -> int:
    """The leaf below node `at` that a row reaches, or -1 if it meets a missing value or a new branch."""
    while at >= 0 and nodes[at].feature != LEAF:
        feature = np.uint32(nodes[at].feature)
        value = columns.values[feature, row]
        at = -1 if np.isnan(value) else child_for(nodes, nodes[at], value, columns.n_categories[feature] > 0)
    return at


@inline
def _regrow(
    tree: TreeBuilder, columns: Columns, index: int, model: int, limit: tuple[float, float], work: Ints
) -> float:
    """Append a copy of the subtree `model` that holds all the rows of node `index`; return its errors."""
    nodes = tree.nodes
    if tree.used[NODES] == len(nodes):
        return _UNKNOWN
    copy = add_node(tree, 0, nodes[index].start, nodes[index].stop)
    work[copy], errors = model, 0.0  # `work` gives each copy's model, or -1 for a new branch
    while copy < tree.used[NODES]:
        node, original = nodes[copy], nodes[work[copy]]
        if work[copy] < 0 or original.feature == LEAF:
            errors += estimate(node.weight, node.wrong, limit)
        elif divide(tree, columns, copy, original.feature, original.threshold):
            for child in range(node.first, node.first + node.n_children):
                work[child] = child_for(nodes, original, nodes[child].branch, True)
        else:
            return _UNKNOWN
        copy += 1
    return errors
