"""What splitting a node on one feature would gain: the fall in entropy, times the known weight."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Ints
from comite.core.kernels import inline
from comite.trees.entropy import Scale, xlogx
from comite.trees.words import ONE, Index, Span, class_of, owner_of, pick, rank_of, same_pair, same_rank

NO_SPLIT = -1e300

CLASS_TALLY = np.dtype(
    [
        ("total", np.int64),  # in the node
        ("total_term", np.float64),  # its `xlogx`
        ("left", np.int64),
        ("right", np.int64),
        ("term", np.float64),
        ("place", np.uint64),  # among those that are present
    ]
)


class Tally(NamedTuple):
    """The node at hand. Weights are in units."""

    words: Array
    weights: Ints
    classes: Array  # each class's tally
    present: Array  # the node's counts
    weight: int
    weight_term: float  # its `xlogx`
    impurity: float  # its entropy times its weight
    scale: Scale


class Known(NamedTuple):
    """The part of a node that has a value."""

    weight: int
    impurity: float
    purity: float  # the sum of its classes' `xlogx`


@inline
def weight_at(tally: Tally, span: Span, i: Index | int) -> int:
    return tally.weights[i if span.grouped else owner_of(tally.words[i])]


@inline
def tally_node(words: Array, weights: Ints, classes: Array, present: Array, scale: Scale) -> Tally:
    weight, purity = 0, 0.0
    for i in range(len(present)):
        own = classes[present[i].label]
        own.total, own.total_term, own.place = present[i].units, xlogx(present[i].units, scale), i
        weight, purity = weight + own.total, purity + own.total_term
    term = xlogx(weight, scale)
    return Tally(words, weights, classes, present, weight, term, term - purity, scale)


@inline
def known_part(tally: Tally, span: Span, missing: Index) -> tuple[Span, Known]:
    """Cut off the words with no value, and put the rest of the node on the right side."""
    words, classes, present, stop, weight = tally.words, tally.classes, tally.present, span.stop, tally.weight
    purity = tally.weight_term - tally.impurity
    for i in range(len(present)):
        own = classes[present[i].label]
        own.left, own.right, own.term = 0, own.total, own.total_term
    if rank_of(words[stop - ONE]) != missing:
        return span, Known(weight, tally.impurity, purity)
    while stop > span.start and rank_of(words[stop - ONE]) == missing:
        stop -= ONE
        own = classes[class_of(words[stop])]
        own.right, weight = own.right - weight_at(tally, span, stop), weight - weight_at(tally, span, stop)
        if span.grouped or stop == span.start or not same_pair(words[stop - ONE], words[stop]):
            purity += _renew_term(own, tally.scale)
    return Span(span.start, stop, span.grouped), Known(weight, xlogx(weight, tally.scale) - purity, purity)


@inline
def _renew_term(own: np.record, scale: Scale) -> float:
    """Of a class that has lost weight on the right. Returns the change."""
    before, own.term = own.term, xlogx(own.right, scale)
    return own.term - before


@inline
def one_value(tally: Tally, span: Span) -> tuple[float, float, int]:
    """Part one grouped value from the common one: the gain, the sides' `xlogx`, and the lighter side."""
    moved, change, scale = 0, 0.0, tally.scale
    for i in range(span.start, span.stop):
        own, weight = tally.classes[class_of(tally.words[i])], tally.weights[i]
        change += xlogx(weight, scale) + xlogx(own.total - weight, scale) - own.total_term
        moved += weight
    spread = xlogx(moved, scale) + xlogx(tally.weight - moved, scale)
    return tally.weight_term - spread + change, spread, min(moved, tally.weight - moved)


@inline
def by_category(tally: Tally, span: Span, known: Known, least: float) -> tuple[float, float, int]:
    """The gain of a branch a category, two of which must weigh `least`; their `xlogx`; their number."""
    words, classes, scale = tally.words, tally.classes, tally.scale
    purity, spread, branch, rest, heavy, n_branches = 0.0, 0.0, 0, known.weight, 0, 0
    for i in range(span.start, span.stop):
        weight = tally.weights[i]
        classes[class_of(words[i])].right -= weight
        purity, branch, rest = purity + xlogx(weight, scale), branch + weight, rest - weight
        if (i + ONE == span.stop) | ~same_rank(words[i], words[i + ONE]):
            spread, heavy, n_branches = (
                spread + xlogx(branch, scale),
                heavy + (branch >= least),
                n_branches + 1,
            )
            branch = 0
    if rest:  # the common category
        spread, heavy, n_branches = spread + xlogx(rest, scale), heavy + (rest >= least), n_branches + 1
        n_words, n_classes, purity = (
            span.stop - span.start,
            np.uint64(len(tally.present)),
            purity + known.purity,
        )
        for j in range(min(n_words, n_classes)):  # only the classes that have words have changed
            label = pick(n_words < n_classes, class_of(words[span.start + j]), tally.present[j].label)
            purity += _renew_term(classes[label], scale)
    return (known.impurity - spread + purity if heavy >= 2 else NO_SPLIT), spread, n_branches
