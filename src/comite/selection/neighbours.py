"""Exact nearest neighbours, in bounded memory.

A blocked matrix product in single precision gives a lower bound of every squared distance. Only rows
whose bound could place them are measured exactly, so neither rounding nor the batch decides a tie.
"""

import numpy as np

from comite.core.arrays import Array, Floats, Ints, blocks
from comite.core.kernels import helper, kernel
from comite.core.threads import one_blas_thread
from comite.selection.nearest import Relations, insert, is_barred, measure, start_search

_LANES = 64
_QUERIES, _ROWS = 128, 24 * _LANES  # a block of bounds fits in the processor's second cache
_BUCKETS = 16  # categories that share a bucket only loosen the bound
_NEVER = 3e38


class Index:
    """Rows to search among. A nominal feature adds 0 or 1 to the squared distance.

    With `manhattan`, the distance is the sum of the differences. `stretch` multiplies the squared distance
    to each row.
    """

    def __init__(
        self,
        points: Floats,
        n_categories: Ints | None = None,
        manhattan: bool = False,
        stretch: Floats | None = None,
    ) -> None:
        self.points = np.require(points, np.float64, ["C", "W"])
        self.manhattan = manhattan
        self.stretch = np.ones(len(points)) if stretch is None else stretch
        nominal = np.zeros(points.shape[1], np.int64) if n_categories is None else n_categories
        self.widths = _widths(nominal)
        self.centre = points.mean(axis=0)  # small norms make tight bounds
        self.blocks = [self._block(block) for block in blocks(len(points), _ROWS)]

    def __len__(self) -> int:
        return len(self.points)

    def _block(self, block: slice) -> Array:
        """Columns whose product with an embedded query is just under `(|q|² + |r|² - 2 q·r) * stretch`."""
        size = block.stop - block.start
        rows = _embed(self.points[block], self.centre, self.widths, -2.0, size + -size % _LANES)
        rows[:, -2:] = rows[:, :-3:-1]
        if (self.stretch[block] != 1).any():
            rows[:size] *= self.stretch[block, None]
        rows[size:, -1] = _NEVER
        return rows.T

    def nearest(self, queries: Floats, k: int, apart: Relations | None = None) -> tuple[Ints, Floats]:
        """Queries by `k`: the nearest rows and their squared distances. If there are fewer, all are used."""
        if queries.shape[1:] != self.widths.shape:  # the kernels check no bounds
            raise ValueError(
                f"The queries have the shape {queries.shape}, but rows have {len(self.widths)} features."
            )
        apart, found, squares = start_search(len(self), len(queries), k, apart)
        space = self.points, self.widths, self.stretch, self.manhattan, apart.rows
        embedded = _embed(queries, self.centre, self.widths, 1.0, len(queries))
        buffer = np.empty(min(len(queries), _QUERIES) * self.blocks[0].shape[1], np.float32)
        with one_blas_thread:
            for part in blocks(len(queries), _QUERIES):
                asked, size = (
                    (queries[part], apart.queries[part], found[part], squares[part]),
                    part.stop - part.start,
                )
                for i, columns in enumerate(self.blocks):
                    bounds = buffer[: size * columns.shape[1]].reshape(size, -1)
                    _search(np.matmul(embedded[part], columns, out=bounds), i * _ROWS, space, *asked)
        return found, squares


def full_scan_cost(n_categories: Ints) -> float:
    """About the nanoseconds that `Index` takes for each query and row, as measured on 23 tables."""
    return 0.5 + 0.022 * np.maximum(_widths(n_categories), 1).sum()


def _widths(n_categories: Ints) -> Ints:
    return np.where(n_categories > 0, np.minimum(n_categories + 1, _BUCKETS), 0)


@kernel
def _embed(points: Floats, centre: Floats, widths: Ints, factor: float, n_rows: int) -> Array:
    """Coordinates that lengthen no distance, times `factor`; then the squared norm, and a one."""
    width = 0
    for own in widths:
        width += max(own, 1)
    embedded = np.zeros((n_rows, width + 2), np.float32)
    slack = 1 - (width + 16) * 2.0**-23  # covers all the rounding of the product
    for i in range(len(points)):
        at, norm = np.uint64(0), 0.0
        for f in range(len(widths)):
            if widths[f]:
                code = int(points[i, f])
                embedded[i, at + np.uint64(code if 0 <= code < widths[f] else code % widths[f])] = (
                    factor * np.sqrt(0.5)
                )
                norm += 0.5
            else:
                coordinate = min(max(points[i, f] - centre[f], -1e6), 1e6)
                embedded[i, at] = factor * coordinate
                norm += coordinate * coordinate
            at += np.uint64(max(widths[f], 1))
        embedded[i, width], embedded[i, width + 1] = norm * slack, 1.0
    return embedded


SearchArrays = tuple[Floats, Ints, Floats, bool, Ints]


@kernel
def _search(
    bounds: Array, offset: int, space: SearchArrays, queries: Floats, own: Ints, found: Ints, squares: Floats
) -> None:
    """Merge one block of rows into each query's nearest."""
    minima, k = np.empty(_LANES, np.float32), found.shape[1]
    for q in range(len(bounds)):
        row_bounds = bounds[q]
        _lane_minima(row_bounds, minima)
        low = -np.inf
        if k <= _LANES and squares[q, k - 1] == np.inf:
            # The best of the k best lanes set a tight limit before the rest are looked at.
            low = np.float64(_kth_smallest(minima, k))
            _visit(row_bounds, minima, -np.inf, low, offset, space, queries[q], own[q], found[q], squares[q])
        if squares[q, k - 1] >= low:
            _visit(row_bounds, minima, low, np.inf, offset, space, queries[q], own[q], found[q], squares[q])


@helper
def _lane_minima(bounds: Array, minima: Array) -> None:
    """The least of every 64th bound, which the processor finds many at a time."""
    for lane in range(_LANES):
        minima[lane] = bounds[lane]
    for start in range(_LANES, len(bounds), _LANES):
        part = bounds[start:]
        for lane in range(_LANES):
            minima[lane] = part[lane] if part[lane] < minima[lane] else minima[lane]


@helper
def _kth_smallest(values: Array, k: int) -> np.float32:
    kth = np.float32(np.inf)
    for i in range(_LANES):
        value, at_most = values[i], np.int32(0)
        for j in range(_LANES):
            at_most = np.int32(at_most + (values[j] <= value))
        candidate = value if at_most >= k else np.float32(np.inf)
        kth = candidate if candidate < kth else kth
    return kth


@helper
def _visit(
    bounds: Array,
    minima: Array,
    low: float,
    high: float,
    offset: int,
    space: SearchArrays,
    query: Floats,
    own: Ints,
    found: Ints,
    squares: Floats,
) -> None:
    """Measure the rows whose bound is in `(low, high]` and could beat the farthest one found."""
    points, widths, stretch, manhattan, relations = space
    last = len(found) - 1
    limit = min(high, squares[last])
    for lane in range(_LANES):
        if minima[lane] > limit:
            continue
        for i in range(lane, min(len(bounds), len(points) - offset), _LANES):
            bound, row = bounds[np.uint64(i)], offset + i
            if bound > limit or bound <= low or is_barred(relations, row, own):
                continue
            insert(row, measure(query, points[row], widths, manhattan) * stretch[row], found, squares)
            limit = min(high, squares[last])
