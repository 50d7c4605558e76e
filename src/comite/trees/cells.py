"""Read a dense or sparse table: by columns to train on it, and by blocks of rows to answer it."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from comite.core.arrays import Array, Floats, Ints, blocks
from comite.core.kernels import kernel
from comite.core.lanes import lowest_bit
from comite.trees.words import ONE, ZERO

GAP = np.inf  # stands for a missing value that counts as a value: the highest, or the last category
LARGEST = float(np.finfo(np.float64).max)
_WORD = np.uint64(64)
_GLANCE = 33  # rows; a wrong guess at a common value costs time, and changes no tree


class Cells(NamedTuple):
    """Column `f` is `starts[f]:starts[f + 1]` of `rows` and `values`. Its other rows have `common[f]`."""

    starts: Ints
    rows: Array
    values: Floats
    common: Floats  # NaN where no cell is left out


def read_cells(table: Any, order: Ints) -> Cells:
    """The cells of `table[order]`, less the value that fills most of a column."""
    if sparse.issparse(table):
        matrix = sparse.csr_array(table, dtype=np.float64)[order].tocsc()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        starts, rows = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32)
        return Cells(starts, rows, matrix.data, np.zeros(matrix.shape[1]))
    table = np.require(table, np.float64, ["C", "W"])
    glance = np.sort(table[order[:: -(-len(table) // _GLANCE)]], axis=0)
    middle = glance[len(glance) // 2]
    common = np.where(2 * (glance == middle).sum(axis=0) >= len(glance), middle, np.nan)
    return Cells(*_transpose(table, order, common), common)


def gaps_as_values(table: Any) -> Any:
    """With `GAP` for NaN. A tree then sends a row with no value down one branch, and not down all."""
    if not np.isnan(table.data if sparse.issparse(table) else table).any():
        return table
    table = table.copy()
    cells = table.data if sparse.issparse(table) else table
    np.fmin(cells, GAP, out=cells)
    return table


def dense_blocks(table: Any) -> Iterator[tuple[slice, Floats]]:
    """A sparse table's blocks share one array, which is cleared in the time that it took to fill."""
    if isinstance(table, np.ndarray):
        yield slice(None), table
        return
    n_rows, n_features = table.shape
    dense = np.zeros((min(n_rows, 1 + 2**21 // n_features), n_features))
    for block in blocks(n_rows, len(dense)):
        ends = table.indptr[block.start : block.stop + 1]
        cells = np.repeat(np.arange(len(ends) - 1), np.diff(ends)), table.indices[ends[0] : ends[-1]]
        dense[cells] = table.data[ends[0] : ends[-1]]
        yield block, dense[: len(ends) - 1]
        dense[cells] = 0


@kernel
def _transpose(table: Floats, order: Ints, common: Floats) -> tuple[Ints, Array, Floats]:
    starts, n_features = np.zeros(len(common) + 1, np.int64), np.uint64(len(common))
    for row in range(len(table)):
        for f in range(n_features):
            starts[f + ONE] += table[row, f] != common[f]
    for f in range(n_features):
        starts[f + ONE] += starts[f]
    rows, values, cursors = np.empty(starts[-1], np.uint32), np.empty(starts[-1]), starts.astype(np.uint64)
    for row in range(len(order)):
        source = np.uint64(order[row])
        for first in range(ZERO, n_features, _WORD):  # a bit for each cell spares a branch for each
            differ = ZERO
            for bit in range(min(n_features - first, _WORD)):
                differ |= np.uint64(table[source, first + bit] != common[first + bit]) << bit
            while differ:
                f, differ = first + lowest_bit(differ), differ & (differ - ONE)
                rows[cursors[f]], values[cursors[f]] = row, table[source, f]
                cursors[f] += ONE
    return starts, rows, values
