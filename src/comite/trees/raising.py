"""A leaf's estimated errors, and those of a branch that is raised in its parent's place."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import helper, inline
from comite.trees.builder import LEAF, NODES, TreeBuilder, add_node
from comite.trees.columns import Columns
from comite.trees.descend import branch_for
from comite.trees.divide import divide
from comite.trees.entropy import TOLERANCE
from comite.trees.ranks import rank_at
from comite.trees.words import ONE, ZERO

SIMPLER_WINS_WITHIN = 0.1 + TOLERANCE  # errors
UNKNOWN = -1.0
PRUNED = -2  # the mark of a copy that no new row reached, and that kept its model's children
_NODE, _WEIGHT, _RIGHT, _ERRORS, _CLASSES = range(5)  # the columns of `extra`


@helper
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
def raising_loses(
    tree: TreeBuilder,
    columns: Columns,
    index: int,
    largest: int,
    bar: float,
    limit: tuple[float, float],
    extra: Floats,
) -> bool:
    """Whether `regrow` is sure to return more than `bar`, found by moving only the other branches' rows.

    More rows never lower an estimate, so any row may be left out, and it stops as soon as raising has lost.
    Nothing is sure where the branch shares rows out, since more rows change the shares.
    """
    nodes, node, unit = tree.nodes, tree.nodes[index], tree.unit[0]
    if nodes[largest].shares_rows:
        return False
    errors, n_reached = nodes[largest].errors - TOLERANCE, 0
    for child in range(node.first, node.first + node.n_children):
        for i in range(nodes[child].start, nodes[child].start if child == largest else nodes[child].stop):
            if errors > bar or n_reached == len(extra):
                break
            at = _leaf_for(nodes, largest, columns, tree.rows[i])
            if at < 0:
                continue
            leaf = nodes[at]
            if leaf.mark < 0:
                leaf.mark, n_reached = n_reached, n_reached + 1
                _copy_leaf(tree.counts, leaf, at, unit, extra[leaf.mark])
            own, label, weight = extra[leaf.mark], tree.y[tree.rows[i]] + _CLASSES, tree.weights[i] * unit
            own[label] += weight
            own[_WEIGHT], own[_RIGHT] = own[_WEIGHT] + weight, max(own[_RIGHT], own[label])
            if own[label] < own[_RIGHT]:  # a row that the leaf gets right adds little, and can wait
                errors += _estimate_again(own, limit)
    for reached in range(n_reached):
        nodes[int(extra[reached, _NODE])].mark = -1
        if errors <= bar:
            errors += _estimate_again(extra[reached], limit)
    return errors > bar


@inline
def _estimate_again(own: Floats, limit: tuple[float, float]) -> float:
    """Returns the rise."""
    before, own[_ERRORS] = own[_ERRORS], estimate(own[_WEIGHT], own[_WEIGHT] - own[_RIGHT], limit)
    return own[_ERRORS] - before


@inline
def _copy_leaf(counts: Array, leaf: np.record, index: int, unit: float, own: Floats) -> None:
    for column in range(len(own)):
        own[column] = 0.0
    own[_NODE], own[_WEIGHT], own[_RIGHT], own[_ERRORS] = (
        index,
        leaf.weight,
        leaf.weight - leaf.wrong,
        leaf.errors,
    )
    for i in range(leaf.counts, leaf.counts + leaf.n_counts):
        own[np.int64(counts[i].label) + _CLASSES] = counts[i].units * unit


@inline
def _leaf_for(nodes: Array, at: int, columns: Columns, row: int) -> int:
    """The leaf below node `at` that a row reaches, or -1 if it meets a missing value or a new branch."""
    while at >= 0 and nodes[at].feature != LEAF:
        node = nodes[at]
        feature = columns.features[np.uint32(node.feature)]
        rank = rank_at(columns.ranks, feature, row)
        if rank <= node.cut and not feature.n_categories:  # a branch, which deep trees make easy to predict
            at = int(np.int64(node.first))
        elif rank == feature.n_levels:
            return -1
        else:
            at = branch_for(nodes, node, rank) if feature.n_categories else int(np.int64(node.first)) + 1
    return at


@inline
def regrow(tree: TreeBuilder, columns: Columns, index: int, model: int, limit: tuple[float, float]) -> float:
    """Append a copy of the subtree `model` that holds all the rows of node `index`; return its errors."""
    nodes, source = tree.nodes, tree.nodes[index]
    if tree.used[NODES] == len(nodes):
        return UNKNOWN
    copy, errors = add_node(tree, ZERO, source.start, source.stop, source.whole), 0.0
    root = nodes[copy]
    root.counts, root.n_counts = source.counts, source.n_counts
    root.weight, root.wrong, root.mark = source.weight, source.wrong, model
    while copy < tree.used[NODES]:
        node, copy = nodes[copy], copy + ONE
        original, is_new = nodes[max(node.mark, 0)], node.mark < 0  # a copy is marked with its model
        node.mark = -1
        if not is_new and original.feature != LEAF:
            node.cut, node.threshold = original.cut, original.threshold
            if _has_same_rows(node, original):
                node.feature, node.first = original.feature, original.first
                node.n_children = original.n_children
                node.errors, node.mark, errors = original.errors, PRUNED, errors + original.errors
                continue
            if not divide(tree, columns.ranks, columns.features[original.feature], node):
                return UNKNOWN
        if node.n_children >= 2:
            node.feature = original.feature
            for child in range(node.first, node.first + node.n_children):
                nodes[child].mark = branch_for(nodes, original, nodes[child].branch)
        else:
            errors += estimate(node.weight, node.wrong, limit)
            tree.used[NODES] -= node.n_children
    return errors


@inline
def _has_same_rows(copy: np.record, model: np.record) -> bool:
    """Unless its model shares out rows, a copy can only have gained."""
    same_size = copy.stop - copy.start == model.stop - model.start
    return same_size and copy.weight == model.weight and not model.shares_rows
