"""Exact nearest neighbours from a k-d tree, which skips most of a long table of few or nominal features."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline, kernel
from comite.selection.nearest import Relations, at_fixed_precision, insert, is_barred, measure, start_search
from comite.selection.packing import Packed, Packing, count_bits

_LEAF = 24
_SAMPLE = 48  # rows that choose a node's split
_SLACK = 1 - 2.0**-26  # covers the rounding of a distance


class Boxes(NamedTuple):
    """Each node's rows, and a box around them. The second child follows the first."""

    spans: Ints  # nodes by start, stop, and first child or 0
    ranges: Floats  # nodes by features by least and greatest
    bits: Array  # nodes by words by the bits that all rows have and that any has


class KDTree:
    """As `Index`, for plain Euclidean distances."""

    def __init__(self, points: Floats, n_categories: Ints) -> None:
        self.points, self.packing = points, Packing.learn(points, n_categories)
        self.n_categories = n_categories
        packed = self.packing.pack(points)
        self.order, spans = _grow(packed.numbers, packed.bits, self.packing.worth)
        self.rows = Packed._make(own[self.order] for own in packed)
        self.boxes = Boxes(spans, *_enclose(spans, self.rows.numbers, self.rows.bits))

    def nearest(self, queries: Floats, k: int, apart: Relations | None = None) -> tuple[Ints, Floats]:
        return self._search(queries, k, apart)[:2]

    def cost(self) -> float:
        """About the nanoseconds that a query takes for each row, from the steps of a few trial searches."""
        queries = self.points[:: -(-len(self.points) // 24)].copy()
        steps = self._search(queries, 8, None)[2] / len(queries) / len(self.points)
        return steps * (4 + 1.2 * len(self.packing.worth) + 0.6 * self.rows.numbers.shape[1])

    def _search(self, queries: Floats, k: int, apart: Relations | None) -> tuple[Ints, Floats, int]:
        apart, found, squares = start_search(len(self.points), len(queries), k, apart)
        tree = self.boxes, self.order, self.rows, self.packing.worth, self.points, self.n_categories
        return found, squares, _search(*tree, queries, self.packing.pack(queries), *apart, found, squares)


@kernel
def _grow(numbers: Floats, bits: Array, worth: Floats) -> tuple[Ints, Ints]:
    """The rows' order, and the nodes. Each is split at the mean of the feature or bit that varies most."""
    n_rows, n_numbers = numbers.shape
    order, spans, n_nodes = np.arange(n_rows), np.zeros((2 * n_rows, 3), np.int64), 1
    sums, squares = np.empty(n_numbers + 64 * len(worth)), np.empty(n_numbers)
    spans[0, 1] = n_rows
    for node in range(len(spans)):
        start, stop = spans[node, 0], spans[node, 1]
        if stop - start <= _LEAF:
            continue
        sums[:], squares[:], size = 0.0, 0.0, 0
        for i in range(start, stop, max((stop - start) // _SAMPLE, 1)):
            size += 1
            for f in range(n_numbers):
                sums[f] += numbers[order[i], f]
                squares[f] += numbers[order[i], f] ** 2
            for w in range(len(worth)):
                word = bits[order[i], w]
                while word:
                    less = word - np.uint64(1)
                    sums[n_numbers + 64 * w + count_bits(less & ~word)] += 1
                    word &= less
        best, widest = 0, 0.0
        for f in range(len(sums)):
            spread = (squares[f] if f < n_numbers else sums[f]) - sums[f] ** 2 / size
            if spread > widest:
                best, widest = f, spread
        middle, mean, at = start, sums[best] / size, best - n_numbers
        for i in range(start, stop):
            row = order[i]
            value = (
                numbers[row, best]
                if at < 0
                else float(bits[row, at >> 6] >> np.uint64(at & 63) & np.uint64(1))
            )
            order[i], order[middle] = order[middle], row
            middle += value <= mean
        if middle in (start, stop):
            middle = (start + stop) // 2
        spans[node, 2] = n_nodes
        spans[n_nodes, 0], spans[n_nodes, 1] = start, middle
        spans[n_nodes + 1, 0], spans[n_nodes + 1, 1] = middle, stop
        n_nodes += 2
    return order, spans[:n_nodes].copy()


@kernel
def _enclose(spans: Ints, numbers: Floats, bits: Array) -> tuple[Floats, Array]:
    ranges, masks = (
        np.empty((len(spans), numbers.shape[1], 2)),
        np.empty((len(spans), bits.shape[1], 2), np.uint64),
    )
    for node in range(len(spans) - 1, -1, -1):
        start, stop, child = spans[node, 0], spans[node, 1], spans[node, 2]
        for f in range(numbers.shape[1]):
            low, high = np.inf, -np.inf
            for i in range(child, child + 2) if child else range(start, stop):
                low = min(low, ranges[i, f, 0] if child else numbers[i, f])
                high = max(high, ranges[i, f, 1] if child else numbers[i, f])
            ranges[node, f, 0], ranges[node, f, 1] = low, high
        for w in range(bits.shape[1]):
            every, some = ~np.uint64(0), np.uint64(0)
            for i in range(child, child + 2) if child else range(start, stop):
                every &= masks[i, w, 0] if child else bits[i, w]
                some |= masks[i, w, 1] if child else bits[i, w]
            masks[node, w, 0], masks[node, w, 1] = every, some
    return ranges, masks


@kernel
def _search(
    boxes: Boxes,
    order: Ints,
    rows: Packed,
    worth: Floats,
    points: Floats,
    n_categories: Ints,
    queries: Floats,
    asked: Packed,
    relations: Ints,
    own: Ints,
    found: Ints,
    squares: Floats,
) -> int:
    """Depth first, into the nearer box first. Returns the number of steps."""
    stack, bounds = np.empty(len(boxes.spans) + 1, np.uint64), np.empty(len(boxes.spans) + 1)
    steps = 0
    for q in range(len(queries)):
        stack[0], bounds[0], size, limit = 0, 0.0, 1, np.inf
        while size:
            size -= 1
            if bounds[size] > limit:
                continue
            node = stack[size]
            child = np.uint64(boxes.spans[node, 2])
            if child > 0:
                other = child + np.uint64(1)
                a, b = _to_box(asked, q, boxes, child, worth), _to_box(asked, q, boxes, other, worth)
                stack[size], bounds[size] = other if a <= b else child, max(a, b)
                stack[size + 1], bounds[size + 1] = child if a <= b else other, min(a, b)
                size, steps = size + 2, steps + 5
                continue
            for i in range(np.uint64(boxes.spans[node, 0]), np.uint64(boxes.spans[node, 1])):
                steps += 1
                square = _to_row(asked, q, rows, i, worth, limit)
                if square > limit or is_barred(relations, order[i], own[q]):
                    continue
                # Summed in another order, it could round the other way.
                sure = at_fixed_precision(square * (1 - 1e-12)) == at_fixed_precision(square * (1 + 1e-12))
                if not (sure and asked.exact[q] and rows.exact[i]):
                    square = measure(queries[q], points[order[i]], n_categories, False)
                insert(order[i], square, found[q], squares[q])
                limit = squares[q, squares.shape[1] - 1] / _SLACK
    return steps


@inline
def _to_box(asked: Packed, q: int, boxes: Boxes, node: np.uint64, worth: Floats) -> float:
    total = 0.0
    for w in range(len(worth)):
        word, every, some = asked.bits[q, w], boxes.bits[node, w, 0], boxes.bits[node, w, 1]
        total += worth[w] * count_bits(((word & ~some) | (~word & every)) & asked.known[q, w])
    for f in range(asked.numbers.shape[1]):
        value = asked.numbers[q, f]
        gap = value - min(max(value, boxes.ranges[node, f, 0]), boxes.ranges[node, f, 1])
        total += gap * gap
    return total


@inline
def _to_row(asked: Packed, q: int, rows: Packed, i: int, worth: Floats, limit: float) -> float:
    total = 0.0
    for w in range(len(worth)):
        total += worth[w] * count_bits((asked.bits[q, w] ^ rows.bits[i, w]) & asked.known[q, w])
    if total <= limit:
        for f in range(asked.numbers.shape[1]):
            total += (asked.numbers[q, f] - rows.numbers[i, f]) ** 2
    return total
