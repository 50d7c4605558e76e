"""Send rows down trained trees."""

from typing import Any

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, inline, kernel
from comite.trees.builder import LEAF
from comite.trees.words import ZERO, pick

Trees = tuple[Array, Ints, Array, Ints, int]  # a forest's nodes, ends, counts, count starts and classes

GAPS = 2**31 - 1  # the `branch` of a last child that takes the rows with no value
_BLOCK = 256
_STEPS = 4  # down numeric splits, between two looks at which rows have arrived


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
def _child_for(nodes: Array, node: np.record, value: float, n_categories: Ints) -> int:
    """Or -1. Mostly a value is known, and a category's code is its child's place, which needs no search."""
    if np.isnan(value):
        last = np.int64(node.first) + node.n_children - 1
        return int(last) if nodes[last].branch == GAPS else -1
    if not n_categories[np.uint32(node.feature)]:
        return np.int64(node.first) + (value > node.threshold)
    branch = np.int64(value)
    child = np.uint64(node.first) + min(np.uint64(branch), np.uint64(node.n_children - 1))
    return int(np.int64(child)) if nodes[child].branch == branch else branch_for(nodes, node, branch)


@inline
def _descend(
    nodes: Array, values: Floats, n_categories: Ints, any_nominal: bool, walk: Array, read: Floats
) -> None:
    """Put in `walk[0]` each row's leaf, or a node in which it found no way on.

    All rows step down together, so that the processor overlaps their waits for memory.
    """
    at, rows, here = walk[0], walk[1], walk[2]
    for row in range(len(values)):
        at[row], rows[row], here[row] = 0, row, 0
    n_moving = np.uint64(len(values) if nodes[0].feature != LEAF else 0)
    while n_moving:
        for i in range(n_moving if any_nominal else ZERO):
            read[i] = values[rows[i], np.uint32(nodes[here[i]].feature)]
        for i in range(n_moving if any_nominal else ZERO):
            child = _child_for(nodes, nodes[here[i]], read[i], n_categories)
            here[i] = here[i] if child < 0 else child
        for _ in range(0 if any_nominal else _STEPS):
            for i in range(n_moving):
                node = nodes[here[i]]
                value = values[rows[i], np.uint32(max(node.feature, 0))]
                below = np.uint32(node.first) + np.uint64(value > node.threshold)
                here[i] = pick((node.feature == LEAF) | np.isnan(value), np.uint64(here[i]), below)
        still = ZERO
        for i in range(n_moving):
            row, index = rows[i], here[i]
            goes_on = (index != at[row]) & (nodes[index].feature != LEAF)
            at[row], rows[still], here[still], still = index, row, index, still + np.uint64(goes_on)
        n_moving = still


@helper
def _mix(
    nodes: Array,
    counts: Array,
    count_starts: Ints,
    start: int,
    row: Floats,
    n_categories: Ints,
    stack: Floats,
    mixed: Floats,
) -> None:
    """The class probabilities below node `start`.

    A missing value with no branch of its own goes down all, by their shares. A category with none gets the
    node's own answer.
    """
    for c in range(len(mixed)):
        mixed[c] = 0.0
    stack[0, 0], stack[0, 1], waiting = start, 1.0, 1
    while waiting:
        waiting -= 1
        index, share = int(stack[waiting, 0]), stack[waiting, 1]
        node = nodes[index]
        while node.feature != LEAF:
            child = _child_for(nodes, node, row[node.feature], n_categories)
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


@kernel
def answer(trees: Trees, values: Floats, n_categories: Ints, votes: Ints, probabilities: Floats) -> None:
    """Fill in `votes`, rows by trees, or else, if it is empty, `probabilities`, rows by trees by classes."""
    nodes, ends, counts, count_starts, n_classes = trees
    largest = 0
    for t in range(len(ends) - 1):
        largest = max(largest, ends[t + 1] - ends[t])
    any_nominal = False
    for own in n_categories:
        any_nominal |= own > 0
    walk, read = np.empty((3, _BLOCK), np.uint32), np.empty(_BLOCK)
    stack, mixed = np.empty((largest, 2)), np.empty(n_classes)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, starts = nodes[ends[t] :], count_starts[ends[t] :]
            _descend(tree, block, n_categories, any_nominal, walk, read)
            for row in range(len(block)):
                at = walk[0, row]
                node = tree[at]
                if not len(votes):
                    own = probabilities[start + row, t]
                    _mix(tree, counts, starts, at, block[row], n_categories, stack, own)
                elif node.feature == LEAF or not np.isnan(block[row, node.feature]):
                    votes[start + row, t] = node.label
                else:
                    _mix(tree, counts, starts, at, block[row], n_categories, stack, mixed)
                    votes[start + row, t] = _most_probable(mixed)


@inline
def _most_probable(mixed: Floats) -> int:
    label = 0
    for c in range(len(mixed)):
        label = c if mixed[c] > mixed[label] + 1e-12 else label
    return label
