"""Choose a node's split as a random forest does, among a few features that are read from its rows."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Ints
from comite.core.kernels import inline
from comite.trees.builder import LEAF, TreeBuilder
from comite.trees.cells import GAP
from comite.trees.columns import Columns
from comite.trees.entropy import TOLERANCE
from comite.trees.gains import NO_SPLIT, Tally
from comite.trees.lists import Place, find_span
from comite.trees.one_cut import draw_cut, gain_of_cut, note_classes
from comite.trees.ranks import Extent, extent_of
from comite.trees.reader import Reader, may_vary, new_round, read
from comite.trees.sampling import uniform
from comite.trees.splits import Rules, midpoint
from comite.trees.tabulate import tabulate
from comite.trees.trials import try_words
from comite.trees.words import ONE, ZERO, Index, rank_of


class Lottery(NamedTuple):
    """Room to draw features and try them."""

    chance: Array
    features: Array  # those that the tree may use come first
    drawn: Array
    reader: Reader
    sums: Ints
    digits: Array


class Split(NamedTuple):
    gain: float
    low: Index  # the ranks on either side of the cut
    high: Index
    top: Index  # the node's highest rank
    threshold: float  # of a random cut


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
    slack = to_beat = TOLERANCE * node.weight
    n_drawn, listed = ZERO, bool(place.start < place.stop)
    while n_drawn < n_features and node.feature == LEAF:
        n_drawn, n_kept = _draw(
            columns, tree, node, lottery, listed, n_drawn, rules.features_a_split, n_features
        )
        for k in range(n_kept):
            f = np.uint64(lottery.drawn[k])
            found = _try(columns, tree, node, f, place, tally, rules, to_beat, lottery, cuts)
            if found.gain > to_beat:
                _adopt(node, f, found, columns, rules)
                to_beat = found.gain + slack
                if to_beat > tally.impurity:  # none could gain more
                    break


@inline
def _try(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    f: Index,
    place: Place,
    tally: Tally,
    rules: Rules,
    to_beat: float,
    lottery: Lottery,
    cuts: Array,
) -> Split:
    feature, span = columns.features[f], find_span(tally.words, place, f)
    if span.start < span.stop:
        top = rank_of(tally.words[span.stop - ONE])
    else:
        reading = read(lottery.reader, columns, tree, node, feature, tally.present)
        one_bit = reading.mask >> reading.shift == 1  # which is known to vary
        extent = Extent(ZERO, ONE) if one_bit else extent_of(tree.ranks, reading)
        (low, top), threshold = extent, 0.0
        if low >= top:
            return Split(NO_SPLIT, low, top, top, threshold)
        at_random = rules.random_cuts and not feature.n_categories
        if at_random:
            threshold, low = draw_cut(
                columns.levels[feature.levels :], tree.ranks, reading, extent, lottery.chance
            )
        if at_random or (top == low + ONE and top < feature.n_levels):
            least = 0.0 if at_random else (rules.min_leaf - TOLERANCE) / tally.scale.unit
            return Split(gain_of_cut(tree, node, reading, tally, low, least), low, top, top, threshold)
        span = tabulate(tree, reading, extent, tally, place.top, lottery.sums, lottery.digits)
    trial = try_words(columns, tree, node, feature, span, ZERO, tally, rules, to_beat, cuts)
    return Split(trial.gain, trial.low, trial.high, top, 0.0)


@inline
def _adopt(node: np.record, f: Index, split: Split, columns: Columns, rules: Rules) -> None:
    feature, levels = columns.features[f], columns.levels
    node.feature, node.cut, node.threshold = f, split.low, split.threshold
    if not (rules.random_cuts or feature.n_categories):
        node.threshold = midpoint(levels[feature.levels + split.low], levels[feature.levels + split.high])
    node.takes_gaps = split.top < feature.n_levels and levels[feature.levels + split.top] == GAP


@inline
def _draw(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    lottery: Lottery,
    listed: bool,
    n_drawn: Index,
    least: int,
    most: Index,
) -> tuple[Index, Index]:
    """Go on with a shuffle until `least` are drawn and one may vary. Returns how many are drawn and kept.

    If the node has a list, it is `listed`, and its ungrouped features are kept unread.
    """
    features, n_kept = lottery.features, ZERO
    while n_drawn < most and (n_drawn < np.uint64(least)) | (n_kept == ZERO):
        other = n_drawn + np.uint64(int(uniform(lottery.chance) * np.int64(most - n_drawn)))
        f = lottery.drawn[n_kept] = features[other]
        features[other], features[n_drawn], n_drawn = features[n_drawn], f, n_drawn + ONE
        feature = columns.features[f]
        n_kept += np.uint64(
            (listed and not feature.grouped) or may_vary(lottery.reader, columns, tree, node, feature)
        )
    return n_drawn, n_kept
