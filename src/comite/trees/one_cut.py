"""Draw one cut, and find its gain straight from a node's rows, which are in the order of their classes."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import inline
from comite.core.lanes import WIDTH, leading, load, spread, total, where
from comite.trees.builder import TreeBuilder
from comite.trees.cells import GAP
from comite.trees.entropy import parted
from comite.trees.gains import NO_SPLIT, Tally
from comite.trees.ranks import Extent, Reading, highest_under, rank_in
from comite.trees.sampling import uniform
from comite.trees.splits import midpoint
from comite.trees.words import ONE, ZERO, Index, last_up_to, pick

_FEW_ROWS = 24  # their ranks are scanned sooner than many levels are searched
_LONG_RUN = 32  # rows of one class, on average, that repay a search for their end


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
    """The place of each row's class, and where each class's rows end."""
    if node.stop - node.start < np.uint64(_LONG_RUN * len(tally.present)):
        for i in range(node.start, node.stop):
            place = tree.places[i] = tally.classes[tree.y[tree.rows[i]]].place
            tree.stops[0, place] = i + ONE - node.start
        return
    start = node.start
    for j in range(len(tally.present)):
        stop = last_up_to(last_rows[tally.present[j].label], tree.rows, start, node.stop) + ONE
        for i in range(start, stop):
            tree.places[i] = j
        tree.stops[0, j], start = stop - node.start, stop


@inline
def gain_of_cut(
    tree: TreeBuilder, node: np.record, reading: Reading, tally: Tally, cut: Index, least: float
) -> float:
    """Each side must have `least` units."""
    left, purity, start, thinned = 0, 0.0, ZERO, np.uint64(reading.start != node.start)
    for j in range(len(tally.present)):
        stop = tree.stops[thinned, j]
        own = _weight_up_to(cut, tree, reading, start, stop)
        left, purity, start = left + own, purity + parted(own, tally.present[j].units, tally.scale), stop
    gain = tally.impurity + purity - parted(left, tally.weight, tally.scale)
    return gain if min(left, tally.weight - left) >= least else NO_SPLIT


@inline
def _weight_up_to(rank: Index, tree: TreeBuilder, reading: Reading, start: Index, stop: Index) -> int:
    """Of some of a reading's rows."""
    sums, last = spread(np.int64(0)), rank << reading.shift
    while start + WIDTH < stop:
        left = (load(tree.ranks, reading.at + start) & reading.mask) <= last
        sums, start = sums + where(left, load(tree.weights, reading.start + start), 0), start + WIDTH
    left = leading(stop - start) & ((load(tree.ranks, reading.at + start) & reading.mask) <= last)
    return total(sums + where(left, load(tree.weights, reading.start + start), 0))
