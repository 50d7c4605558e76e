"""Each feature's distinct values, or levels, and each row's rank among them.

A rank takes only the bits that it needs, so a row's 32-bit pack holds those of several features.
"""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline, kernel
from comite.trees.cells import Cells
from comite.trees.words import ONE, ZERO, Index, last_up_to, pick

_SHORT = 32  # values that a kernel sorts in less time than it takes to call NumPy
_SPARSE = 64  # a column with fewer than one cell in so many rows is searched, and not packed,
_FEW_BITS = 1024  # unless all the ranks of a row fit in so many

FEATURE = np.dtype(
    [
        ("start", np.uint64),  # its span of `Columns.words`
        ("stop", np.uint64),
        ("groups", np.uint64),  # the number of its first group
        ("levels", np.uint64),  # where its distinct values start
        ("ranks", np.uint64),  # where its packs start or, if it is sparse, its cells' rows and then ranks
        ("pack", np.uint32),
        ("mask", np.uint32),  # its bits in the pack
        ("n_cells", np.uint32),
        ("n_levels", np.uint32),  # also the rank of a missing value
        ("common", np.uint32),  # the rank that is left out
        ("n_categories", np.uint32),  # 0 for a numeric feature
        ("shift", np.uint8),  # its lowest bit
        ("has_common", np.bool_),
        ("has_missing", np.bool_),
        ("grouped", np.bool_),
        ("sparse", np.bool_),
    ],
    align=True,
)


class Ranked(NamedTuple):
    features: Array
    levels: Floats
    ranks: Array
    cell_ranks: Array


def rank_cells(cells: Cells, n_categories: Ints, n_rows: int) -> Ranked:
    levels = np.insert(cells.values, cells.starts[1:], cells.common)
    starts = cells.starts + np.arange(len(cells.starts))
    long = np.diff(starts) > _SHORT
    for start, stop in zip(starts[:-1][long].tolist(), starts[1:][long].tolist(), strict=True):
        levels[start:stop].sort()
    features = np.zeros(len(n_categories), FEATURE)
    features["n_cells"], features["n_categories"] = np.diff(cells.starts), n_categories
    ranks = np.zeros(_describe(cells, features, levels, n_rows), np.uint32)
    ranked = Ranked(features, levels, ranks, np.zeros(len(cells.rows), np.uint32))
    _rank(cells, ranked, n_rows)
    return ranked


@kernel
def _describe(cells: Cells, features: Array, levels: Floats, n_rows: int) -> int:
    """Find each feature's levels, and a place for its ranks. Returns the room that they all need."""
    n_levels, n_bits = ZERO, 0
    for f in range(len(features)):
        feature = features[f]
        feature.levels, feature.has_common = n_levels, not np.isnan(cells.common[f])
        if feature.n_cells < _SHORT:
            _sort_short(levels[cells.starts[f] + f : cells.starts[f + 1] + f + 1])
        n_levels = _keep_distinct(levels, np.uint64(cells.starts[f] + f), feature)
        stop = feature.levels + feature.n_levels
        feature.common = last_up_to(cells.common[f], levels, feature.levels, stop) - feature.levels
        n_bits += _width(feature)
    size, pack, start, used = 0, -1, 0, 33
    for f in range(len(features)):
        feature, width = features[f], _width(features[f])
        feature.sparse = n_bits > _FEW_BITS and feature.n_cells * _SPARSE < n_rows
        if feature.sparse:
            feature.ranks, size = size, size + 2 * feature.n_cells
            continue
        if used + max(width, 1) > 32:
            pack, start, size, used = pack + 1, size, size + n_rows, 0
        feature.pack, feature.ranks, feature.shift = pack, start, used
        feature.mask, used = ((1 << width) - 1) << used, used + width
    return size


@inline
def _sort_short(values: Floats) -> None:
    """By insertion, with NaN last."""
    for i in range(1, len(values)):
        value, at = values[i], i
        while at and not (values[at - 1] <= value or np.isnan(value)):
            values[at], at = values[at - 1], at - 1
        values[at] = value


@inline
def _width(feature: np.record) -> int:
    width = 0
    while 1 << width < feature.n_levels + feature.has_missing:
        width += 1
    return width


@inline
def _keep_distinct(levels: Floats, start: Index, feature: np.record) -> Index:
    """Move a feature's distinct values down to their place, and return where the next one's may start."""
    end, last, n_missing = feature.levels, np.nan, 0
    for i in range(start, start + feature.n_cells + ONE):
        value = levels[i]
        levels[end], n_missing = value, n_missing + np.isnan(value)
        end, last = end + np.uint64((value != last) & ~np.isnan(value)), value
    feature.n_levels = end - feature.levels
    feature.has_missing = n_missing > (not feature.has_common)  # a lack of a common value is a NaN too
    return end + np.uint64(np.isnan(last))


@kernel
def _rank(cells: Cells, ranked: Ranked, n_rows: int) -> None:
    features, levels, ranks, cell_ranks = ranked
    for f in range(len(features)):
        feature, span = features[f], slice(cells.starts[f], cells.starts[f + 1])
        _bisect(cells.values[span], feature, levels, cell_ranks[span])
        _store(cells.rows[span], cell_ranks[span], feature, n_rows, ranks)


@inline
def _bisect(values: Floats, feature: np.record, levels: Floats, rank_of: Array) -> None:
    """All the cells bisect in step, so that the processor overlaps their waits."""
    start, size = feature.levels, np.uint64(feature.n_levels)
    while size > ONE:
        half = size >> ONE
        for i in range(len(values)):
            rank = np.uint64(rank_of[i])
            rank_of[i] = pick(levels[start + rank + half] <= values[i], rank + half, rank)
        size -= half
    for i in range(len(values) if feature.has_missing else 0):
        rank_of[i] = feature.n_levels if np.isnan(values[i]) else rank_of[i]


@inline
def _store(rows: Array, rank_of: Array, feature: np.record, n_rows: int, ranks: Array) -> None:
    start, common, shift = feature.ranks, feature.common, feature.shift
    for row in range(np.uint64(n_rows if common and not feature.sparse else 0)):
        ranks[start + row] |= common << shift
    for i in range(np.uint64(len(rows))):
        if feature.sparse:
            ranks[start + i], ranks[start + feature.n_cells + i] = rows[i], rank_of[i]
        else:
            ranks[start + rows[i]] ^= (rank_of[i] ^ common) << shift
