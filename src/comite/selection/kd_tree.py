"""Exact nearest neighbours from a k-d tree, which skips most of a long table of few or nominal features."""

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import inline, kernel
from comite.selection.boxes import Boxes, into_boxes
from comite.selection.nearest import Relations, at_fixed_precision, insert, is_barred, measure, start_search
from comite.selection.packing import Packed, Packing, count_bits

_SLACK = 1 - 2.0**-26  # covers the rounding of a distance


class KDTree:
    """As `Index`, for plain Euclidean distances."""

    def __init__(self, points: Floats, n_categories: Ints) -> None:
        self.points, self.packing = points, Packing.learn(points, n_categories)
        self.n_categories = n_categories
        self.order, self.rows, self.boxes = into_boxes(self.packing.pack(points), self.packing.worth)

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
                size, steps = size + 2, steps + 5
                continue
            for i in range(np.uint64(boxes.spans[node, 0]), np.uint64(boxes.spans[node, 1])):
                steps += 1
                square = _to_row(asked, q, rows, i, worth, limit)
                if square > limit or _loses(square, order[i], found[q], squares[q]):
                    continue
                if is_barred(relations, order[i], own[q]):
                    continue
                # Summed in another order, it could round the other way.
                sure = at_fixed_precision(square * (1 - 1e-12)) == at_fixed_precision(square * (1 + 1e-12))
                if not (sure and asked.exact[q] and rows.exact[i]):
                    square = measure(queries[q], points[order[i]], n_categories, False)
                    steps += len(n_categories)
                insert(order[i], square, found[q], squares[q])
                limit = squares[q, squares.shape[1] - 1] / _SLACK
    return steps


@inline
def _loses(bound: float, row: int, found: Ints, squares: Floats) -> bool:
    """Whether it could at best tie with the farthest one found, which is earlier. Nominal rows tie often."""
    last = len(found) - 1
    return at_fixed_precision(bound * (1 - 1e-12)) >= squares[last] and row > found[last]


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
