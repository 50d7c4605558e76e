"""Sort each column once, for all the trees of a pool, in the form that suits it.

A column's common value is left out: its weights are the node's less the rest. A column of few values is
grouped: it has a word for each pair of a value and a class, however many rows share it.
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline, kernel
from comite.trees.cells import Cells, read_cells
from comite.trees.words import MAX_CLASSES, MAX_ROWS, ONE, ZERO, Index, last_up_to, pick, word_of

_ROWS_A_GROUP = 4  # on average; smaller groups cost more than they save
_FEW_LEVELS = 4
LANES = 8  # the groups of a row are padded to a multiple of this, so that their loop seldom mispredicts
_SPARSE = 64  # a column with fewer than one cell in so many rows is searched, and not indexed

FEATURE = np.dtype(
    [
        ("start", np.uint64),  # its span of `Columns.words`
        ("stop", np.uint64),
        ("levels", np.uint64),  # where its distinct values start
        ("ranks", np.uint64),  # where its ranks start
        ("groups", np.uint64),  # the number of its first group
        ("n_cells", np.uint32),
        ("n_levels", np.uint32),  # also the rank of a missing value
        ("common", np.uint32),  # the rank that is left out
        ("n_categories", np.uint32),  # 0 for a numeric feature
        ("has_common", np.bool_),
        ("grouped", np.bool_),
        ("sparse", np.bool_),
    ],
    align=True,
)


class Columns(NamedTuple):
    """Rows are renumbered in the order of their classes."""

    features: Array
    words: Array
    levels: Floats
    ranks: Array  # each row's or, for a sparse feature, the rows of its cells and then their ranks
    group_starts: Array  # each row's span of `groups`
    groups: Array
    order: Ints  # each row's number in the table
    y: Array
    last_rows: Array  # of each class
    n_classes: int
    n_groups: int  # with those that pad


def sort_columns(table: Any, n_categories: Ints, y: Ints, n_classes: int) -> Columns:
    """`table` is an array or a sparse matrix of rows by features, with NaN where a value is missing."""
    if len(y) > MAX_ROWS or n_classes > MAX_CLASSES:
        raise ValueError(f"A tree takes at most {MAX_ROWS:,} rows and {MAX_CLASSES:,} classes.")
    y = y.astype(np.uint16)
    order = np.argsort(y, kind="stable")
    y, cells = y[order], read_cells(table, order)
    levels = np.insert(cells.values, cells.starts[1:], cells.common)
    for start, stop in pairwise((cells.starts + np.arange(len(cells.starts))).tolist()):
        levels[start:stop].sort()

    features, n_cells = np.zeros(len(n_categories), FEATURE), np.diff(cells.starts)
    features["n_cells"], features["n_categories"] = n_cells, n_categories
    features["sparse"] = n_cells * _SPARSE < len(y)
    sizes = np.where(features["sparse"], 2 * n_cells, len(y))
    features["ranks"] = sizes.cumsum() - sizes
    ranks, group_of = np.empty(sizes.sum(), np.uint32), np.empty(len(cells.rows), np.uint32)
    words = cells.values.view(np.uint64)  # a column's words overwrite values that have been read
    room, groups_a_row = np.empty((3, len(y) + 3), np.uint32), np.zeros(len(y), np.uint32)
    n_groups = _encode(cells, y, features, words, levels, ranks, group_of, groups_a_row, room)

    group_starts = np.zeros(len(y) + 1, np.uint64)
    np.cumsum((groups_a_row + (LANES - 1)) // LANES * LANES, out=group_starts[1:], dtype=np.uint64)
    groups = np.tile(np.arange(n_groups, n_groups + LANES, dtype=np.uint32), int(group_starts[-1]) // LANES)
    _list_groups(cells, features, group_of, group_starts.copy(), groups)
    last_rows = np.bincount(y, minlength=n_classes).cumsum() - 1
    return Columns(
        features,
        words,
        levels,
        ranks,
        group_starts,
        groups,
        order,
        y,
        last_rows,
        int(n_classes),
        n_groups + LANES,
    )


@kernel
def _encode(
    cells: Cells,
    y: Array,
    features: Array,
    words: Array,
    levels: Floats,
    ranks: Array,
    group_of: Array,
    groups_a_row: Array,
    room: Array,
) -> int:
    """Fill in the features, their words and ranks, and each cell's group. Returns the number of groups."""
    n_words, n_levels, n_groups = ZERO, ZERO, ZERO
    rank_of, by_rank = room[0], room[1]
    for f in range(len(features)):
        feature, first = features[f], np.uint64(cells.starts[f])
        feature.start, feature.levels, feature.groups = n_words, n_levels, n_groups
        n_levels = _keep_distinct(levels, first + np.uint64(f), feature)
        _rank(cells, f, feature, levels, rank_of)
        _store_ranks(cells.rows, first, feature, len(y), rank_of, ranks)
        _sort_by_rank(feature, rank_of, room[2], by_rank)

        n_pairs, last = 0, ~ZERO
        for i in range(feature.n_cells):
            pair = word_of(rank_of[by_rank[i]], y[cells.rows[first + by_rank[i]]], ZERO)
            n_pairs, last = n_pairs + (pair != last), pair
            words[n_words + np.uint64(i)] = pair | cells.rows[first + by_rank[i]]
        few = feature.n_levels <= _FEW_LEVELS or n_pairs * _ROWS_A_GROUP <= feature.n_cells
        feature.grouped = few or feature.n_categories > 0
        size, last = ZERO, ~ZERO
        for i in range(feature.n_cells if feature.grouped else 0):
            row = cells.rows[first + by_rank[i]]
            pair = words[n_words + np.uint64(i)] ^ row
            size, last = size + np.uint64(pair != last), pair
            words[n_words + size - ONE] = pair | (size - ONE)
            group_of[first + by_rank[i]] = n_groups + size - ONE
            groups_a_row[row] += ONE
        n_groups += size
        n_words += size if feature.grouped else np.uint64(feature.n_cells)
        feature.stop = n_words
    return int(n_groups)


