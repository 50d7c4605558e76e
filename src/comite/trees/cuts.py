"""The best cut of a numeric feature. Training spends most of its time here.

A scan scores the cut after each word from `first` to `stop`, by less the entropy that it leaves, times the
weight. It returns the best score, and how many of those places lie between equal values. Indices are
unsigned, so that Numba adds no test for negative ones.
"""

from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline
from comite.trees.columns import class_of, rank_of, row_of, same_rank
from comite.trees.entropy import log2, xlogx
from comite.trees.gains import NO_SPLIT, TOLERANCE, Tally, impurity

_ONE = np.uint64(1)
_BARRED = np.array([0.0, NO_SPLIT])  # added to a score, by whether its cut would part equal values


class Demands(NamedTuple):
    least: float  # weight on each side
    tolerance: float  # of cuts this close to the best, the first wins
    charged: bool  # C4.5 charges a feature for the number of its cuts


class Scan(NamedTuple):
    words: Array
    first: Any
    stop: Any
    moved: Any  # the weight before `first`
    total: Any
    table: Floats


@inline
def best_cut(
    words: Array, tally: Tally, classes: Ints, table: Floats, demands: Demands
) -> tuple[float, Any, Any]:
    """The best cut's gain, the last word on its left, and the weight on its left."""
    weight_of, left = tally.weight_of, tally.left
    total, before = impurity(tally.right, classes, table)
    first, stop, moved = np.uint64(0), np.uint64(len(words) - 1), left.dtype.type(0)
    while first < stop and moved + weight_of[row_of(words[first])] < demands.least - TOLERANCE:
        moved += weight_of[row_of(words[first])]
        left[class_of(words[first])] += weight_of[row_of(words[first])]
        first += _ONE
    behind = left.dtype.type(weight_of[row_of(words[stop])])
    while first < stop and behind < demands.least - TOLERANCE:
        stop -= _ONE
        behind += weight_of[row_of(words[stop])]

    scan = Scan(words, first, stop, moved, total, table)
    n_values = rank_of(words[stop]) - rank_of(words[first]) + _ONE  # at most
    if len(classes) > 2 and n_values * np.uint64(len(classes) + 12) < stop - first:
        best, ties = _scan_few_values(scan, tally, classes)
    elif len(classes) == 2 and not isinstance(total, float):
        best, ties = _scan_two_classes(scan, tally, np.uint64(classes[1]))
    else:
        best, ties = _scan(scan, tally, classes)
    gain = before + best - (log2(np.float64(max(stop - first - ties, _ONE))) if demands.charged else 0.0)
    if gain <= demands.tolerance:
        return NO_SPLIT, first, moved
    while tally.scores[first] < best - demands.tolerance:
        first += _ONE
    return gain, first, tally.lefts[first]


@inline
def _scan(scan: Scan, tally: Tally, classes: Ints) -> tuple[float, Any]:
    """Each step updates only the term of the class that moves, and has no branch to mispredict."""
    words, first, stop, moved, total, table = scan
    left, right, terms = tally.left, tally.right, tally.terms
    best, ties, inside = NO_SPLIT, np.uint64(0), 0.0
    for c in classes:
        right[c] -= left[c]
        terms[c] = xlogx(left[c], table) + xlogx(right[c], table)
        inside += terms[c]
    for i in range(first, stop):
        label, weight, tied = class_of(words[i]), tally.weight_of[row_of(words[i])], _tied(words, i)
        on_left, on_right = left[label] + weight, right[label] - weight
        left[label], right[label] = on_left, on_right
        term = xlogx(on_left, table) + xlogx(on_right, table)
        inside += term - terms[label]
        terms[label] = term
        moved += weight
        score = inside - (xlogx(moved, table) + xlogx(total - moved, table) - _BARRED[tied])
        tally.scores[i], tally.lefts[i] = score, moved
        best, ties = score if score > best else best, ties + tied
    return best, ties


@inline
def _scan_two_classes(scan: Scan, tally: Tally, second: np.uint64) -> tuple[float, Any]:
    """Every count fits in a register. `ones` is the weight of the second class on the left."""
    words, first, stop, moved, total, table = scan
    best, ties, ones, all_ones = NO_SPLIT, np.uint64(0), tally.left[second], tally.right[second]
    for i in range(first, stop):
        weight, tied = tally.weight_of[row_of(words[i])], _tied(words, i)
        moved += weight
        ones += weight if class_of(words[i]) == second else 0
        score = _purity(moved, ones, table) + _purity(total - moved, all_ones - ones, table) + _BARRED[tied]
        tally.scores[i], tally.lefts[i] = score, moved
        best, ties = score if score > best else best, ties + tied
    return best, ties


@inline
def _scan_few_values(scan: Scan, tally: Tally, classes: Ints) -> tuple[float, Any]:
    """Where runs of equal values are long, it pays to score only their ends, class by class."""
    words, first, stop, _, total, table = scan
    left, best, ties = tally.left, NO_SPLIT, stop - first
    for i in range(first, stop):
        left[class_of(words[i])] += tally.weight_of[row_of(words[i])]
        tally.scores[i] = NO_SPLIT
        if not same_rank(words[i], words[i + _ONE]):
            moved, score = left.dtype.type(0), 0.0
            for c in classes:
                moved += left[c]
                score += xlogx(left[c], table) + xlogx(tally.right[c] - left[c], table)
            score -= xlogx(moved, table) + xlogx(total - moved, table)
            tally.scores[i], tally.lefts[i] = score, moved
            best, ties = max(best, score), ties - _ONE
    return best, ties


@inline
def _purity(weight: float, ones: float, table: Floats) -> float:
    return xlogx(ones, table) + xlogx(weight - ones, table) - xlogx(weight, table)


@inline
def _tied(words: Array, i: Any) -> np.uint64:
    return np.uint64(same_rank(words[i], words[i + _ONE]))
