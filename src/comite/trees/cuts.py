"""The best cut of a numeric feature.

One pass lists the places between two values, with no branch to mispredict. They are then scored, by less
the entropy that they leave, times the weight.
"""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import inline
from comite.trees.entropy import Scale, log2, parted, xlogx
from comite.trees.gains import NO_SPLIT, Known, Tally, weight_at
from comite.trees.words import ONE, ZERO, Index, Span, class_of, rank_of, same_rank, word_of

_SHORTEST_STRIDE = np.uint64(8)
_LN_2 = 0.6931471805599453

CUT = np.dtype(
    [
        ("left", np.int64),  # the weight on that side
        ("ones", np.int64),  # of which the second of two classes has this much
        ("score", np.float64),
        ("first_term", np.float64),  # each class's part of the score
        ("second_term", np.float64),
        ("last", np.uint64),  # word on the left
    ]
)


class Demands(NamedTuple):
    least: float  # units on each side
    gain: float  # to exceed
    tolerance: float  # of cuts this close to the best, the first wins
    charged: bool  # C4.5 charges a feature for the number of its cuts


class Totals(NamedTuple):
    """Of the known part of a node with two classes."""

    weight: int
    ones: int
    impurity: float


@inline
def with_common(tally: Tally, span: Span, common: Index, top: Index) -> Span:
    """A copy at `top` of a column's known words, with those of its common value put in."""
    words, weights, classes, present = tally.words, tally.weights, tally.classes, tally.present
    below = ZERO
    for i in range(span.start, span.stop):
        classes[class_of(words[i])].left += weight_at(tally, span, i)
        below += np.uint64(rank_of(words[i]) < common)
    end = top + below
    for j in range(len(present)):
        own = classes[present[j].label]
        words[end], weights[end], own.left = word_of(common, present[j].label, ZERO), own.right - own.left, 0
        end += np.uint64(weights[end] > 0)
    for i in range(span.stop - span.start):
        at = top + i if i < below else end + i - below
        words[at], weights[at] = words[span.start + i], weight_at(tally, span, span.start + i)
    return Span(top, end + span.stop - span.start - below, True)


@inline
def best_cut(tally: Tally, span: Span, known: Known, cuts: Array, demands: Demands) -> tuple[float, Index]:
    """The best cut's gain, and its position in `cuts`."""
    if span.grouped:  # a constant, so that each loop is compiled for it
        first, stop = ZERO, _list_cuts(tally, Span(span.start, span.stop, True), known, cuts)
    else:
        first, stop = ZERO, _list_cuts(tally, Span(span.start, span.stop, False), known, cuts)
    while first < stop and cuts[first].left < demands.least:
        first += ONE
    while first < stop and known.weight - cuts[stop - ONE].left < demands.least:
        stop -= ONE
    charge = log2(np.float64(np.int64(stop - first))) if demands.charged else 0.0
    floor = demands.gain + charge - known.impurity
    if first == stop or floor >= 0:
        return NO_SPLIT, first

    if len(tally.present) == 2:
        totals = Totals(known.weight, tally.classes[tally.present[1].label].right, known.impurity)
        best, first = _score_two(cuts, first, stop, totals, floor, demands.tolerance, tally.scale)
    else:
        best = NO_SPLIT
        for k in range(first, stop):
            cuts[k].score -= parted(cuts[k].left, known.weight, tally.scale)
            best = cuts[k].score if cuts[k].score > best else best
    if best <= floor:
        return NO_SPLIT, first
    while cuts[first].score < best - demands.tolerance:
        first += ONE
    return known.impurity + best - charge, first


@inline
def _list_cuts(tally: Tally, span: Span, known: Known, cuts: Array) -> Index:
    return _list_two(tally, span, cuts) if len(tally.present) == 2 else _list_many(tally, span, known, cuts)


