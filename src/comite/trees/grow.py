"""Grow one tree, depth first."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Floats
from comite.core.kernels import helper, inline
from comite.trees.builder import LEAF, ROWS, TreeBuilder, fits
from comite.trees.columns import Columns
from comite.trees.divide import divide
from comite.trees.entropy import TOLERANCE, scale_of
from comite.trees.gains import tally_node
from comite.trees.lists import Lists, Place, Siblings, hand_down, list_root, mark_sides, weigh_groups
from comite.trees.random_splits import Lottery, choose_at_random, enter_features
from comite.trees.splits import Choice, Rules, choose_split, note_mean
from comite.trees.words import ONE, ZERO, Index

_FEW_ROWS = 32  # a random tree sorts so many sooner than it hands them down
_SORTING_COSTS = 4  # times as much as handing down

# Siblings wait with their parent's list. Halving them again and again gives each its own.
WAITING = np.dtype([(name, np.uint64) for name in (*Siblings._fields, *Place._fields)])


class Workbench(NamedTuple):
    """Room for growing, which all the trees of a batch use in turn."""

    lists: Lists
    cuts: Array
    classes: Array
    table: Floats
    waiting: Array


class Plan(NamedTuple):
    """What follows from the features that a tree may use."""

    n_features: Index
    grouped: bool  # whether any is listed in groups
    ungrouped: bool
    least_wrong: float  # a node with no more than either of these is a leaf
    least_weight: float


@inline
def grow(
    tree: TreeBuilder,
    columns: Columns,
    mask: Bools,
    rules: Rules,
    hasty: bool,
    bench: Workbench,
    choice: Choice | None,
    lottery: Lottery | None,
) -> bool:
    """Grow a root into an unpruned tree, on the features of `mask`. If `hasty`, see `may_hurry`.

    C4.5 has a `choice` and a random tree a `lottery`. Numba compiles nothing for the one that is None.
    """
    nodes, waiting, lists, n_rows = tree.nodes, bench.waiting, bench.lists, np.uint64(len(columns.y))
    plan = _plan(columns.features, mask, rules, hasty, lists.listed)
    if choice is not None:
        note_mean(choice, columns.features, mask, nodes[0].weight)
    if lottery is not None:
        enter_features(lottery, mask)
    stop = list_root(lists, columns, tree, plan.grouped) if plan.grouped or plan.ungrouped else n_rows
    n_waiting = _wait(waiting, ZERO, nodes, plan, Siblings(ZERO, ONE), Place(n_rows, stop, stop))
    while n_waiting:
        n_waiting -= ONE
        own = waiting[n_waiting]
        first, last, place = own.first, own.last, Place(own.start, own.stop, own.top)
        needed = max(place.stop - place.start, n_rows + n_rows) + np.uint64(columns.n_classes + 2)
        if not (fits(place.top + needed, lists.words) and fits(tree.used[ROWS] + n_rows + n_rows, tree.rows)):
            return False
        if last - first > ONE:
            lower, upper = Siblings(first, (first + last) >> ONE), Siblings((first + last) >> ONE, last)
            below, above = _halve(tree, columns, lists, plan, lower, upper, place)
            n_waiting = _wait(waiting, n_waiting, nodes, plan, lower, below)
            n_waiting = _wait(waiting, n_waiting, nodes, plan, upper, above)
            continue

        node = nodes[first]
        scale = scale_of(tree.unit[0], node.whole and node.weight < len(bench.table), bench.table)
        present = tree.counts[node.counts : node.counts + node.n_counts]
        tally = tally_node(lists.words, lists.weights, bench.classes, present, scale)
        if lottery is not None and node.stop - node.start <= _FEW_ROWS:
            place = Place(place.start, place.start, place.top)
        if place.start < place.stop:
            _note_weights(tree, node, lists)
        if choice is not None:
            choose_split(columns, tree, node, place, tally, rules, choice, lists.occurs, bench.cuts)
        if lottery is not None:
            choose_at_random(columns, tree, node, place, tally, rules, plan.n_features, lottery, bench.cuts)
        if node.feature == LEAF:
            continue
        if not divide(tree, columns.ranks, columns.features[node.feature], node):
            return False
        # Without a list, siblings have nothing to share, and each waits by itself.
        step = np.uint64(node.n_children) if place.start < place.stop else ONE
        first, last = np.uint64(node.first), np.uint64(node.first + node.n_children)
        while first < last:
            n_waiting = _wait(waiting, n_waiting, nodes, plan, Siblings(first, first + step), place)
            first += step
    return True


@helper
def _plan(features: Array, mask: Bools, rules: Rules, hasty: bool, listed: Bools) -> Plan:
    n_features, grouped, ungrouped, nominal = 0, False, False, False
    for f in range(len(features)):
        n_features, nominal = n_features + mask[f], nominal | (mask[f] & (features[f].n_categories > 0))
    for f in range(len(features)):
        listed[f] = mask[f] and _is_listed(features[f], n_features, rules)
        grouped |= listed[f] & features[f].grouped
        ungrouped |= listed[f] & ~features[f].grouped
    # Where every branch weighs `min_leaf`, errors of half that win no leaf: any split would be collapsed.
    # A lighter third branch may win one, but see `may_hurry`.
    futile = 0.0 if rules.features_a_split or (nominal and not hasty) else rules.min_leaf / 2
    return Plan(np.uint64(n_features), grouped, ungrouped, futile + TOLERANCE, 2 * rules.min_leaf - TOLERANCE)


@inline
def _is_listed(feature: np.record, n_features: int, rules: Rules) -> bool:
    """A random tree lists only the columns that it would otherwise have to sort at many nodes."""
    if not rules.features_a_split:
        return True
    often_tried = _SORTING_COSTS * rules.features_a_split >= n_features
    return often_tried and not (rules.random_cuts or feature.grouped or feature.has_common)


@inline
def _wait(waiting: Array, n_waiting: Index, nodes: Array, plan: Plan, own: Siblings, place: Place) -> Index:
    """Put siblings on the stack, if any of them may split."""
    entry, may_split = waiting[n_waiting], False
    entry.first, entry.last = own
    entry.start, entry.stop, entry.top = place
    for index in range(own.first, own.last):
        may_split |= (nodes[index].wrong > plan.least_wrong) & (nodes[index].weight > plan.least_weight)
    return n_waiting + np.uint64(may_split)


@inline
def _halve(
    tree: TreeBuilder,
    columns: Columns,
    lists: Lists,
    plan: Plan,
    lower: Siblings,
    upper: Siblings,
    own: Place,
) -> tuple[Place, Place]:
    """The list of the side with more rows stays where it is. The upper side will grow first."""
    nodes, middle = tree.nodes, tree.nodes[upper.first].start
    upper_goes = nodes[upper.last - ONE].stop - middle < middle - nodes[lower.first].start
    staying, going = (lower, upper) if upper_goes else (upper, lower)
    if plan.grouped:
        weigh_groups(lists, columns, tree, going)
    if plan.ungrouped:
        mark_sides(lists, tree, staying, going)
    stayed, gone = hand_down(lists, columns.features, own)
    if upper_goes:
        return Place(own.start, stayed, own.top), Place(own.top, gone, gone)
    return Place(own.top, gone, gone), Place(own.start, stayed, gone)


@inline
def _note_weights(tree: TreeBuilder, node: np.record, lists: Lists) -> None:
    if tree.used[ROWS] > tree.nodes[0].stop:  # missing values have shared out some rows' weights
        for i in range(node.start, node.stop):
            lists.weights[tree.rows[i]] = tree.weights[i]
