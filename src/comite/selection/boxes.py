"""Build a k-d tree: nested boxes around packed rows."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import helper, kernel
from comite.core.lanes import WIDTH, lowest_bit
from comite.selection.packing import Packed

_LEAF = 64
_SAMPLE = 48  # rows that choose a node's split


class Boxes(NamedTuple):
    """Each node's rows, and a box around them. The second child follows the first."""

    spans: Ints  # nodes by start, stop, first child or 0, and earliest row
    ranges: Floats  # nodes by least and greatest by features
    bits: Array  # nodes by the bits that all rows have and that any has, by words


class Leaves(NamedTuple):
    """Leaf after leaf, each one's rows by columns, which lanes can read."""

    order: Ints
    numbers: Floats
    bits: Array
    exact: Bools  # by the rows' own positions


def into_boxes(packed: Packed, worth: Floats) -> tuple[Leaves, Boxes]:
    order, spans = _grow(packed.numbers, packed.bits, worth)
    numbers, bits = (_by_columns(own, order, spans) for own in (packed.numbers, packed.bits))
    boxes = Boxes(spans, *_enclose(spans, order, packed.numbers, packed.bits))
    return Leaves(order, numbers, bits, packed.exact), boxes


@kernel
def _grow(numbers: Floats, bits: Array, worth: Floats) -> tuple[Ints, Ints]:
    """The rows' order, and the nodes. Each is split at the mean of the feature or bit that varies most."""
    n_rows, n_numbers = numbers.shape
    order, spans, n_nodes = np.arange(n_rows).astype(np.uint32), np.empty((2 * n_rows, 4), np.int64), 1
    sums, squares, right = np.empty(n_numbers + 64 * len(worth)), np.empty(n_numbers), np.empty_like(order)
    spans[0, 0], spans[0, 1] = 0, n_rows
    for node in range(len(spans)):
        if node == n_nodes:
            break
        start, stop = spans[node, 0], spans[node, 1]
        rows, spans[node, 2], spans[node, 3] = order[start:stop], 0, order[start]
        if len(rows) <= _LEAF:
            continue
        best, mean = _widest(numbers, bits, rows, sums, squares)
        n_left, n_right, at = np.uint64(0), np.uint64(0), np.uint64(best - n_numbers)
        for row in rows:
            if best < n_numbers:
                goes_right = numbers[row, np.uint64(best)] > mean
            else:
                goes_right = bits[row, at >> np.uint64(6)] >> (at & np.uint64(63)) & np.uint64(1) > 0
            rows[n_left], right[n_right] = row, row
            n_left, n_right = n_left + np.uint64(not goes_right), n_right + np.uint64(goes_right)
        for i in range(n_right):
            rows[n_left + i] = right[i]
        middle = start + np.int64(n_left) if n_left and n_right else (start + stop) // 2
        spans[node, 2] = n_nodes
        spans[n_nodes, 0], spans[n_nodes, 1] = start, middle
        spans[n_nodes + 1, 0], spans[n_nodes + 1, 1] = middle, stop
        n_nodes += 2
    return order, spans[:n_nodes].copy()


@helper
def _widest(numbers: Floats, bits: Array, rows: Array, sums: Floats, squares: Floats) -> tuple[int, float]:
    """The feature or, after those, the bit that varies most in a sample of the rows, and its mean."""
    n_numbers, size = numbers.shape[1], 0
    for f in range(len(sums)):
        sums[f] = 0.0
    for f in range(n_numbers):
        squares[f] = 0.0
    for i in range(0, len(rows), max(len(rows) // _SAMPLE, 1)):
        row, size = rows[i], size + 1
        for f in range(n_numbers):
            sums[f] += numbers[row, f]
            squares[f] += numbers[row, f] ** 2
        for w in range(bits.shape[1]):
            word = bits[row, w]
            while word:
                sums[np.uint64(n_numbers + 64 * w) + lowest_bit(word)] += 1
                word &= word - np.uint64(1)
    best, widest = 0, 0.0
    for f in range(len(sums)):
        spread = (squares[f] if f < n_numbers else sums[f]) * size - sums[f] ** 2
        if spread > widest:
            best, widest = f, spread
    return best, sums[best] / size


@kernel
def _by_columns(table: Array, order: Ints, spans: Ints) -> Array:
    width = table.shape[1]
    cells = np.zeros(table.size + int(WIDTH), table.dtype)
    for node in range(len(spans)):
        start, size = spans[node, 0], spans[node, 1] - spans[node, 0]
        for i in range(0 if spans[node, 2] else size):
            for f in range(width):
                cells[np.uint64(start * width + f * size + i)] = table[order[start + i], f]
    return cells


@kernel
def _enclose(spans: Ints, order: Ints, numbers: Floats, bits: Array) -> tuple[Floats, Array]:
    ranges = np.empty((len(spans), 2, numbers.shape[1]))
    masks = np.empty((len(spans), 2, bits.shape[1]), np.uint64)
    for node in range(len(spans) - 1, -1, -1):
        start, stop, child = spans[node, 0], spans[node, 1], spans[node, 2]
        low, high, every, some = ranges[node, 0], ranges[node, 1], masks[node, 0], masks[node, 1]
        low[:], high[:], every[:], some[:] = np.inf, -np.inf, ~np.uint64(0), 0
        for i in range(child, child + 2) if child else range(start, stop):
            for f in range(len(low)):
                low[f] = min(low[f], ranges[i, 0, f] if child else numbers[order[i], f])
                high[f] = max(high[f], ranges[i, 1, f] if child else numbers[order[i], f])
            for w in range(len(every)):
                every[w] &= masks[i, 0, w] if child else bits[order[i], w]
                some[w] |= masks[i, 1, w] if child else bits[order[i], w]
    return ranges, masks
