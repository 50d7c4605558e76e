"""Build a k-d tree: nested boxes around packed rows."""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel
from comite.selection.packing import Packed, count_bits

_LEAF = 24
_SAMPLE = 48  # rows that choose a node's split


class Boxes(NamedTuple):
    """Each node's rows, and a box around them. The second child follows the first."""

    spans: Ints  # nodes by start, stop, first child or 0, and earliest row
    ranges: Floats  # nodes by features by least and greatest
    bits: Array  # nodes by words by the bits that all rows have and that any has


def into_boxes(packed: Packed, worth: Floats) -> tuple[Ints, Packed, Boxes]:
    """An order in which each box's rows lie together, the rows in that order, and the boxes."""
    order, spans = _grow(packed.numbers, packed.bits, worth)
    rows = Packed._make(own[order] for own in packed)
    return order, rows, Boxes(spans, *_enclose(spans, rows.numbers, rows.bits))


@kernel
def _grow(numbers: Floats, bits: Array, worth: Floats) -> tuple[Ints, Ints]:
    """The rows' order, and the nodes. Each is split at the mean of the feature or bit that varies most."""
    n_rows, n_numbers = numbers.shape
    order, spans, n_nodes = np.arange(n_rows), np.zeros((2 * n_rows, 4), np.int64), 1
    sums, squares = np.empty(n_numbers + 64 * len(worth)), np.empty(n_numbers)
    spans[0, 1] = n_rows
    for node in range(len(spans)):
        start, stop = spans[node, 0], spans[node, 1]
        if node == n_nodes:
            break
        spans[node, 3] = order[start:stop].min()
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
