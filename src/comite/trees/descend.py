"""Send rows down trained trees."""

from typing import Any

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, inline, kernel
from comite.trees.builder import LEAF

Trees = tuple[Array, Ints, Array, Ints, int]  # a forest's nodes, ends, counts, count starts and classes

_BLOCK = 256


@inline
def branch_for(nodes: Array, node: np.record, branch: Any) -> int:
    """The child on a branch, or -1 if no training row took it."""
    low, high = np.int64(node.first), np.int64(node.first + node.n_children - 1)
    while low < high:
        middle = (low + high) // 2
        if nodes[middle].branch < branch:
            low = middle + 1
        else:
            high = middle
    return int(low) if nodes[low].branch == branch else -1


@inline
def _child_for(nodes: Array, node: np.record, value: float, nominal: bool) -> int:
    """For a known value. Mostly every category has a child, and needs no search."""
    if not nominal:
        return np.int64(node.first) + (value > node.threshold)
    branch = np.int64(value)
    child = np.uint64(node.first) + min(np.uint64(branch), np.uint64(node.n_children - 1))
    return int(np.int64(child)) if nodes[child].branch == branch else branch_for(nodes, node, branch)


@helper
def _descend(nodes: Array, values: Floats, n_categories: Ints, at: Ints, moving: Ints, read: Floats) -> None:
    """Set `at` to the node that answers each row, or to `~node` where that node tests a missing value.

    A branch that no training row took answers as its parent. All rows step down together, in short loops,
    so that the processor overlaps their waits for memory.
    """
    n_moving = np.uint64(len(values) if nodes[0].feature != LEAF else 0)
    rows, going_on = moving[0], moving[1]
    for row in range(len(values)):
        at[row], rows[row] = 0, row
    while n_moving:
        for i in range(n_moving):
            read[i] = values[rows[i], np.uint32(nodes[np.uint32(at[rows[i]])].feature)]
        for i in range(n_moving):
            row, going_on[i] = rows[i], False
            if np.isnan(read[i]):
                at[row] = ~at[row]
                continue
            node = nodes[np.uint32(at[row])]
            child = _child_for(nodes, node, read[i], n_categories[np.uint32(node.feature)] > 0)
            if child >= 0:
                at[row], going_on[i] = child, nodes[np.uint32(child)].feature != LEAF
        still = np.uint64(0)
        for i in range(n_moving):
            rows[still] = rows[i]
            still += going_on[i]
        n_moving = still


@helper
def _mix(
    nodes: Array,
    counts: Array,
    count_starts: Ints,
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
            child = _child_for(nodes, node, row[node.feature], n_categories[node.feature] > 0)
            if child < 0:
                break
            index, node = child, nodes[child]
        if node.feature != LEAF and np.isnan(row[node.feature]):
            for child in range(node.first, node.first + node.n_children):
                stack[waiting, 0], stack[waiting, 1] = child, share * nodes[child].weight / node.weight
                waiting += 1
        else:
            for i in range(count_starts[index], count_starts[index + 1]):
                mixed[counts[i].label] += share * counts[i].weight / node.weight


@helper
def _largest_tree(ends: Ints) -> int:
    largest = 0
    for t in range(len(ends) - 1):
        largest = max(largest, ends[t + 1] - ends[t])
    return largest


@kernel
def vote(trees: Trees, values: Floats, n_categories: Ints, votes: Ints) -> None:
    nodes, ends, counts, count_starts, n_classes = trees
    at, moving, read = np.empty(_BLOCK, np.int32), np.empty((2, _BLOCK), np.uint32), np.empty(_BLOCK)
    stack, mixed = np.empty((_largest_tree(ends), 2)), np.empty(n_classes)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, starts = nodes[ends[t] :], count_starts[ends[t] :]
            _descend(tree, block, n_categories, at, moving, read)
            for row in range(len(block)):
                if at[row] >= 0:
                    votes[start + row, t] = tree[at[row]].label
                    continue
                _mix(tree, counts, starts, np.int64(~at[row]), block[row], n_categories, stack, mixed)
                label = 0
                for c in range(len(mixed)):
                    label = c if mixed[c] > mixed[label] + 1e-12 else label
                votes[start + row, t] = label


@kernel
def distribute(trees: Trees, values: Floats, n_categories: Ints, out: Floats) -> None:
    nodes, ends, counts, count_starts, _ = trees
    at, moving, read = np.empty(_BLOCK, np.int32), np.empty((2, _BLOCK), np.uint32), np.empty(_BLOCK)
    stack = np.empty((_largest_tree(ends), 2))
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, starts = nodes[ends[t] :], count_starts[ends[t] :]
            _descend(tree, block, n_categories, at, moving, read)
            for row in range(len(block)):
                node = np.int64(max(at[row], ~at[row]))
                _mix(tree, counts, starts, node, block[row], n_categories, stack, out[start + row, t])
