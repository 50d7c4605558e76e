"""Grow one tree, depth first, keeping every column sorted within every node."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import helper, inline
from comite.trees.builder import NODES, ROWS, TreeBuilder, add_node, count_classes, divide
from comite.trees.columns import Columns, row_of
from comite.trees.gains import TOLERANCE, Tally
from comite.trees.splits import Candidates, Rules, choose_split, count_up_to


class Workbench(NamedTuple):
    """Room for growing, which all the trees of a batch use in turn."""

    words: Array  # features by positions: the sorted columns of the waiting nodes, the next one's last
    spare: Array
    whole: Tally
    fractional: Tally
    found: Candidates


@helper
def grow(
    tree: TreeBuilder, columns: Columns, sample: Floats, features: Ints, rules: Rules, bench: Workbench
) -> bool:
    """Grow an unpruned tree on the rows to which `sample` gives weight, and on `features`."""
    top = _plant(tree, columns, sample, features, bench)
    # Where every branch weighs `min_leaf`, errors of half that win no leaf: any split would be collapsed.
    futile = 0.0 if rules.features_a_split else rules.min_leaf / 2
    for feature in features:
        futile = 0.0 if columns.n_categories[feature] else futile
    tree.stack[0], waiting = 0, 1
    while waiting:
        waiting -= 1
        index = tree.stack[waiting]
        node = tree.nodes[index]
        start, stop = top - (node.stop - node.start), top
        top = start
        if not _may_split(node, rules, futile):
            continue
        if _load_weights(tree, index, bench):
            feature = choose_split(
                columns, bench.words, start, stop, features, bench.whole, rules, bench.found
            )
        else:
            feature = choose_split(
                columns, bench.words, start, stop, features, bench.fractional, rules, bench.found
            )
        if feature < 0:
            continue
        threshold = 0.0 if columns.n_categories[feature] else bench.found.cuts[feature]
        if not (rules.features_a_split or columns.n_categories[feature]):
            threshold = _largest_value_up_to(threshold, columns, feature, sample)
        if not divide(tree, columns, index, feature, threshold):
            return False
        any_may_split = False
        for child in range(node.first, node.first + node.n_children):
            any_may_split |= _may_split(tree.nodes[child], rules, futile)
        if any_may_split:
            top += tree.nodes[node.first + node.n_children - 1].stop - tree.nodes[node.first].start
            if top >= bench.words.shape[1]:
                return False
            for feature in features:
                _hand_down(bench.words[feature, start:], stop - start, bench.spare, tree, node)
            for child in range(node.first, node.first + node.n_children):
                tree.stack[waiting] = child
                waiting += 1
    return True


@inline
def _plant(tree: TreeBuilder, columns: Columns, sample: Floats, features: Ints, bench: Workbench) -> int:
    """Make the root, and return its number of rows."""
    size = 0
    for row in range(len(sample)):
        tree.rows[size], tree.weights[size] = row, sample[row]
        tree.branch_of[row] = sample[row] > 0
        size += sample[row] > 0
    tree.used[NODES], tree.used[ROWS] = 0, size
    add_node(tree, 0, 0, size)
    count_classes(tree.nodes, 0, tree.counts[0], tree.rows, tree.weights, columns.y)

    many = 0.3 * tree.nodes[0].weight - TOLERANCE  # so many categories make a gain look better than it is
    all_have_many = True
    for feature in features:
        all_have_many &= columns.n_categories[feature] >= max(many, 1)
    for feature in features:
        bench.found.in_mean[feature] = all_have_many or columns.n_categories[feature] < max(many, 1)
        kept, words = np.uint64(0), bench.words[feature]
        for word in columns.words[feature]:
            words[kept] = word
            kept += np.uint64(tree.branch_of[row_of(word)])
    return size


@inline
def _may_split(node: np.record, rules: Rules, futile: float) -> bool:
    return node.wrong > futile + TOLERANCE and node.weight > 2 * rules.min_leaf - TOLERANCE


@inline
def _load_weights(tree: TreeBuilder, index: int, bench: Workbench) -> bool:
    """Put a node's weights in both tallies, and say whether the faster one, of whole numbers, is exact."""
    node = tree.nodes[index]
    whole = node.weight < len(bench.found.table)
    for i in range(np.uint64(node.start), np.uint64(node.stop)):
        row, weight = tree.rows[i], tree.weights[i]
        bench.fractional.weight_of[row], bench.whole.weight_of[row] = weight, weight
        whole &= np.int32(weight) == weight
    for c in range(tree.counts.shape[1]):
        bench.fractional.total[c], bench.whole.total[c] = tree.counts[index, c], tree.counts[index, c]
    return whole


@inline
def _largest_value_up_to(limit: float, columns: Columns, feature: int, sample: Floats) -> float:
    """C4.5's thresholds are values that occur in the tree's training rows."""
    values, words = columns.values[feature], columns.words[feature]
    position = count_up_to(limit, values, words) - 1
    while sample[row_of(words[position])] == 0:
        position -= 1
    return values[row_of(words[position])]


@inline
def _hand_down(words: Array, size: int, spare: Array, tree: TreeBuilder, node: np.record) -> None:
    """Replace a node's sorted column, `words[:size]`, by those of its children, one after another."""
    nodes, cursors, branch_of = tree.nodes, tree.cursors, tree.branch_of
    first, stop = node.first, node.first + node.n_children
    if node.n_children == 2 and not node.shares_rows:
        # The usual case and the hottest loop: write to both sides, and move on along one.
        second = nodes[first + 1].branch
        right = np.uint64(0)
        for i in range(np.uint64(size)):
            word = words[i]
            words[i - right], spare[right] = word, word
            right += np.uint64(branch_of[row_of(word)] == second)
        _copy(spare[:right], words[size - np.int64(right) :])
        return
    for child in range(first, stop):
        cursors[nodes[child].branch] = nodes[child].start - nodes[first].start
    _copy(words[:size], spare)
    for i in range(size):
        word = spare[i]
        if branch_of[row_of(word)] >= 0:
            _put(words, cursors, np.uint32(branch_of[row_of(word)]), word)
            continue
        for child in range(np.uint32(first), np.uint32(stop)):
            _put(words, cursors, np.uint32(nodes[child].branch), word)


@inline
def _put(words: Array, cursors: Ints, branch: np.uint32, word: np.uint64) -> None:
    words[np.uint64(cursors[branch])] = word
    cursors[branch] += 1


@inline
def _copy(source: Array, target: Array) -> None:
    for i in range(len(source)):
        target[i] = source[i]
