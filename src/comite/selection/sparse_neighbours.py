"""Exact nearest neighbours among rows that are mostly zeros, at a cost that follows their other cells."""

import numpy as np
from scipy.sparse import csr_array

from comite.core.arrays import Floats, Ints
from comite.core.kernels import inline, kernel
from comite.selection.nearest import Relations, insert, is_barred, start_search

Compressed = tuple[Ints, Ints, Floats]  # where each line starts; its cells' positions; their values


class SparseIndex:
    """As `Index`, for numeric features."""

    def __init__(self, points: csr_array, manhattan: bool = False, stretch: Floats | None = None) -> None:
        self.rows, self.columns = _compressed(points), _compressed(points.tocsc())
        self.norms = points.multiply(points).sum(axis=1)
        self.manhattan = manhattan
        self.stretch = np.ones(len(self.norms)) if stretch is None else stretch

    def nearest(self, queries: csr_array, k: int, apart: Relations | None = None) -> tuple[Ints, Floats]:
        apart, found, squares = start_search(len(self.norms), queries.shape[0], k, apart)
        space = self.rows, self.columns, self.norms, self.stretch, self.manhattan
        _search(*space, _compressed(queries), *apart, found, squares)
        return found, squares


def _compressed(matrix: csr_array) -> Compressed:
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data


@kernel
def _search(
    rows: Compressed,
    columns: Compressed,
    norms: Floats,
    stretch: Floats,
    manhattan: bool,
    queries: Compressed,
    relations: Ints,
    own: Ints,
    found: Ints,
    squares: Floats,
) -> None:
    """`|q|² + |r|² - 2 q·r` bounds a distance, and only the rows that it could place are measured."""
    (starts, features, values), (firsts, holders, held) = queries, columns
    products, last = np.zeros(len(norms)), found.shape[1] - 1
    for q in range(len(found)):
        norm = 0.0
        for cell in range(starts[q], starts[q + 1]):
            value, feature = values[cell], np.int64(features[cell])
            norm += value * value
            for at in range(np.uint64(firsts[feature]), np.uint64(firsts[feature + 1])):
                products[holders[at]] += value * held[at]
        limit = np.inf
        for row in range(len(norms)):
            bound = ((norm + norms[row]) * (1 - 2.0**-26) - 2 * products[row]) * stretch[row]
            products[row] = 0.0
            if bound <= limit and not is_barred(relations, row, own[q]):
                insert(row, _square(queries, q, rows, row, manhattan) * stretch[row], found[q], squares[q])
                limit = squares[q, last]


@inline
def _square(queries: Compressed, q: int, rows: Compressed, row: int, manhattan: bool) -> float:
    i, i_end, j, j_end = queries[0][q], queries[0][q + 1], rows[0][row], rows[0][row + 1]
    total = 0.0
    while i < i_end or j < j_end:
        left = j == j_end or (i < i_end and queries[1][i] <= rows[1][j])
        right = i == i_end or (j < j_end and rows[1][j] <= queries[1][i])
        gap = abs((queries[2][i] if left else 0.0) - (rows[2][j] if right else 0.0))
        total += gap if manhattan else gap * gap
        i, j = i + left, j + right
    return total * total if manhattan else total
