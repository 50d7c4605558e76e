"""Draw one cut, and find its gain straight from a node's rows, which are in the order of their classes."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import inline
from comite.trees.builder import TreeBuilder
from comite.trees.cells import GAP
from comite.trees.entropy import parted
from comite.trees.gains import NO_SPLIT, Tally
from comite.trees.ranks import Extent, Reading, bits_in, highest_under, rank_in
from comite.trees.sampling import uniform
from comite.trees.splits import midpoint
from comite.trees.words import ONE, ZERO, Index, last_up_to, pick

_FEW_ROWS = 24  # their ranks are scanned sooner than many levels are searched
_LONG_RUN = 32  # rows of one class, on average, that repay a vectorised loop


@inline
def draw_cut(
    levels: Floats, ranks: Array, reading: Reading, extent: Extent, chance: Array
) -> tuple[float, Index]:
    """A threshold between the lowest and the highest value, and the last rank that it sends left."""
    low, high = extent
    if levels[high] == GAP:
        high = highest_under(high, ranks, reading)[0]
        if low == high:
            return midpoint(levels[low], GAP), low
    share = uniform(chance)
    threshold = levels[low] * (1 - share) + levels[high] * share
    threshold = threshold if levels[low] <= threshold < levels[high] else levels[low]
    if reading.size > _FEW_ROWS or high - low < np.uint64(8):
        return threshold, last_up_to(threshold, levels, low, high)
    for i in range(reading.size):
        rank = rank_in(ranks, reading, i)
        low = max(low, pick(levels[rank] <= threshold, rank, ZERO))
    return threshold, low


@inline
def note_classes(tree: TreeBuilder, node: np.record, tally: Tally, last_rows: Array) -> None:
    """The place of each row's class and, if the runs are long, where each class's ends."""
    if not _has_long_runs(node.stop - node.start, tally):
        for i in range(node.start, node.stop):
            tree.places[i] = tally.classes[tree.y[tree.rows[i]]].place
        return
    start = node.start
    for j in range(len(tally.present)):
        label = tally.present[j].label
        stop = last_up_to(last_rows[label], tree.rows, start, node.stop) + ONE
        for i in range(start, stop):
            tree.places[i] = j
        tally.classes[label].stop, start = stop - node.start, stop


@inline
def _has_long_runs(size: Index, tally: Tally) -> bool:
    return bool(size >= np.uint64(_LONG_RUN * len(tally.present)))


@inline
def gain_of_cut(
    tree: TreeBuilder, node: np.record, reading: Reading, tally: Tally, cut: Index, least: float
) -> float:
    """Each side must have `least` units."""
    weights, present, last = tree.weights, tally.present, np.uint32(cut << reading.shift)
    left, before, purity, start = 0, 0, 0.0, ZERO
    by_runs = reading.start == node.start and _has_long_runs(reading.size, tally)
    for i in range(ZERO if by_runs else reading.size):  # each class keeps the running sum at its last row
        left += pick(bits_in(tree.ranks, reading, i) <= last, weights[reading.start + i], 0)
        tally.classes[tree.places[reading.start + i]].left = left
    for j in range(len(present)):
        own = tally.classes[present[j].label]
        if by_runs:
            for i in range(start, own.stop):
                left += weights[reading.start + i] & -np.int64(bits_in(tree.ranks, reading, i) <= last)
            start = own.stop
        else:
            left = tally.classes[j].left
        purity, before = purity + parted(left - before, own.total, tally.scale), left
    gain = tally.impurity + purity - parted(left, tally.weight, tally.scale)
    return gain if min(left, tally.weight - left) >= least else NO_SPLIT