@inline
def _list_many(tally: Tally, span: Span, known: Known, cuts: Array) -> Index:
    """Each step updates only the term of the class that moves."""
    words, classes, scale = tally.words, tally.classes, tally.scale
    n_cuts, left, purity = ZERO, 0, known.purity
    for i in range(span.start, span.stop - ONE):
        word, weight = words[i], weight_at(tally, span, i)
        own, cut = classes[class_of(word)], cuts[n_cuts]
        moved = own.left + weight
        term = xlogx(moved, scale) + xlogx(own.right - moved, scale)
        left, purity, own.left, own.term = left + weight, purity + (term - own.term), moved, term
        cut.left, cut.score, cut.last = left, purity, i
        n_cuts += np.uint64(not same_rank(word, words[i + ONE]))
    return n_cuts


@inline
def _list_two(tally: Tally, span: Span, cuts: Array) -> Index:
    words, second = tally.words, tally.present[1].label
    n_cuts, left, ones = ZERO, 0, 0
    for i in range(span.start, span.stop - ONE):
        word, weight, cut = words[i], weight_at(tally, span, i), cuts[n_cuts]
        left, ones = left + weight, ones + (weight & -int(np.int64(class_of(word) == second)))
        cut.left, cut.ones, cut.last = left, ones, i
        n_cuts += np.uint64(not same_rank(word, words[i + ONE]))
    return n_cuts


@inline
def _score_two(
    cuts: Array, first: Index, stop: Index, totals: Totals, floor: float, slack: float, scale: Scale
) -> tuple[float, Index]:
    """The best score, if it is above `floor`, and a position before which none is within `slack` of it.

    A score is convex in the two classes' weights on the left. Between two cuts it is thus at most that of
    a corner of the box that they span, and most stretches need no closer look.
    """
    stride, last = max(_SHORTEST_STRIDE, np.uint64(np.sqrt(np.int64(stop - first)) / 2)), stop - ONE
    if stop - first <= np.uint64(4) * stride:
        return _score_each(cuts, first, stop, totals, floor, slack, scale), first
    best, opened = floor, last
    for k in range(first, last + stride, stride):
        cut = cuts[min(np.uint64(k), last)]
        cut.first_term = parted(cut.left - cut.ones, totals.weight - totals.ones, scale)
        cut.second_term = parted(cut.ones, totals.ones, scale)
        cut.score = cut.first_term + cut.second_term - parted(cut.left, totals.weight, scale)
        best = cut.score if cut.score > best else best
    for k in range(first, last, stride):
        end = min(k + stride, last)
        low, high = cuts[k], cuts[end]
        more = high.ones - low.ones
        one = low.first_term + high.second_term - parted(low.left + more, totals.weight, scale)
        other = high.first_term + low.second_term - parted(high.left - more, totals.weight, scale)
        if max(max(low.score, high.score), max(one, other)) >= best - 2 * slack:
            best, opened = (
                _score_each(cuts, k + ONE, end, totals, best, slack, scale),
                min(opened, np.uint64(k)),
            )
        elif opened < k:
            for between in range(k + ONE, end):
                cuts[between].score = NO_SPLIT
    return best, opened


@inline
def _score_each(
    cuts: Array, first: Index, stop: Index, totals: Totals, best: float, slack: float, scale: Scale
) -> float:
    """A gain is at most the chi-squared statistic, in nats, which spares most cuts their logarithms."""
    weight, ones = float(totals.weight), float(totals.ones)
    factor = ones * float(totals.weight - totals.ones) / weight * (_LN_2 / scale.unit)
    for k in range(first, stop):
        left, second, score = cuts[k].left, cuts[k].ones, NO_SPLIT
        excess, sides = second * weight - left * ones, float(left) * float(totals.weight - left)
        if scale.whole or excess * excess >= (totals.impurity + best - 2 * slack) * factor * sides:
            terms = parted(left - second, totals.weight - totals.ones, scale)
            score = terms + parted(second, totals.ones, scale) - parted(left, totals.weight, scale)
        cuts[k].score, best = score, score if score > best else best
    return best
