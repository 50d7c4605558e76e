"""Sort each column once, for all the trees of a pool, in the form that suits it.

A column's common value is left out: its weights are the node's less the rest. A column of few values is
grouped: it has a word for each pair of a value and a class, however many rows share it.
"""

from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline, kernel
from comite.trees.cells import Cells, read_cells
from comite.trees.features import rank_cells
from comite.trees.words import MAX_CLASSES, MAX_ROWS, ONE, ZERO, word_of

_ROWS_A_GROUP = 4  # on average; smaller groups cost more than they save
_FEW_LEVELS = 4
LANES = 8  # the groups of a row are padded to a multiple of this, so that their loop seldom mispredicts


class Columns(NamedTuple):
    """Rows are renumbered in the order of their classes."""

    features: Array
    words: Array
    levels: Floats
    ranks: Array
    group_starts: Array  # each row's span of `groups`
    groups: Array
    order: Ints  # each row's number in the table
    y: Array
    last_rows: Array  # of each class
    n_classes: int
    n_groups: int  # with those that pad


def sort_columns(
    table: Any, n_categories: Ints, y: Ints, n_classes: int, ranks_only: bool = False
) -> Columns:
    """`table` is an array or a sparse matrix of rows by features, with NaN where a value is missing.

    Trees with random cuts need `ranks_only`, and no words.
    """
    if len(y) > MAX_ROWS or n_classes > MAX_CLASSES:
        raise ValueError(f"A tree takes at most {MAX_ROWS:,} rows and {MAX_CLASSES:,} classes.")
    y = y.astype(np.uint16)
    order = np.argsort(y, kind="stable")
    y, cells = y[order], read_cells(table, order)
    features, levels, ranks, by_cell = rank_cells(cells, n_categories, len(y))
    words = cells.values.view(np.uint64)  # the values have been read
    room, groups_a_row = np.empty((2, len(y) + 3), np.uint32), np.zeros(len(y), np.uint32)
    n_groups = 0 if ranks_only else _write_words(cells, y, features, words, by_cell, groups_a_row, room)

    group_starts = np.zeros(len(y) + 1, np.uint64)
    np.cumsum((groups_a_row + (LANES - 1)) // LANES * LANES, out=group_starts[1:], dtype=np.uint64)
    groups = np.tile(np.arange(n_groups, n_groups + LANES, dtype=np.uint32), int(group_starts[-1]) // LANES)
    _list_groups(cells, features, by_cell, group_starts.copy(), groups)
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
def _write_words(
    cells: Cells, y: Array, features: Array, words: Array, by_cell: Array, groups_a_row: Array, room: Array
) -> int:
    """Returns the number of groups. `by_cell` has each cell's rank and, afterwards, its group."""
    n_words, n_groups, by_rank = ZERO, ZERO, room[0]
    for f in range(len(features)):
        feature, first = features[f], np.uint64(cells.starts[f])
        feature.start, feature.groups, rank_of = n_words, n_groups, by_cell[first:]
        _sort_by_rank(feature, rank_of, room[1], by_rank)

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
            by_cell[first + by_rank[i]] = n_groups + size - ONE
            groups_a_row[row] += ONE
        n_groups += size
        n_words += size if feature.grouped else np.uint64(feature.n_cells)
        feature.stop = n_words
    return int(n_groups)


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
