"""Each waiting node has a list of its sorted columns, which it gets from its parent's.

A list has, for each feature, a header and then words. A feature drops out once the node has only its
common value. At a split only the smaller side's rows are added up, and the other side keeps the rest.
"""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Ints
from comite.core.kernels import inline
from comite.trees.builder import TreeBuilder
from comite.trees.columns import LANES, Columns
from comite.trees.words import ONE, Index, Span, owner_of, rank_of, same_rank

_STAYS, _GOES = 1, 2
_HALF = np.uint64(32)


class Lists(NamedTuple):
    """Lists start at the position `n_rows`: before it, `weights` has the rows' in the node at hand."""

    words: Array
    weights: Ints  # of grouped words
    sums: Ints  # each group; zero between uses
    sides: Array  # each row
    listed: Bools  # each feature
    occurs: Bools  # each level: whether the tree's sample has it


class Place(NamedTuple):
    """Of one list."""

    start: Index
    stop: Index
    top: Index  # the words from here on are free


class Siblings(NamedTuple):
    first: Index
    last: Index  # not included


@inline
def read_header(words: Array, at: Index) -> tuple[Index, Index]:
    """The feature whose words follow, and where they stop."""
    return words[at] >> _HALF, at + ONE + np.uint32(words[at])


@inline
def find_span(words: Array, place: Place, wanted: Index) -> Span:
    """An ungrouped feature's words. It has none if it is not in the list."""
    at = place.start
    while at < place.stop:
        f, end = read_header(words, at)
        if f == wanted:
            return Span(at + ONE, end, False)
        at = end
    return Span(at, at, False)


@inline
def _close(words: Array, at: Index, stop: Index, f: Index, feature: np.record) -> Index:
    """Write a header, and return where the next one goes: over it, if the feature drops out."""
    words[at] = np.uint64(f) << _HALF | (stop - at - ONE)
    # A constant group stays, since only its word clears its sum.
    varies = feature.grouped or feature.has_common or not same_rank(words[at + ONE], words[stop - ONE])
    return stop if (stop > at + ONE) & varies else at


@inline
def list_root(lists: Lists, columns: Columns, tree: TreeBuilder, grouped: bool) -> Index:
    """Write the root's list, note the levels that occur in it, and return where it stops."""
    words, weights, root, total = lists.words, lists.weights, tree.nodes[0], 0
    listed, occurs = lists.listed, lists.occurs
    for row in range(len(columns.y)):
        weights[row] = 0
    for i in range(root.stop):
        weights[tree.rows[i]] = tree.weights[i]
        total += tree.weights[i]
    if grouped:
        for group in range(len(lists.sums)):
            lists.sums[group] = 0
        _add_groups(lists.sums, columns, tree, root)
    at = np.uint64(len(columns.y))
    for f in range(len(listed)):
        if not listed[f]:
            continue
        feature, stop, rest = columns.features[f], at + ONE, total
        for level in range(feature.levels, feature.levels + feature.n_levels):
            occurs[level] = False
        for i in range(feature.start, feature.stop):
            word = words[stop] = columns.words[i]
            if feature.grouped:
                weight = weights[stop] = lists.sums[feature.groups + owner_of(word)]
                lists.sums[feature.groups + owner_of(word)] = 0
            else:
                weight = weights[owner_of(word)]
            stop, rest = stop + np.uint64(weight > 0), rest - weight
        for i in range(at + ONE, stop):
            occurs[feature.levels + rank_of(words[i])] = True
        if rest:
            occurs[feature.levels + feature.common] = True
        at = _close(words, at, stop, np.uint64(f), feature)
    return at


@inline
def _add_groups(sums: Ints, columns: Columns, tree: TreeBuilder, node: np.record) -> None:
    for i in range(node.start, node.stop):
        row, weight = tree.rows[i], tree.weights[i]
        cell, stop = columns.group_starts[row], columns.group_starts[row + ONE]
        while cell < stop:
            for lane in range(LANES):
                sums[columns.groups[cell + np.uint64(lane)]] += weight
            cell += np.uint64(LANES)


@inline
def weigh_groups(lists: Lists, columns: Columns, tree: TreeBuilder, going: Siblings) -> None:
    """Before `hand_down`, add up the groups of the range of nodes that goes."""
    for index in range(going.first, going.last):
        _add_groups(lists.sums, columns, tree, tree.nodes[index])


@inline
def mark_sides(lists: Lists, tree: TreeBuilder, staying: Siblings, going: Siblings) -> None:
    """Before `hand_down`, say where each row goes. One with a missing value goes both ways."""
    nodes, rows, sides = tree.nodes, tree.rows, lists.sides
    for index in range(going.first, going.last):
        for i in range(nodes[index].start, nodes[index].stop):
            sides[rows[i]] = 0
    for index in range(staying.first, staying.last):
        for i in range(nodes[index].start, nodes[index].stop):
            sides[rows[i]] = _STAYS
    for index in range(going.first, going.last):
        for i in range(nodes[index].start, nodes[index].stop):
            sides[rows[i]] |= _GOES


@inline
def hand_down(lists: Lists, features: Array, place: Place) -> tuple[Index, Index]:
    """Split a list into one that stays in its place and one that goes on top. Returns where they stop.

    These are the hottest loops. They write to both sides, and move on along those that the word is in.
    """
    words, weights, sums, sides = lists.words, lists.weights, lists.sums, lists.sides
    at, stayed, gone = place.start, place.start, place.top
    while at < place.stop:
        f, end = read_header(words, at)
        feature, stays, goes = features[f], stayed + ONE, gone + ONE
        if feature.grouped:
            first = feature.groups
            for i in range(at + ONE, end):
                word, weight = words[i], weights[i]
                part, sums[first + owner_of(word)] = sums[first + owner_of(word)], 0
                words[stays], weights[stays], words[goes], weights[goes] = word, weight - part, word, part
                stays, goes = stays + np.uint64(weight != part), goes + np.uint64(part != 0)
        else:
            for i in range(at + ONE, end):
                word = words[i]
                side = np.uint64(sides[owner_of(word)])
                words[stays], words[goes] = word, word
                stays, goes = stays + (side & ONE), goes + (side >> ONE)
        stayed, gone = _close(words, stayed, stays, f, feature), _close(words, gone, goes, f, feature)
        at = end
    return stayed, gone
