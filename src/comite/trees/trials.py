"""Try one feature on one node, from its words."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import inline
from comite.trees.builder import TreeBuilder
from comite.trees.columns import Columns
from comite.trees.cuts import Demands, best_cut, with_common
from comite.trees.entropy import TOLERANCE, xlogx
from comite.trees.gains import NO_SPLIT, Tally, by_category, known_part, one_value
from comite.trees.ranks import rank_at
from comite.trees.words import ONE, ZERO, Index, Span, rank_of

if TYPE_CHECKING:
    from comite.trees.splits import Rules

# A row with no value goes down every branch. With thousands of categories, that would be quadratic.
_MOST_COPIES = 64


class Trial(NamedTuple):
    gain: float
    spread: float  # the `xlogx` of its branches, of which the unknown weight is one
    low: Index  # the ranks on either side of the cut
    high: Index


@inline
def try_words(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    feature: np.record,
    span: Span,
    top: Index,
    tally: Tally,
    rules: "Rules",
    to_beat: float,
    cuts: Array,
) -> Trial:
    """If `span` leaves out the common value, `top` is where free words start, and otherwise 0."""
    words, scale, nothing = tally.words, tally.scale, Trial(NO_SPLIT, 0.0, ZERO, ZERO)
    missing, nominal, low, high = np.uint64(feature.n_levels), feature.n_categories > 0, ZERO, ZERO
    span, known = known_part(tally, span, missing)
    if span.start == span.stop:
        return nothing
    least = _least(known.weight, nominal, columns.n_classes, scale.unit, rules)
    if nominal:
        gain, spread, n_branches = by_category(tally, span, known, least)
        if n_branches > _MOST_COPIES and known.weight < tally.weight:
            n_missing = 0
            for i in range(node.start, node.stop):
                n_missing += rank_at(columns.ranks, feature, tree.rows[i]) == missing
            gain = NO_SPLIT if n_missing * n_branches > _MOST_COPIES * int(node.stop - node.start) else gain
    else:
        if top:
            span = with_common(tally, span, np.uint64(feature.common), top)
        tolerance = TOLERANCE * tally.weight * scale.unit
        demands = Demands(least, max(to_beat, tolerance), tolerance, not rules.features_a_split)
        gain, best = best_cut(tally, span, known, cuts, demands)
        if gain == NO_SPLIT:
            return nothing
        spread = xlogx(cuts[best].left, scale) + xlogx(known.weight - cuts[best].left, scale)
        low, high = rank_of(words[cuts[best].last]), rank_of(words[cuts[best].last + ONE])
    return Trial(gain, spread + xlogx(tally.weight - known.weight, scale), low, high)


@inline
def try_one_value(feature: np.record, span: Span, tally: Tally, n_classes: int, rules: "Rules") -> Trial:
    """A grouped value against the common one, as in every one-hot column."""
    gain, spread, lighter = one_value(tally, span)
    rank, common, unit = rank_of(tally.words[span.start]), np.uint64(feature.common), tally.scale.unit
    nominal = feature.n_categories > 0
    valid = (lighter > 0) & (lighter >= _least(tally.weight, nominal, n_classes, unit, rules))
    valid &= nominal | (gain > TOLERANCE * tally.weight * unit)
    return Trial(gain if valid else NO_SPLIT, spread, min(rank, common), max(rank, common))


@inline
def _least(known: int, nominal: bool, n_classes: int, unit: float, rules: "Rules") -> float:
    """What two branches must have. C4.5 asks more of a cut in a large node."""
    least = rules.min_leaf
    if not (nominal or rules.features_a_split):
        least = max(least, min(known * unit * (0.1 / n_classes), 25.0))
    return (least - TOLERANCE) * (1 / unit)
