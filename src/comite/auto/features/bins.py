"""Cut columns into bins of about equally many rows."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import kernel

_SAMPLE = 20_000  # rows that place the edges
_BETWEEN = 0.499_137  # not a half, where rounding would decide the side of a value that lies midway


def learn_edges(columns: Floats, n_edges: int) -> Floats:
    """Columns by rising edges, padded with infinity."""
    edges = np.full((len(columns), n_edges), np.inf)
    _place(np.sort(columns[:, :: -(-columns.shape[1] // _SAMPLE)], axis=1), edges)
    return edges


@kernel
def _place(ordered: Floats, edges: Floats) -> None:
    """A value that fills a bin gets one to itself."""
    ends = np.empty(ordered.shape[1] + 1, np.int64)
    for c in range(len(ordered)):
        values, n_values = ordered[c], 0
        for i in range(len(values)):
            if not np.isnan(values[i]) and (i + 1 == len(values) or values[i] != values[i + 1]):
                ends[n_values] = i + 1
                n_values += 1
        start, n_edges = 0, 0
        for v in range(n_values - 1):
            room = edges.shape[1] - n_edges
            size = (ends[n_values - 1] - start) / (room + 1)
            if room and (n_values - 1 - v <= room or max(ends[v] - start, ends[v + 1] - ends[v]) >= size):
                edges[c, n_edges] = (1 - _BETWEEN) * values[ends[v] - 1] + _BETWEEN * values[ends[v]]
                start, n_edges = ends[v], n_edges + 1


@kernel
def to_bins(columns: Floats, edges: Floats) -> Array:
    """Columns by rows: 0 for a missing value, and else one more than the number of edges below it."""
    bins = np.zeros(columns.shape, np.uint8)
    for c in range(min(len(columns), len(edges)) if edges.shape[1] else 0):
        own, values, below, size = edges[c], columns[c], bins[c], edges.shape[1]
        while size > 1:  # all rows take each step of the binary search together, so their waits overlap
            half = size // 2
            later = own[half - 1 :]
            for row in range(len(values)):
                below[row] += half * (later[below[row]] < values[row])
            size -= half
        for row in range(len(values)):
            below[row] = 0 if np.isnan(values[row]) else below[row] + 1 + (own[below[row]] < values[row])
    return bins
