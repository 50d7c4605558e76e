"""What splitting a node on one feature would gain.

Each function scans the known part of a sorted column, with `Tally.right` set to its class weights. It
returns the fall in entropy times the known weight. All are compiled twice, for whole weights and for
fractional ones.
"""

from typing import NamedTuple

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline
from comite.trees.columns import class_of, row_of, same_rank
from comite.trees.entropy import xlogx

TOLERANCE = 1e-6  # weights and gains that are this close are equal, so rounding decides nothing
NO_SPLIT = -1e300


class Tally(NamedTuple):
    """A node's weights, as integers or as floats, and room to scan them in."""

    weight_of: Array  # each row
    total: Array  # each class
    left: Array
    right: Array
    terms: Floats
    scores: Floats  # each cut
    lefts: Array  # the weight on its left


@inline
def impurity(counts: Array, classes: Ints, table: Floats) -> tuple[float, float]:
    """The weight of `counts`, and its entropy times that weight."""
    weight, purity = counts.dtype.type(0), 0.0
    for c in classes:
        weight += counts[c]
        if not isinstance(weight, float) or counts[c] > 0:  # a logarithm costs more than this test
            purity += xlogx(counts[c], table)
    return weight, xlogx(weight, table) - purity


@inline
def one_cut(words: Array, tally: Tally, classes: Ints, table: Floats) -> float:
    """The gain of the cut that puts all of `words` on the left."""
    weight_of, left, right = tally.weight_of, tally.left, tally.right
    _, before = impurity(right, classes, table)
    for word in words:
        left[class_of(word)] += weight_of[row_of(word)]
    for c in classes:
        right[c] -= left[c]
    return before - impurity(left, classes, table)[1] - impurity(right, classes, table)[1]


@inline
def by_category(
    words: Array, tally: Tally, classes: Ints, table: Floats, least: float
) -> tuple[float, float, int]:
    """The gain of a branch a category, two of which must weigh `least`; their `xlogx`; their number."""
    weight_of, branch, right = tally.weight_of, tally.left, tally.right
    _, gain = impurity(right, classes, table)
    spread, heavy, n_branches = 0.0, 0, 0
    for i in range(len(words)):
        branch[class_of(words[i])] += weight_of[row_of(words[i])]
        if i == len(words) - 1 or not same_rank(words[i], words[i + 1]):
            weight, after = impurity(branch, classes, table)
            gain -= after
            spread += xlogx(weight, table)
            n_branches += 1
            heavy += weight >= least - TOLERANCE
            for c in classes:
                branch[c] = 0
    return (gain if heavy >= 2 else NO_SPLIT), spread, n_branches