@inline
def _keep_distinct(levels: Floats, start: Index, feature: np.record) -> Index:
    """Move a feature's distinct values down to their place, and return where the next one's may start."""
    end, last = feature.levels, np.nan
    for i in range(start, start + feature.n_cells + ONE):
        value = levels[i]
        levels[end] = value
        end, last = end + np.uint64(value != last and not np.isnan(value)), value
    feature.n_levels = end - feature.levels
    return end + np.uint64(np.isnan(last))


@inline
def _rank(cells: Cells, f: int, feature: np.record, levels: Floats, rank_of: Array) -> None:
    start, stop = feature.levels, feature.levels + feature.n_levels
    feature.has_common = not np.isnan(cells.common[f])
    feature.common = last_up_to(cells.common[f], levels, start, stop) - start
    first, size, values = np.uint64(cells.starts[f]), stop - start, cells.values
    for i in range(np.uint64(feature.n_cells)):
        rank_of[i] = 0
    while size > ONE:  # all the cells bisect in step, so that the processor overlaps their waits
        half = size >> ONE
        for i in range(np.uint64(feature.n_cells)):
            rank = np.uint64(rank_of[i])
            rank_of[i] = pick(levels[start + rank + half] <= values[first + i], rank + half, rank)
        size -= half
    for i in range(np.uint64(feature.n_cells)):
        rank_of[i] = feature.n_levels if np.isnan(values[first + i]) else rank_of[i]


@inline
def _store_ranks(
    rows: Array, first: Index, feature: np.record, n_rows: int, rank_of: Array, ranks: Array
) -> None:
    start, common = feature.ranks, feature.common
    for row in range(np.uint64(0 if feature.sparse else n_rows)):
        ranks[start + row] = common
    for i in range(np.uint64(feature.n_cells)):
        if feature.sparse:
            ranks[start + i], ranks[start + feature.n_cells + i] = rows[first + i], rank_of[i]
        else:
            ranks[start + rows[first + i]] = rank_of[i]


@inline
def _sort_by_rank(feature: np.record, rank_of: Array, cursors: Array, by_rank: Array) -> None:
    """A counting sort, which keeps the cells of one value in the order of their classes."""
    for rank in range(feature.n_levels + 2):
        cursors[rank] = 0
    for i in range(feature.n_cells):
        cursors[rank_of[i] + ONE] += 1
    for rank in range(feature.n_levels):
        cursors[rank + 1] += cursors[rank]
    for i in range(feature.n_cells):
        by_rank[cursors[rank_of[i]]] = i
        cursors[rank_of[i]] += 1


@kernel
def _list_groups(cells: Cells, features: Array, group_of: Array, cursors: Array, groups: Array) -> None:
    for f in range(len(features)):
        for i in range(cells.starts[f], cells.starts[f + 1] if features[f].grouped else 0):
            groups[cursors[cells.rows[i]]] = group_of[i]
            cursors[cells.rows[i]] += ONE
