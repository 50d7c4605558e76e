"""The best cut of a numeric feature. Training spends most of its time in the two loops here.

They have no branch to mispredict. Their indices are unsigned, so Numba adds no test for negative ones.
"""

from typing import Any

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline
from comite.trees.columns import class_of, row_of, same_rank
from comite.trees.entropy import xlogx
from comite.trees.gains import NO_SPLIT, TOLERANCE, Tally, impurity

_ONE = np.uint64(1)
_BARRED = np.array([0.0, NO_SPLIT])  # added to the score of a cut, by whether it parts equal values


@inline
def best_cut(
    words: Array, tally: Tally, classes: Ints, table: Floats, least: float, terms: Floats, scores: Floats
) -> tuple[float, float, int]:
    """The best gain among the cuts that leave `least` on each side, its score, and the number of such cuts.

    `scores[i]` becomes the score of a cut after word `i`, which differs from its gain by a constant.
    """
    weight_of, _, left, right = tally
    total, before = impurity(right, classes, table)
    first, moved = np.uint64(0), left.dtype.type(0)
    stop = np.uint64(len(words) - 1)
    while first < stop and moved + weight_of[row_of(words[first])] < least - TOLERANCE:
        moved += weight_of[row_of(words[first])]
        left[class_of(words[first])] += weight_of[row_of(words[first])]
        scores[first] = NO_SPLIT
        first += _ONE
    behind = left.dtype.type(weight_of[row_of(words[stop])])
    while first < stop and behind < least - TOLERANCE:
        stop -= _ONE
        behind += weight_of[row_of(words[stop])]

    best, ties = NO_SPLIT, np.uint64(0)
    if len(classes) == 2 and not isinstance(total, float):  # every count fits in a register
        second = np.uint64(classes[1])
        ones, all_ones = left[second], right[second]
        for i in range(first, stop):
            weight = weight_of[row_of(words[i])]
            moved += weight
            ones += weight if class_of(words[i]) == second else 0
            score = _purity(moved, ones, table) + _purity(total - moved, all_ones - ones, table)
            best, ties = _note(score, i, words, scores, best, ties)
    else:  # only the term of the class that moves is updated, however many classes there are
        inside = 0.0
        for c in classes:
            right[c] -= left[c]
            terms[c] = xlogx(left[c], table) + xlogx(right[c], table)
            inside += terms[c]
        for i in range(first, stop):
            label, weight = class_of(words[i]), weight_of[row_of(words[i])]
            on_left, on_right = left[label] + weight, right[label] - weight
            left[label], right[label] = on_left, on_right
            term = xlogx(on_left, table) + xlogx(on_right, table)
            inside += term - terms[label]
            terms[label] = term
            moved += weight
            score = inside - (xlogx(moved, table) + xlogx(total - moved, table))
            best, ties = _note(score, i, words, scores, best, ties)
    return before + best, best, int(np.int64(stop) - np.int64(first + ties))


@inline
def _purity(weight: float, ones: float, table: Floats) -> float:
    return xlogx(ones, table) + xlogx(weight - ones, table) - xlogx(weight, table)


@inline
def _note(score: float, i: Any, words: Array, scores: Floats, best: float, ties: Any) -> tuple[float, Any]:
    tied = np.uint64(same_rank(words[i], words[i + _ONE]))
    scores[i] = score = score + _BARRED[tied]
    return score if score > best else best, ties + tied
