"""Read a few features of one node's rows, each in the time that it needs."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array
from comite.core.kernels import inline
from comite.core.lanes import WIDTH, any_bits, leading, load, spread, where
from comite.trees.builder import ROWS, TreeBuilder, fits
from comite.trees.columns import Columns
from comite.trees.ranks import Reading, look_up, unpacked
from comite.trees.words import ONE, ZERO, Index

COPIES = 32  # of the root's packs fit in `TreeBuilder.ranks`
_CELLS_A_ROW = 8  # a sparse column with no more is read cell by cell
_ROUND, _END, _PLACED = 0, 1, 2  # what `Reader.state` holds

COPY = np.dtype([("round", np.uint64), ("at", np.uint64), ("varying", np.uint64)])


class Reader(NamedTuple):
    """A pack is copied once for all its features, and the copy lasts until the next round."""

    copies: Array  # each pack's
    positions: Array  # each row's among the node's
    state: Array


@inline
def new_round(reader: Reader, tree: TreeBuilder) -> None:
    """For each node, and whenever the copies fill their room."""
    reader.state[_ROUND] += ONE
    reader.state[_END] = len(tree.y)


@inline
def may_vary(
    reader: Reader, columns: Columns, tree: TreeBuilder, node: np.record, feature: np.record
) -> bool:
    if feature.sparse:
        return True
    copy = reader.copies[feature.pack]
    if copy.round != reader.state[_ROUND]:
        start, size, first = node.start, node.stop - node.start, feature.ranks
        if not fits(reader.state[_END] + size, tree.ranks):
            new_round(reader, tree)
        at = reader.state[_END]
        for i in range(size):
            tree.ranks[at + i] = columns.ranks[first + tree.rows[start + i]]
        copy.round, copy.at, copy.varying = reader.state[_ROUND], at, _varying_bits(tree.ranks, at, size)
        reader.state[_END] = at + size
    return bool(copy.varying & feature.mask)


@inline
def _varying_bits(packs: Array, at: Index, size: Index) -> np.uint32:
    varying, i = spread(np.uint32(0)), ZERO
    while i < size:
        varying, i = varying | where(leading(size - i), load(packs, at + i) ^ packs[at], 0), i + WIDTH
    return any_bits(varying)


@inline
def read(
    reader: Reader, columns: Columns, tree: TreeBuilder, node: np.record, feature: np.record, present: Array
) -> Reading:
    start, size, copy = node.start, node.stop - node.start, reader.copies[feature.pack]
    if not feature.sparse and copy.round == reader.state[_ROUND]:
        return Reading(start, size, copy.at, feature.mask, feature.shift)
    if not feature.sparse or feature.n_cells > _CELLS_A_ROW * size:
        return look_up(columns.ranks, feature, tree.rows, start, size, tree.blank, tree.ranks)
    if reader.state[_PLACED] != reader.state[_ROUND]:
        reader.state[_PLACED] = reader.state[_ROUND]
        for i in range(size):
            reader.positions[tree.rows[start + i]] = i
    return _thin_out(columns, tree, start, size, feature, present, reader.positions)


@inline
def _thin_out(
    columns: Columns,
    tree: TreeBuilder,
    start: Index,
    size: Index,
    feature: np.record,
    present: Array,
    positions: Array,
) -> Reading:
    """Fewer rows that a sparse feature splits alike: those with a cell, and one for the rest of each class.

    They go in the spare room. If no row has a cell, there are none.
    """
    rows, weights, cells, spare = tree.rows, tree.weights, columns.ranks, tree.used[ROWS]
    found, stop, n_rows = spare + size, spare + size, ZERO
    for cell in range(feature.ranks, feature.ranks + feature.n_cells):
        weights[stop] = cell
        stop += np.uint64(rows[start + min(np.uint64(positions[cells[cell]]), size - ONE)] == cells[cell])
    for j in range(len(present) if found < stop else 0):
        rest, last_row = present[j].units, columns.last_rows[present[j].label]
        while found < stop and cells[np.uint64(weights[found])] <= last_row:
            own = np.uint64(weights[found])
            weight = weights[start + positions[cells[own]]]
            rows[spare + n_rows], weights[spare + n_rows] = cells[own], weight
            tree.ranks[n_rows], tree.places[spare + n_rows] = cells[own + feature.n_cells], j
            found, n_rows, rest = found + ONE, n_rows + ONE, rest - weight
        if rest:
            rows[spare + n_rows], weights[spare + n_rows], tree.ranks[n_rows] = last_row, rest, feature.common
            tree.places[spare + n_rows] = j
            n_rows += ONE
        tree.stops[1, j] = n_rows
    return unpacked(spare, n_rows)
