"""Send rows down trained trees."""

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, kernel
from comite.trees.builder import LEAF, child_for

Trees = tuple[Array, Ints, Array, Ints, int]  # a forest's nodes, ends, counts, count starts and classes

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
            child = child_for(nodes, node, row[node.feature], n_categories[node.feature] > 0)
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
    at, moving = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.uint32)
    stack, mixed = np.empty((_largest_tree(ends), 2)), np.empty(n_classes)
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, starts = nodes[ends[t] :], count_starts[ends[t] :]
            _descend(tree, block, n_categories, at, moving)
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
    at, moving = np.empty(_BLOCK, np.int32), np.empty(_BLOCK, np.uint32)
    stack = np.empty((_largest_tree(ends), 2))
    for start in range(0, len(values), _BLOCK):
        block = values[start : start + _BLOCK]
        for t in range(len(ends) - 1):
            tree, starts = nodes[ends[t] :], count_starts[ends[t] :]
            _descend(tree, block, n_categories, at, moving)
            for row in range(len(block)):
                node = np.int64(max(at[row], ~at[row]))
                _mix(tree, counts, starts, node, block[row], n_categories, stack, out[start + row, t])
