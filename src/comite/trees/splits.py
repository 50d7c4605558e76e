"""Choose a node's split, by C4.5's rules or by a random forest's."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools
from comite.core.kernels import inline
from comite.trees.builder import LEAF, TreeBuilder
from comite.trees.columns import Columns
from comite.trees.entropy import TOLERANCE
from comite.trees.gains import NO_SPLIT, Tally
from comite.trees.lists import Place, read_header
from comite.trees.sampling import uniform
from comite.trees.trials import Scratch, try_feature
from comite.trees.words import ONE, ZERO, Index, Span, last_up_to

_PLACE_BITS = np.uint64(36)

CANDIDATE = np.dtype(
    [
        ("gain", np.float64),  # for each unit of the node's weight
        ("ratio", np.float64),
        ("threshold", np.float64),
        ("feature", np.uint64),
        ("low", np.uint64),
        ("high", np.uint64),
    ]
)


class Rules(NamedTuple):
    """How a tree grows. With `features_a_split` it is a random tree, else C4.5."""

    min_leaf: float = 2.0
    confidence: float = 0.25  # 0 for no pruning
    features_a_split: int = 0
    random_cuts: bool = False


class Choice(NamedTuple):
    """The features that a tree may use, and room to choose among them."""

    features: Array  # those that it may use come first
    listed: Bools  # each feature; the others are looked up when a random tree draws them
    in_mean: Bools  # whether a feature counts in the mean gain
    places: Array  # each feature's header in the last list that had it, plus that list's stamp
    occurs: Bools  # each level: whether the tree's sample has it
    candidates: Array


@inline
def choose_split(
    columns: Columns,
    tree: TreeBuilder,
    index: Index,
    place: Place,
    tally: Tally,
    rules: Rules,
    n_features: int,
    choice: Choice,
    scratch: Scratch,
) -> None:
    """Set the node's feature and cut, if any gains."""
    node, (start, stop, top) = tree.nodes[index], place
    words, features, random = tally.words, choice.features, rules.features_a_split > 0
    stamp = (index + ONE) << _PLACE_BITS
    if random:
        _note_places(words, start, stop, choice.places, stamp)
    at, n_drawn, n_found, to_beat, per_weight = start, 0, 0, 0.0, 1 / node.weight
    while n_drawn < n_features if random else at < stop:
        if random:
            if n_drawn >= rules.features_a_split and n_found:  # past its share, only until one gains
                break
            other = np.uint64(n_drawn + int(uniform(scratch.chance) * (n_features - n_drawn)))
            f = np.uint64(features[other])
            features[other], features[np.uint64(n_drawn)] = features[np.uint64(n_drawn)], f
            n_drawn, at, span = n_drawn + 1, choice.places[f] ^ stamp, Span(ZERO, ZERO, False)
            if at < stop:
                span = Span(at + ONE, read_header(words, at)[1], columns.features[f].grouped)
            elif choice.listed[f]:  # so it is constant here
                continue
        else:
            f, end = read_header(words, at)
            span, at = Span(at + ONE, end, columns.features[f].grouped), end
        trial = try_feature(
            columns, tree, node, columns.features[f], span, top, tally, rules, to_beat, scratch
        )
        found, information = choice.candidates[np.uint64(n_found)], tally.weight_term - trial.spread
        found.feature, found.low, found.high, found.threshold = f, trial.low, trial.high, trial.threshold
        found.gain = trial.gain * per_weight
        if not random:
            found.ratio = trial.gain / information if information > TOLERANCE else 0.0
            n_found += trial.gain > NO_SPLIT
        elif trial.gain > to_beat + (0.0 if n_found else TOLERANCE * node.weight):
            n_found, to_beat = n_found + 1, trial.gain + TOLERANCE * node.weight
    best = n_found - 1 if random else _best_ratio(choice, n_found)
    if best >= 0:
        _adopt(node, choice.candidates[best], columns, rules, choice.occurs)


@inline
def _note_places(words: Array, at: Index, stop: Index, places: Array, stamp: Index) -> None:
    while at < stop:
        f, end = read_header(words, at)
        places[f], at = at | stamp, end


@inline
def _best_ratio(choice: Choice, n_found: int) -> int:
    """The best gain ratio among the features whose gain is about the mean or more; the first on a tie."""
    found, total, count = choice.candidates, 0.0, 0
    for i in range(n_found):
        if choice.in_mean[found[i].feature]:
            total, count = total + found[i].gain, count + 1
    best, best_ratio, enough = LEAF, 0.0, total / count - 1e-3
    for i in range(n_found if count else 0):
        if (found[i].gain >= enough) & (found[i].ratio > best_ratio + TOLERANCE):
            best, best_ratio = i, found[i].ratio
    return best


@inline
def _adopt(node: np.record, found: np.record, columns: Columns, rules: Rules, occurs: Bools) -> None:
    feature, levels = columns.features[found.feature], columns.levels
    node.feature, node.cut, node.threshold = found.feature, found.low, found.threshold
    if feature.n_categories or rules.random_cuts:
        return
    low, high = feature.levels + found.low, feature.levels + found.high
    # A hair above the middle, so that a value exactly there falls on the same side in any units.
    middle = levels[low] * (0.5 - TOLERANCE) + levels[high] * (0.5 + TOLERANCE)
    node.threshold = middle if levels[low] <= middle < levels[high] else levels[low]
    if not rules.features_a_split:  # C4.5's thresholds are values that occur in the tree's training rows
        level = last_up_to(node.threshold, levels, low, high)
        while not occurs[level]:
            level -= ONE
        node.cut, node.threshold = level - feature.levels, levels[level]
