"""Choose a node's split, by C4.5's rules or by a random forest's."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import inline
from comite.trees.columns import MISSING, Columns, class_of, rank_of, row_of, same_rank
from comite.trees.cuts import Demands, best_cut
from comite.trees.entropy import xlogx
from comite.trees.gains import NO_SPLIT, TOLERANCE, Tally, by_category, one_cut
from comite.trees.sampling import uniform

# A row with no value goes down every branch. With thousands of categories, that would be quadratic.
_MOST_COPIES = 64


class Rules(NamedTuple):
    """How a tree grows. With `features_a_split` it is a random tree, else C4.5."""

    min_leaf: float = 2.0
    confidence: float = 0.25  # 0 for no pruning
    features_a_split: int = 0
    random_cuts: bool = False


class Candidates(NamedTuple):
    """Each feature's best split of one node, and room to find it in."""

    gains: Floats
    ratios: Floats
    cuts: Floats  # the midpoint, or the random cut
    in_mean: Bools  # whether the feature counts in the mean gain
    features: Ints  # those that the tree may use come first
    classes: Ints  # those present in the node come first
    table: Floats  # of `xlogx`
    chance: Array


@inline
def choose_split(
    columns: Columns,
    words: Array,
    start: int,
    stop: int,
    features: Ints,
    tally: Tally,
    rules: Rules,
    found: Candidates,
) -> int:
    """The feature that splits the node whose sorted columns are `words[:, start:stop]`, or -1."""
    n_present, weight = 0, tally.total.dtype.type(0)
    for c in range(columns.n_classes):
        found.classes[n_present] = c
        n_present += tally.total[c] > 0
        weight += tally.total[c]
    classes = found.classes[:n_present]

    best, best_gain = -1, TOLERANCE
    for i in range(len(features)):
        if rules.features_a_split:
            if i >= rules.features_a_split and best >= 0:  # past its share, only until one gains
                break
            other = i + int(uniform(found.chance) * (len(features) - i))
            features[i], features[other] = features[other], features[i]
        feature = features[i]
        _try_feature(columns, feature, words[feature, start:stop], tally, classes, weight, rules, found)
        if found.gains[feature] > best_gain:
            best, best_gain = feature, found.gains[feature] + TOLERANCE
    return best if rules.features_a_split else _best_ratio(features, found)


@inline
def _best_ratio(features: Ints, found: Candidates) -> int:
    """The best gain ratio among the features whose gain is about the mean or more; the first on a tie."""
    total, count = 0.0, 0
    for feature in features:
        if found.gains[feature] > NO_SPLIT and found.in_mean[feature]:
            total += found.gains[feature]
            count += 1
    best, best_ratio = -1, 0.0
    for feature in features:
        enough = count > 0 and found.gains[feature] >= total / count - 1e-3
        if enough and found.ratios[feature] > best_ratio + TOLERANCE:
            best, best_ratio = feature, found.ratios[feature]
    return best


@inline
def _try_feature(
    columns: Columns,
    feature: int,
    words: Array,
    tally: Tally,
    classes: Ints,
    weight: float,
    rules: Rules,
    found: Candidates,
) -> None:
    found.gains[feature] = NO_SPLIT
    if same_rank(words[0], words[-1]):
        return
    n_rows = len(words)
    words, known = _known_part(words, tally, classes, weight)
    if columns.n_categories[feature]:
        gain, spread, n_branches = by_category(words, tally, classes, found.table, rules.min_leaf)
        if (n_rows - len(words)) * n_branches > _MOST_COPIES * n_rows:
            return
    elif rules.random_cuts:
        gain, found.cuts[feature] = _random_cut(columns.values[feature], words, tally, classes, found)
        spread = 0.0
    else:
        least = rules.min_leaf
        if not rules.features_a_split:
            least = max(least, min(0.1 * known / columns.n_classes, 25.0))
        demands = Demands(least, TOLERANCE * weight, not rules.features_a_split)
        gain, last, left = best_cut(words, tally, classes, found.table, demands)
        if gain == NO_SPLIT:
            return
        found.cuts[feature] = _midpoint(columns.values[feature], words[last], words[last + np.uint64(1)])
        spread = xlogx(left, found.table) + xlogx(known - left, found.table)
    if gain > NO_SPLIT:
        # The unknown weight is one more branch.
        split_information = xlogx(weight, found.table) - spread - xlogx(weight - known, found.table)
        found.gains[feature] = gain / weight
        found.ratios[feature] = gain / split_information if split_information > TOLERANCE else 0.0


@inline
def _known_part(words: Array, tally: Tally, classes: Ints, weight: float) -> tuple[Array, float]:
    """The words that have a value, and their weight. Puts them all on the right side of `tally`."""
    for c in classes:
        tally.left[c], tally.right[c] = 0, tally.total[c]
    stop = len(words)
    while rank_of(words[stop - 1]) == MISSING:
        stop -= 1
        tally.right[class_of(words[stop])] -= tally.weight_of[row_of(words[stop])]
        weight -= tally.weight_of[row_of(words[stop])]
    return words[:stop], weight


@inline
def _midpoint(values: Floats, below: np.uint64, above: np.uint64) -> float:
    """A hair above the middle, so that a value exactly there falls on the same side in any units."""
    low, high = values[row_of(below)], values[row_of(above)]
    middle = low * (0.5 - TOLERANCE) + high * (0.5 + TOLERANCE)
    return middle if low <= middle < high else low


@inline
def _random_cut(
    values: Floats, words: Array, tally: Tally, classes: Ints, found: Candidates
) -> tuple[float, float]:
    share = uniform(found.chance)
    cut = values[row_of(words[0])] * (1 - share) + values[row_of(words[-1])] * share
    on_left = count_up_to(cut, values, words)
    if not 0 < on_left < len(words):
        return NO_SPLIT, cut
    return one_cut(words[:on_left], tally, classes, found.table), cut


@inline
def count_up_to(limit: float, values: Floats, words: Array) -> int:
    """How many of the sorted `words` have a value of at most `limit`."""
    low, high = 0, len(words)
    while low < high:
        middle = (low + high) // 2
        if values[row_of(words[middle])] <= limit:
            low = middle + 1
        else:
            high = middle
    return low
