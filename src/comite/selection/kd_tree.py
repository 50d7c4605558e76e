"""Exact nearest neighbours from a k-d tree, which skips most of a long table of few or nominal features."""

from typing import Any

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import inline, kernel
from comite.core.lanes import WIDTH, as_bits, count_bits, leading, load, lowest_bit, spread, store
from comite.selection.boxes import Boxes, Leaves, into_boxes
from comite.selection.nearest import Relations, at_fixed_precision, insert, is_barred, measure, start_search
from comite.selection.packing import Packed, Packing

_SLACK = 1 - 2.0**-26  # covers the rounding of a distance


class KDTree:
    """As `Index`, for plain Euclidean distances."""

    def __init__(self, points: Floats, n_categories: Ints) -> None:
        self.points, self.packing = points, Packing.learn(points, n_categories)
        self.n_categories = n_categories
        self.leaves, self.boxes = into_boxes(self.packing.pack(points), self.packing.worth)

    def nearest(self, queries: Floats, k: int, apart: Relations | None = None) -> tuple[Ints, Floats]:
        return self._search(queries, k, apart)[:2]

    def cost(self) -> float:
        """About the nanoseconds that a query takes for each row, from the steps of a few trial searches."""
        queries = self.points[:: -(-len(self.points) // 24)].copy()
        steps = self._search(queries, 8, None)[2] / len(queries) / len(self.points)
        return steps * (6 + 1.8 * len(self.packing.worth) + 0.9 * len(self.packing.numeric))

    def _search(self, queries: Floats, k: int, apart: Relations | None) -> tuple[Ints, Floats, int]:
        apart, found, squares = start_search(len(self.points), len(queries), k, apart)
        tree = self.boxes, self.leaves, self.packing.worth, self.points, self.n_categories
        return found, squares, _search(*tree, queries, self.packing.pack(queries), *apart, found, squares)


@kernel
def _search(
    boxes: Boxes,
    leaves: Leaves,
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
    distances, steps = np.empty(WIDTH), 0
    for q in range(len(queries)):
        stack[0], bounds[0], size, limit = 0, 0.0, 1, np.inf
        while size:
            size -= 1
            node = stack[size]
            if bounds[size] > limit or _loses(bounds[size], boxes.spans[node, 3], found[q], squares[q]):
                continue
            child = np.uint64(boxes.spans[node, 2])
            if child > 0:
                other = child + np.uint64(1)
                a, b = _to_box(asked, q, boxes, child, worth), _to_box(asked, q, boxes, other, worth)
                if b < a or (b == a and boxes.spans[other, 3] < boxes.spans[child, 3]):
                    child, other = other, child
                stack[size], bounds[size] = other, max(a, b)
                stack[size + 1], bounds[size + 1] = child, min(a, b)
                size, steps = size + 2, steps + 2
                continue
            start, stop = np.uint64(boxes.spans[node, 0]), np.uint64(boxes.spans[node, 1])
            for first in range(start, stop, WIDTH):
                lanes = _to_rows(asked, q, leaves, start, stop - start, first - start, worth)
                near, steps = as_bits(leading(stop - first) & (lanes <= limit)), steps + 1
                store(distances, 0, lanes)
                while near:
                    lane, near = lowest_bit(near), near & (near - np.uint64(1))
                    row, square = int(np.int64(leaves.order[first + lane])), distances[lane]
                    if _loses(square, row, found[q], squares[q]) or is_barred(relations, row, own[q]):
                        continue
                    if not (_rounds_surely(square) and asked.exact[q] and leaves.exact[row]):
                        square, steps = measure(queries[q], points[row], n_categories, False), steps + 1
                    insert(row, square, found[q], squares[q])
                    limit = squares[q, squares.shape[1] - 1] / _SLACK
    return steps


@inline
def _rounds_surely(square: float) -> bool:
    """Summed in another order, a distance could round the other way."""
    return at_fixed_precision(square * (1 - 1e-12)) == at_fixed_precision(square * (1 + 1e-12))


@inline
def _loses(bound: float, row: int, found: Ints, squares: Floats) -> bool:
    """Whether it could at best tie with the farthest one found, which is earlier. Nominal rows tie often."""
    last = len(found) - 1
    return at_fixed_precision(bound * (1 - 1e-12)) >= squares[last] and row > found[last]


@inline
def _to_box(asked: Packed, q: int, boxes: Boxes, node: np.uint64, worth: Floats) -> float:
    total = 0.0
    for w in range(len(worth)):
        word, every, some = asked.bits[q, w], boxes.bits[node, 0, w], boxes.bits[node, 1, w]
        total += worth[w] * count_bits(((word & ~some) | (~word & every)) & asked.known[q, w])
    for f in range(asked.numbers.shape[1]):
        value = asked.numbers[q, f]
        gap = value - min(max(value, boxes.ranges[node, 0, f]), boxes.ranges[node, 1, f])
        total += gap * gap
    return total


@inline
def _to_rows(asked: Packed, q: int, leaves: Leaves, start: Any, size: Any, i: Any, worth: Floats) -> Any:
    """Lanes of distances, from row `i` of the leaf at `start`."""
    total, n_words, n_numbers = spread(0.0), np.uint64(len(worth)), np.uint64(asked.numbers.shape[1])
    for w in range(n_words):
        words = load(leaves.bits, start * n_words + w * size + i)
        total = total + count_bits((words ^ asked.bits[q, w]) & asked.known[q, w]) * worth[w]
    for f in range(n_numbers):
        gaps = load(leaves.numbers, start * n_numbers + f * size + i) - asked.numbers[q, f]
        total = total + gaps * gaps
    return total
