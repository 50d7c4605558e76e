"""Make a node's part of a column from its rows: a word for each pair of a value and a class, in order."""

import numpy as np

from comite.core.arrays import Array, Ints
from comite.core.kernels import helper, inline
from comite.trees.builder import TreeBuilder
from comite.trees.gains import Tally
from comite.trees.ranks import Extent, Reading, rank_in
from comite.trees.words import ONE, ZERO, Index, Span, owner_of, rank_of, word_of

DIGIT_BITS = 11
PAIRS_A_ROW = 4  # where more pairs are possible, sorting is quicker than counting them all
_FEW = 32  # words that are sorted by comparing all pairs


@inline
def tabulate(
    tree: TreeBuilder, reading: Reading, extent: Extent, tally: Tally, top: Index, sums: Ints, digits: Array
) -> Span:
    """The words go at `top`. `sums` is zero, before and after."""
    n_pairs = (extent.high - extent.low + ONE) * np.uint64(len(tally.present))
    if n_pairs <= np.uint64(PAIRS_A_ROW) * reading.size:
        return Span(top, _by_counting(tree, reading, extent, tally, top, sums), True)
    return Span(top, _by_sorting(tree, reading, extent, tally, top, digits), True)


@inline
def _by_counting(
    tree: TreeBuilder, reading: Reading, extent: Extent, tally: Tally, end: Index, sums: Ints
) -> Index:
    n_classes, pair = np.uint64(len(tally.present)), ZERO
    for i in range(reading.size):
        place = tree.places[reading.start + i]
        sums[(rank_in(tree.ranks, reading, i) - extent.low) * n_classes + place] += tree.weights[
            reading.start + i
        ]
    for rank in range(extent.low, extent.high + ONE):
        for place in range(n_classes):
            weight, sums[pair] = sums[pair], 0
            tally.words[end], tally.weights[end] = word_of(rank, tally.present[place].label, ZERO), weight
            pair, end = pair + ONE, end + np.uint64(weight > 0)
    return end


@inline
def _by_sorting(
    tree: TreeBuilder, reading: Reading, extent: Extent, tally: Tally, top: Index, digits: Array
) -> Index:
    """The rows come in the order of their classes, which those of one value keep."""
    words, end, last, weight = tally.words, top, ~ZERO, 0
    for i in range(reading.size):
        words[top + i] = word_of(rank_in(tree.ranks, reading, i), tree.y[tree.rows[reading.start + i]], i)
    start = _sort(words, top, reading.size, extent.low, extent.high, digits)
    for i in range(start, start + reading.size):
        owner = owner_of(words[i])
        pair = words[i] ^ owner
        weight = tree.weights[reading.start + owner] + (weight & -int(np.int64(pair == last)))
        end, last = end + np.uint64(pair != last), pair
        words[end - ONE], tally.weights[end - ONE] = pair, weight
    return end


@helper
def _sort(words: Array, start: Index, size: Index, low: Index, high: Index, counts: Array) -> Index:
    """Sort words by their ranks, from `low` to `high`. Returns their start: they may move up by `size`."""
    source, target = start, start + size
    if size <= _FEW:
        for i in range(np.uint64(_FEW)):
            counts[i] = 2**31 - 1
        for i in range(size):
            counts[i] = rank_of(words[source + i]) * np.uint64(_FEW) + i
        for i in range(size):
            before = np.int32(0)
            for j in range(_FEW):
                before = np.int32(before + np.int32(np.int32(counts[j]) < np.int32(counts[i])))
            words[target + np.uint32(before)] = words[source + i]
        return target

    n_bits, most_bits = _bit_length(high - low), min(_bit_length(size) + ONE, np.uint64(DIGIT_BITS))
    n_passes = (n_bits + most_bits - ONE) // most_bits
    bits = (n_bits + n_passes - ONE) // n_passes
    mask = (ONE << bits) - ONE
    for shift in range(ZERO, n_bits, bits):
        for digit in range(mask + ONE):
            counts[digit] = 0
        for i in range(source, source + size):
            counts[(rank_of(words[i]) - low) >> shift & mask] += 1
        total = ZERO
        for digit in range(mask + ONE):
            counts[digit], total = total, total + counts[digit]
        for i in range(source, source + size):
            own = (rank_of(words[i]) - low) >> shift & mask
            words[target + counts[own]] = words[i]
            counts[own] += 1
        source, target = target, source
    return source


@inline
def _bit_length(number: Index) -> Index:
    return (np.float64(np.int64(number)).view(np.uint64) >> np.uint64(52)) - np.uint64(1022)
