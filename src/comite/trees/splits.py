"""Choose a node's split by C4.5's rules, among all the features in its list."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools
from comite.core.kernels import inline
from comite.trees.builder import LEAF, TreeBuilder
from comite.trees.cells import LARGEST
from comite.trees.columns import Columns
from comite.trees.entropy import TOLERANCE
from comite.trees.gains import NO_SPLIT, Tally
from comite.trees.lists import Place, read_header
from comite.trees.trials import try_one_value, try_words
from comite.trees.words import ONE, ZERO, Span, last_up_to, rank_of, same_rank

CANDIDATE = np.dtype(
    [
        ("gain", np.float64),  # for each unit of the node's weight
        ("ratio", np.float64),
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
    """Room to choose."""

    in_mean: Bools  # whether a feature counts in the mean gain
    candidates: Array


@inline
def note_mean(choice: Choice, features: Array, mask: Bools, weight: float) -> None:
    """For each tree. Many categories make a gain look better than it is."""
    many, all_have_many = max(0.3 * weight - TOLERANCE, 1.0), True
    for f in range(len(features)):
        all_have_many &= (features[f].n_categories >= many) | ~mask[f]
    for f in range(len(features)):
        choice.in_mean[f] = all_have_many | (features[f].n_categories < many)


@inline
def choose_split(
    columns: Columns,
    tree: TreeBuilder,
    node: np.record,
    place: Place,
    tally: Tally,
    rules: Rules,
    choice: Choice,
    occurs: Bools,
    cuts: Array,
) -> None:
    """Set the node's feature and cut, if any gains."""
    words, at, n_found, per_weight = tally.words, place.start, 0, 1 / node.weight
    while at < place.stop:
        f, end = read_header(words, at)
        feature = columns.features[f]
        span, at = Span(at + ONE, end, feature.grouped), end
        one_value = same_rank(words[span.start], words[end - ONE])
        if one_value and (not feature.has_common or rank_of(words[span.start]) == feature.n_levels):
            continue
        if one_value and span.grouped:
            trial = try_one_value(feature, span, tally, columns.n_classes, rules)
        else:
            top = place.top if feature.has_common else ZERO
            trial = try_words(columns, tree, node, feature, span, top, tally, rules, 0.0, cuts)
        found, information = choice.candidates[np.uint64(n_found)], tally.weight_term - trial.spread
        found.feature, found.low, found.high, found.gain = f, trial.low, trial.high, trial.gain * per_weight
        found.ratio = trial.gain / information if information > TOLERANCE else 0.0
        n_found += trial.gain > NO_SPLIT
    best = _best_ratio(choice, n_found)
    if best >= 0:
        _adopt(node, choice.candidates[best], columns, occurs)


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
def _adopt(node: np.record, found: np.record, columns: Columns, occurs: Bools) -> None:
    """C4.5's thresholds are values that occur in the tree's training rows."""
    feature, levels = columns.features[found.feature], columns.levels
    node.feature, node.cut, node.threshold = found.feature, 0, 0.0
    if not feature.n_categories:
        low, high = feature.levels + found.low, feature.levels + found.high
        level = last_up_to(midpoint(levels[low], levels[high]), levels, low, high)
        while not occurs[level]:
            level -= ONE
        node.cut, node.threshold = level - feature.levels, levels[level]


@inline
def midpoint(low: float, high: float) -> float:
    """A hair above the middle, so that a value exactly there falls on the same side in any units."""
    middle = low * (0.5 - TOLERANCE) + min(high, LARGEST) * (0.5 + TOLERANCE)
    return middle if low <= middle < high else low
