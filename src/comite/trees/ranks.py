"""Look up the ranks of a node's rows in one column."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import inline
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
def bits_in(ranks: Array, reading: Reading, i: Index | int) -> np.uint32:
    """These compare as the ranks do."""
    return np.uint32(ranks[reading.at + i] & reading.mask)


@inline
def rank_in(ranks: Array, reading: Reading, i: Index | int) -> Index:
    return bits_in(ranks, reading, i) >> reading.shift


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
def extent_of(ranks: Array, reading: Reading) -> Extent:
    low, high = reading.mask, np.uint32(0)
    for i in range(reading.size):
        bits = bits_in(ranks, reading, i)
        low, high = bits if bits < low else low, bits if bits > high else high
    return Extent(low >> reading.shift, high >> reading.shift)


@inline
def highest_under(limit: Index, ranks: Array, reading: Reading) -> tuple[Index, Index]:
    """The highest rank under `limit`, or else 0, and how many are not under it."""
    high, n_others, limit_bits = np.uint32(0), np.uint32(0), np.uint32(limit << reading.shift)
    for i in range(reading.size):
        bits = bits_in(ranks, reading, i)
        n_others = np.uint32(n_others + np.uint32(bits >= limit_bits))
        bits = bits if bits < limit_bits else np.uint32(0)
        high = bits if bits > high else high
    return high >> reading.shift, np.uint64(n_others)
