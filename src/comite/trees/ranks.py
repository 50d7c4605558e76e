"""Look up the ranks of a node's rows in one column."""

from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import inline
from comite.core.lanes import WIDTH, as_bits, count_bits, highest, leading, load, lowest, spread, where
from comite.trees.words import ZERO, Index, last_up_to


class Reading(NamedTuple):
    """Some rows, and where their ranks in one column have been put."""

    start: Index  # in `TreeBuilder.rows`
    size: Index
    at: Index  # in `TreeBuilder.ranks`
    mask: np.uint32  # the bits that hold the rank
    shift: np.uint8  # the lowest of them


class Extent(NamedTuple):
    """The lowest and the highest of some ranks."""

    low: Index
    high: Index


@inline
def unpacked(start: Index, size: Index) -> Reading:
    """Plain ranks, at the start of their array."""
    return Reading(start, size, ZERO, np.uint32(2**32 - 1), np.uint8(0))


@inline
def rank_in(ranks: Array, reading: Reading, i: Index | int) -> Index:
    return np.uint64(ranks[reading.at + i] & reading.mask) >> reading.shift


@inline
def rank_at(ranks: Array, feature: np.record, row: Index | int) -> np.uint32:
    if not feature.sparse:
        return np.uint32((ranks[feature.ranks + row] & feature.mask) >> feature.shift)
    if feature.n_cells:
        at = last_up_to(row, ranks, feature.ranks, feature.ranks + feature.n_cells)
        if ranks[at] == row:
            return ranks[at + feature.n_cells]
    return feature.common


@inline
def look_up(
    ranks: Array, feature: np.record, rows: Array, start: Index, size: Index, blank: Array, out: Array
) -> Reading:
    """Put the ranks of `size` rows in `out`. `blank` has a zero for each row, before and after."""
    first, n_cells, common = feature.ranks, np.uint64(feature.n_cells), feature.common
    if not feature.sparse:
        mask, shift = feature.mask, feature.shift
        for i in range(size):
            out[i] = (ranks[first + rows[start + i]] & mask) >> shift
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
    return unpacked(start, size)


@inline
def _lanes_from(ranks: Array, reading: Reading, i: Index) -> Any:
    """Unshifted ranks, which compare as the ranks do. Lanes past the end repeat row `i`."""
    return where(leading(reading.size - i), load(ranks, reading.at + i), ranks[reading.at + i]) & reading.mask


@inline
def extent_of(ranks: Array, reading: Reading) -> Extent:
    low = high = _lanes_from(ranks, reading, ZERO)
    i = WIDTH
    while i < reading.size:
        bits, i = _lanes_from(ranks, reading, i), i + WIDTH
        low, high = where(bits < low, bits, low), where(bits > high, bits, high)
    return Extent(lowest(low) >> reading.shift, highest(high) >> reading.shift)


@inline
def highest_under(limit: Index, ranks: Array, reading: Reading) -> tuple[Index, Index]:
    """The highest rank under `limit`, or else 0, and how many are not under it."""
    high, n_others, i = spread(np.uint32(0)), reading.size, ZERO
    while i < reading.size:
        bits = load(ranks, reading.at + i) & reading.mask
        under = leading(reading.size - i) & (bits < limit << reading.shift)
        high = where(under & (bits > high), bits, high)
        n_others, i = n_others - count_bits(as_bits(under)), i + WIDTH
    return highest(high) >> reading.shift, n_others
