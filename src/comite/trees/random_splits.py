"""Choose a node's split as a random forest does, among a few features that are read from its rows."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Ints
from comite.core.kernels import inline
from comite.trees.builder import LEAF, TreeBuilder
from comite.trees.cells import GAP
from comite.trees.columns import Columns
from comite.trees.entropy import TOLERANCE
from comite.trees.gains import Tally
from comite.trees.lists import Place, find_span
from comite.trees.one_cut import draw_cut, gain_of_cut, note_classes
from comite.trees.ranks import Extent, extent_of
from comite.trees.reader import Reader, may_vary, new_round, read
from comite.trees.sampling import uniform
from comite.trees.splits import Rules, midpoint
from comite.trees.tabulate import tabulate
from comite.trees.trials import least_units, try_words
from comite.trees.words import ONE, ZERO, Index, rank_of


class Lottery(NamedTuple):
    """Room to draw features and try them."""

    chance: Array
    features: Array  # those that the tree may use come first
    drawn: Array
    reader: Reader
    sums: Ints
    digits: Array


@inline
def enter_features(lottery: Lottery, mask: Bools) -> None:
    """For each tree."""
    n_features = 0
    for f in range(len(mask)):
        lottery.features[n_features] = f
        n_features += mask[f]


@inline
def choose_at_random(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    place: Place,
    tally: Tally,
    rules: Rules,
    n_features: Index,
    lottery: Lottery,
    cuts: Array,
) -> None:
    """Set the node's feature and cut: the best of `features_a_split`, or of more until one gains."""
    new_round(lottery.reader, tree)
    note_classes(tree, node, tally, columns.last_rows)
    slack, n_drawn = TOLERANCE * node.weight, ZERO
    to_beat, least = slack, least_units(tally.weight, False, 0, tally.scale.unit, rules)
    while n_drawn < n_features and node.feature == LEAF:
        n_drawn, n_kept = _draw(columns, tree, node, lottery, n_drawn, rules.features_a_split, n_features)
        for k in range(n_kept):
            feature, threshold = columns.features[lottery.drawn[k]], 0.0
            levels = columns.levels[feature.levels :]
            reading = read(lottery.reader, columns, tree, node, feature, tally.present)
            span = find_span(tally.words, place, lottery.drawn[k])
            if span.start < span.stop:
                extent = Extent(rank_of(tally.words[span.start]), rank_of(tally.words[span.stop - ONE]))
            elif reading.mask >> reading.shift == 1:
                extent = Extent(ZERO, ONE)
            else:
                extent = extent_of(tree.ranks, reading)
            cut, above = extent
            if cut >= above:
                continue
            at_random = rules.random_cuts and not feature.n_categories
            if at_random:
                threshold, cut = draw_cut(levels, tree.ranks, reading, extent, lottery.chance)
            if at_random or (above == cut + ONE and above < feature.n_levels):
                gain = gain_of_cut(tree, node, reading, tally, cut, 0.0 if at_random else least)
            else:
                if span.start == span.stop:
                    span = tabulate(tree, reading, extent, tally, place.top, lottery.sums, lottery.digits)
                gain, _, cut, above = try_words(
                    columns, tree, node, feature, span, ZERO, tally, rules, to_beat, cuts
                )
            if gain > to_beat:
                if not (at_random or feature.n_categories):
                    threshold = midpoint(levels[cut], levels[above])
                node.feature, node.cut, node.threshold, to_beat = (
                    lottery.drawn[k],
                    cut,
                    threshold,
                    gain + slack,
                )
                node.takes_gaps = extent.high < feature.n_levels and levels[extent.high] == GAP
                if to_beat > tally.impurity:
                    break


@inline
def _draw(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    lottery: Lottery,
    n_drawn: Index,
    least: int,
    most: Index,
) -> tuple[Index, Index]:
    """Go on with a shuffle until `least` are drawn and one may vary. Returns how many are drawn and kept."""
    features, n_kept = lottery.features, ZERO
    while n_drawn < most and (n_drawn < np.uint64(least)) | (n_kept == ZERO):
        other = n_drawn + np.uint64(int(uniform(lottery.chance) * np.int64(most - n_drawn)))
        f = lottery.drawn[n_kept] = features[other]
        features[other], features[n_drawn], n_drawn = features[n_drawn], f, n_drawn + ONE
        n_kept += np.uint64(may_vary(lottery.reader, columns, tree, node, columns.features[f]))
    return n_drawn, n_kept
