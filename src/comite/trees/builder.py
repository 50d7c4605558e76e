"""A tree under construction: its nodes, and the rows that reach each of them."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline
from comite.core.lanes import WIDTH
from comite.trees.words import ONE, ZERO, Index, pick

LEAF = -1
NODES, ROWS, COUNTS = 0, 1, 2  # what `TreeBuilder.used` counts

BUD = np.dtype(
    [
        ("feature", np.int32),
        ("first", np.uint32),  # children are contiguous, in the order of their branches
        ("n_children", np.uint32),  # a branch that no row takes has no node
        ("branch", np.uint32),  # of the parent: 0 or 1, or a category's rank
        ("threshold", np.float64),
        ("cut", np.uint32),  # the last rank that goes left
        ("n_counts", np.uint32),
        ("counts", np.uint64),  # where they start
        ("start", np.uint64),  # its span of `TreeBuilder.rows`
        ("stop", np.uint64),
        ("weight", np.float64),
        ("wrong", np.float64),  # the weight outside its largest class
        ("errors", np.float64),  # of its subtree: on the training rows, then as estimated
        ("mark", np.int32),  # for pruning's use
        ("shares_rows", np.bool_),  # whether a missing value sends some row down several branches below it
        ("whole", np.bool_),  # whether its rows have whole weights
        ("takes_gaps", np.bool_),  # whether some rows have `GAP` for its feature, and so take its last branch
    ],
    align=True,
)
CLASS_UNITS = np.dtype([("label", np.uint64), ("units", np.int64)])
CLASS_SUMS = np.dtype([("own", np.int64), ("given", np.int64)])  # of one child, and of those before it


class TreeBuilder(NamedTuple):
    """Helpers cannot allocate. One that runs out of room returns False, and the tree starts again in more."""

    nodes: Array
    counts: Array  # of the classes that are present in each node
    rows: Array
    weights: Ints  # of `rows`, in units
    used: Array
    unit: Floats  # one number
    y: Array
    ranks: Array  # of a node's rows, in the columns that were last looked up
    blank: Array
    places: Array  # beside `rows`: the place of its class among those that are present
    stops: Array  # by those places, where each class ends among the node's rows, and among a thinned few
    sums: Array  # each class; zero between uses
    cursors: Array  # each branch
    shares: Ints  # each branch


@inline
def fits(end: Index, room: Array) -> bool:
    """Whether `room[:end]` exists, with lanes to spare."""
    return bool(end + WIDTH < np.uint64(len(room)))


@inline
def add_node(tree: TreeBuilder, branch: Index | int, start: Index, stop: Index, whole: bool) -> Index:
    index = tree.used[NODES]
    tree.used[NODES] += ONE
    node = tree.nodes[index]
    node.feature, node.first, node.n_children, node.branch, node.mark = LEAF, 0, 0, branch, -1
    node.start, node.stop, node.whole, node.shares_rows, node.takes_gaps = start, stop, whole, False, False
    return index


@inline
def plant(tree: TreeBuilder, sample: Floats, order: Ints, n_classes: int) -> None:
    """Make a root of the rows to which `sample` gives weight."""
    size, whole, per_unit = ZERO, True, 1 / tree.unit[0]
    for row in range(len(order)):
        weight = sample[np.uint64(order[row])]
        tree.rows[size], tree.weights[size] = row, np.ceil(weight * per_unit)
        size += np.uint64(weight > 0)
        whole &= weight == np.floor(weight)
    tree.used[NODES], tree.used[ROWS], tree.used[COUNTS] = 0, size, 0
    root = tree.nodes[add_node(tree, ZERO, ZERO, size, whole)]
    root.counts, root.n_counts = 0, n_classes  # the root stands in for its own parent
    for label in range(n_classes):
        tree.counts[label].label = label
    _sum_classes(tree, root)
    _keep_counts(tree, root, root, False)
    for label in range(n_classes):
        tree.sums[label].given = 0


@inline
def count_children(tree: TreeBuilder, node: np.record) -> None:
    """The child with the most rows gets what the others leave."""
    nodes, first = tree.nodes, np.uint64(node.first)
    largest, most, last = first, ZERO, first + node.n_children - ONE
    for child in range(first, last + ONE):
        size = nodes[child].stop - nodes[child].start
        largest, most = pick(size > most, np.uint64(child), largest), max(size, most)
    for other in range(first, last):
        child = nodes[other + np.uint64(other >= largest)]
        _sum_classes(tree, child)
        _keep_counts(tree, child, node, False)
    if node.n_children:  # a raised branch may meet only missing values
        _keep_counts(tree, nodes[largest], node, True)


@inline
def _sum_classes(tree: TreeBuilder, node: np.record) -> None:
    for i in range(node.start, node.stop):
        tree.sums[tree.y[tree.rows[i]]].own += tree.weights[i]


@inline
def _keep_counts(tree: TreeBuilder, node: np.record, parent: np.record, rest: bool) -> None:
    """Move a node's counts out of `sums`: its own, or the `rest` of its parent's."""
    end, total, largest = tree.used[COUNTS], 0, 0
    for i in range(parent.counts, parent.counts + parent.n_counts):
        label = tree.counts[i].label
        sums = tree.sums[label]
        units = tree.counts[i].units - sums.given if rest else sums.own
        sums.own, sums.given = 0, 0 if rest else sums.given + units
        tree.counts[end].label, tree.counts[end].units = label, units
        end, total, largest = end + np.uint64(units > 0), total + units, max(largest, units)
    node.counts, node.n_counts, tree.used[COUNTS] = tree.used[COUNTS], end - tree.used[COUNTS], end
    node.weight, node.wrong = total * tree.unit[0], (total - largest) * tree.unit[0]
    node.errors = node.wrong
