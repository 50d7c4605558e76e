"""Look up the ranks of a node's rows in one column, and sort them."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import helper, inline
from comite.trees.words import ONE, ZERO, Index, last_up_to, rank_of

_FEW = 32  # words that are sorted by comparing all pairs
DIGIT_BITS = 11


class Extent(NamedTuple):
    low: Index  # of the known ranks
    high: Index
    n_missing: Index


@inline
def rank_at(ranks: Array, feature: np.record, row: Index | int) -> np.uint32:
    if not feature.sparse:
        return ranks[feature.ranks + row]
    if feature.n_cells:
        at = last_up_to(row, ranks, feature.ranks, feature.ranks + feature.n_cells)
        if ranks[at] == row:
            return ranks[at + feature.n_cells]
    return feature.common


@inline
def look_up(
    ranks: Array, feature: np.record, rows: Array, start: Index, size: Index, blank: Array, out: Array
) -> Extent:
    """Put the ranks of `size` rows in `out`. `blank` has a zero for each row, before and after."""
    first, n_cells, common = feature.ranks, np.uint64(feature.n_cells), feature.common
    if not feature.sparse:
        for i in range(size):
            out[i] = ranks[first + rows[start + i]]
    elif size * np.uint64(8) < n_cells:
        for i in range(size):
            out[i] = rank_at(ranks, feature, rows[start + i])
    else:
        for cell in range(first, first + n_cells):
            blank[ranks[cell]] = ranks[cell + n_cells] ^ common
        for i in range(size):
            out[i] = blank[rows[start + i]] ^ common
        for cell in range(first, first + n_cells):
            blank[ranks[cell]] = 0

    # Less the rank of a missing value, the known ranks wrap around to above it. Such a loop is vectorised.
    missing = feature.n_levels
    low, high, n_missing = missing, np.uint32(0), np.uint32(0)
    for i in range(size):
        rank, wrapped = out[i], np.uint32(out[i] - missing)
        low, high = rank if rank < low else low, wrapped if wrapped > high else high
        n_missing = np.uint32(n_missing + np.uint32(rank == missing))
    return Extent(
        np.uint64(low), np.uint64(np.uint32(high + missing) if high else ZERO), np.uint64(n_missing)
    )


@helper
def sort_words(words: Array, start: Index, size: Index, low: Index, high: Index, counts: Array) -> Index:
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
