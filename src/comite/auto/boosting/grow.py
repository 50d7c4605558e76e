"""Grow one tree, always splitting the leaf that gains most.

A row's gradient and Hessian are fixed-point halves of one 64-bit integer. One addition then sums both,
and a leaf's histogram is exactly its parent's less its sibling's. Histograms are cumulative over the bins.
A tree serves all classes: its splits are chosen to tell a random half of them from the rest.
"""

from typing import NamedTuple

import numpy as np

from comite.auto.boosting.trees import COLUMN, HIGH, LEAF, LOW, UNUSED
from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import helper, inline


class Grower(NamedTuple):
    """The table, the rules, and room to work in."""

    bins: Array  # columns by rows; bin 0 is for a missing value
    n_bins: Ints
    nominal: Bools
    n_cuts: int  # tried at random for each column; 0 for all
    ridge: float
    least_hessian: float  # of a leaf
    packed: Ints  # each row's gradient and Hessian
    unit: float  # of the packed gradients and Hessians
    rows: Array  # the tree's sample, leaf after leaf
    spare: Array
    ranges: Ints  # each leaf's part of `rows`
    histograms: Ints  # slots by columns by bins
    slots: Ints  # each leaf's
    gains: Floats  # of each leaf's best split
    best: Ints  # leaves by the fields of a split
    importances: Floats  # each column's gains so far


@inline
def scramble(key: np.uint64, salt: np.uint64) -> float:
    """A number in [0, 1) that looks random."""
    bits = (key ^ salt) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)
    return np.int64(bits >> np.uint64(11)) * 2.0**-53


@helper
def grow(g: Grower, n_rows: int, columns: Ints, salt: np.uint64, splits: Array) -> None:
    g.ranges[0, 0], g.ranges[0, 1], g.slots[0] = 0, n_rows, 0
    _count(g, g.rows[:n_rows], columns, g.histograms[0])
    _search(g, g.slots[0], columns, salt)  # a literal 0 would compile it a second time
    for new in range(1, len(splits) + 1):
        leaf = 0
        for other in range(new):
            leaf = other if g.gains[other] > g.gains[leaf] else leaf
        if g.gains[leaf] <= 0:
            splits[new - 1, LEAF] = UNUSED
            return
        for field in range(4):
            splits[new - 1, field] = g.best[leaf, field]
        g.importances[g.best[leaf, COLUMN]] += g.gains[leaf]
        if new == len(splits):
            return
        _partition(g, leaf, new)
        is_smaller = g.ranges[new, 1] - g.ranges[new, 0] < g.ranges[leaf, 1] - g.ranges[leaf, 0]
        small, large = (new, leaf) if is_smaller else (leaf, new)
        g.slots[large] = g.slots[leaf]
        g.slots[small] = new
        part, rest = g.histograms[new], g.histograms[g.slots[large]]
        _count(g, g.rows[g.ranges[small, 0] : g.ranges[small, 1]], columns, part)
        for c in range(len(columns)):
            for b in range(g.n_bins[columns[c]]):
                rest[c, b] -= part[c, b]
        _search(g, leaf, columns, salt + np.uint64(new << 41))
        _search(g, new, columns, salt + np.uint64(new << 41 | 1 << 40))


@inline
def _partition(g: Grower, leaf: int, new: int) -> None:
    column, low, high = g.bins[g.best[leaf, COLUMN]], g.best[leaf, LOW], g.best[leaf, HIGH]
    rows, n_kept, n_moved = g.rows[g.ranges[leaf, 0] : g.ranges[leaf, 1]], np.uint64(0), np.uint64(0)
    for row in rows:
        moves = np.uint64((column[row] >= low) & (column[row] <= high))
        rows[n_kept], g.spare[n_moved] = row, row
        n_kept, n_moved = n_kept + np.uint64(1) - moves, n_moved + moves
    for i in range(n_moved):
        rows[n_kept + np.uint64(i)] = g.spare[i]
    g.ranges[new, 1] = g.ranges[leaf, 1]
    g.ranges[new, 0] = g.ranges[leaf, 1] = g.ranges[leaf, 0] + np.int64(n_kept)


@helper
def _count(g: Grower, rows: Array, columns: Ints, histograms: Ints) -> None:
    for c in range(len(columns)):
        for b in range(g.n_bins[columns[c]]):
            histograms[c, b] = 0
    for c in range(0, len(columns) - 2, 3):  # three columns share the work of fetching a row
        x, y, z = g.bins[columns[c]], g.bins[columns[c + 1]], g.bins[columns[c + 2]]
        of_x, of_y, of_z = histograms[c], histograms[c + 1], histograms[c + 2]
        for row in rows:
            both = g.packed[row]
            of_x[x[row]] += both
            of_y[y[row]] += both
            of_z[z[row]] += both
    for c in range(len(columns) - len(columns) % 3, len(columns)):
        x, of_x = g.bins[columns[c]], histograms[c]
        for row in rows:
            of_x[x[row]] += g.packed[row]
    for c in range(len(columns)):
        total = 0
        for b in range(g.n_bins[columns[c]]):
            total += histograms[c, b]
            histograms[c, b] = total


@helper
def _search(g: Grower, leaf: int, columns: Ints, salt: np.uint64) -> None:
    """Note the leaf's best split."""
    histograms, best = g.histograms[g.slots[leaf]], 0.0
    whole = histograms[0, g.n_bins[columns[0]] - 1]
    gradient, hessian = _unpack(g, whole)
    for c in range(len(columns) if hessian > 2 * g.least_hessian else 0):
        sums, column = histograms[c], columns[c]
        has_gaps, nominal, first, last = sums[0] != 0, g.nominal[column], 0, g.n_bins[column] - 1
        while first < last and sums[np.uint64(first)] == 0:
            first += 1
        while last > first and sums[np.uint64(last - 1)] == whole:
            last -= 1
        n_cuts = last - first + nominal
        at_random = 0 < g.n_cuts < n_cuts and not nominal
        for attempt in range(g.n_cuts if at_random else n_cuts):
            high = first + (
                int(n_cuts * scramble(np.uint64(c << 8 | attempt), salt)) if at_random else attempt
            )
            # A category is set against the rest. Missing values go to either side of a number's cut.
            for low in range(high, high + 1) if nominal else range(1 + (has_gaps and high > 0)):
                inside = sums[np.uint64(high)] - (sums[np.uint64(low - 1)] if low else 0)
                score = _score(g, inside, whole - inside)
                if score > best:
                    best = score
                    g.best[leaf, COLUMN], g.best[leaf, LOW], g.best[leaf, HIGH] = column, low, high
    g.best[leaf, LEAF], g.gains[leaf] = leaf, best - gradient * gradient / (hessian + g.ridge) - 1e-9


@inline
def _score(g: Grower, inside: int, outside: int) -> float:
    """Twice the fall in loss that Newton steps in both parts promise, or 0 if a part is too light."""
    (g1, h1), (g2, h2) = _unpack(g, inside), _unpack(g, outside)
    score = (g1 * g1 * (h2 + g.ridge) + g2 * g2 * (h1 + g.ridge)) / ((h1 + g.ridge) * (h2 + g.ridge))
    return score if min(h1, h2) > g.least_hessian else 0.0


@inline
def _unpack(g: Grower, both: int) -> tuple[float, float]:
    return (both >> 32) * g.unit, (both & 0xFFFFFFFF) * g.unit
