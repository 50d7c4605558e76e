"""Try one feature on one node, in the way that suits its column."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import inline
from comite.trees.builder import TreeBuilder
from comite.trees.columns import Columns
from comite.trees.cuts import Demands, best_cut, with_common
from comite.trees.entropy import TOLERANCE, xlogx
from comite.trees.gains import NO_SPLIT, Tally, by_category, known_part, one_cut, one_value
from comite.trees.ranks import Extent, look_up, rank_at, sort_words
from comite.trees.sampling import uniform
from comite.trees.words import ONE, ZERO, Index, Span, last_up_to, rank_of, same_rank, word_of

if TYPE_CHECKING:
    from comite.trees.splits import Rules

# A row with no value goes down every branch. With thousands of categories, that would be quadratic.
_MOST_COPIES = 64


class Trial(NamedTuple):
    gain: float
    spread: float  # the `xlogx` of its branches, of which the unknown weight is one
    low: Index  # the ranks on either side of the cut
    high: Index
    threshold: float  # of a random cut


class Scratch(NamedTuple):
    cuts: Array
    digits: Array
    chance: Array


@inline
def try_feature(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    feature: np.record,
    span: Span,
    top: Index,
    tally: Tally,
    rules: "Rules",
    to_beat: float,
    scratch: Scratch,
) -> Trial:
    """An empty `span` stands for a column that is not listed. The words from `top` on are free."""
    words, nothing = tally.words, Trial(NO_SPLIT, 0.0, ZERO, ZERO, 0.0)
    missing, nominal = np.uint64(feature.n_levels), feature.n_categories > 0
    listed = span.stop > span.start
    if listed and same_rank(words[span.start], words[span.stop - ONE]):
        if not feature.has_common:
            return nothing
        if span.grouped and rank_of(words[span.start]) != missing:
            least = _least(tally.weight, nominal, columns.n_classes, tally.scale.unit, rules)
            return _try_two_values(columns.levels, feature, span, tally, rules, least, scratch.chance)

    if not nominal and (rules.random_cuts or not listed):
        size = node.stop - node.start
        extent = look_up(columns.ranks, feature, tree.rows, node.start, size, tree.blank, tree.ranks)
        if extent.n_missing == size or (extent.low == extent.high and not extent.n_missing):
            return nothing
        if rules.random_cuts:
            return _try_random_cut(columns.levels, tree, node, feature, extent, tally, scratch.chance)
        for i in range(size):
            row = tree.rows[node.start + i]
            words[top + i] = word_of(tree.ranks[i], tree.y[row], row)
        start = sort_words(
            words, top, size, extent.low, missing if extent.n_missing else extent.high, scratch.digits
        )
        span = Span(start, start + size, False)

    span, known = known_part(tally, span, missing)
    if span.start == span.stop:
        return nothing
    scale = tally.scale
    least = _least(known.weight, nominal, columns.n_classes, scale.unit, rules)
    low, high = ZERO, ZERO
    if nominal:
        gain, spread, n_branches = by_category(tally, span, known, least)
        if n_branches > _MOST_COPIES and known.weight < tally.weight:
            n_missing = 0
            for i in range(node.start, node.stop):
                n_missing += rank_at(columns.ranks, feature, tree.rows[i]) == missing
            gain = NO_SPLIT if n_missing * n_branches > _MOST_COPIES * int(node.stop - node.start) else gain
    else:
        if listed and feature.has_common:
            span = with_common(tally, span, np.uint64(feature.common), top)
        tolerance = TOLERANCE * tally.weight * scale.unit
        demands = Demands(least, max(to_beat, tolerance), tolerance, not rules.features_a_split)
        gain, best = best_cut(tally, span, known, scratch.cuts, demands)
        if gain == NO_SPLIT:
            return nothing
        cut = scratch.cuts[best]
        spread = xlogx(cut.left, scale) + xlogx(known.weight - cut.left, scale)
        low, high = rank_of(words[cut.last]), rank_of(words[cut.last + ONE])
    return Trial(gain, spread + xlogx(tally.weight - known.weight, scale), low, high, 0.0)


@inline
def _least(known: int, nominal: bool, n_classes: int, unit: float, rules: "Rules") -> float:
    """The units that two branches must have. C4.5 asks more of a cut in a large node."""
    least = rules.min_leaf
    if not (nominal or rules.features_a_split):
        least = max(least, min(known * unit * (0.1 / n_classes), 25.0))
    return (least - TOLERANCE) * (1 / unit)


@inline
def _try_two_values(
    levels: Floats, feature: np.record, span: Span, tally: Tally, rules: "Rules", least: float, chance: Array
) -> Trial:
    """As in every one-hot column."""
    gain, spread, lighter = one_value(tally, span)
    rank, common, threshold = rank_of(tally.words[span.start]), np.uint64(feature.common), 0.0
    low, high = min(rank, common), max(rank, common)
    valid = (lighter > 0) & (lighter >= least)
    if not feature.n_categories:
        if not rules.random_cuts:
            valid &= gain > TOLERANCE * tally.weight * tally.scale.unit
        elif lighter:
            threshold, valid = _draw_cut(levels[feature.levels + low], levels[feature.levels + high], chance)
    return Trial(gain if valid else NO_SPLIT, spread, low, high, threshold)


@inline
def _try_random_cut(
    levels: Floats,
    tree: TreeBuilder,
    node: np.record,
    feature: np.record,
    extent: Extent,
    tally: Tally,
    chance: Array,
) -> Trial:
    low, high = feature.levels + extent.low, feature.levels + extent.high
    threshold, valid = _draw_cut(levels[low], levels[high], chance)
    if not valid:
        return Trial(NO_SPLIT, 0.0, ZERO, ZERO, 0.0)
    cut = last_up_to(threshold, levels, low, high) - feature.levels
    missing = np.uint64(feature.n_levels if extent.n_missing else 0)
    return Trial(one_cut(tally, tree.ranks, tree.weights, node.start, cut, missing), 0.0, cut, cut, threshold)


@inline
def _draw_cut(low: float, high: float, chance: Array) -> tuple[float, bool]:
    """A threshold, and whether it parts `low` from `high`."""
    share = uniform(chance)
    threshold = low * (1 - share) + high * share
    return threshold, low <= threshold < high
