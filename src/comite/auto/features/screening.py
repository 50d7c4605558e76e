"""How much a new column would tell that a model does not yet know."""

import numpy as np

from comite.core.arrays import Floats
from comite.core.kernels import kernel

_N_EDGES, _SAMPLE = 15, 128
_RIDGE = 2.0


def promise(columns: Floats, gradients: Floats, hessians: Floats) -> Floats:
    """For each column, what a Newton step in each of its bins would gain beyond chance."""
    sample = np.sort(columns[:, :: -(-columns.shape[1] // _SAMPLE)], axis=1)
    edges = sample[:, np.arange(1, _N_EDGES + 1) * sample.shape[1] // (_N_EDGES + 1)]
    return _gains(columns, np.ascontiguousarray(edges), gradients, hessians)


@kernel
def _gains(columns: Floats, edges: Floats, gradients: Floats, hessians: Floats) -> Floats:
    gains, bins = np.zeros(len(columns)), np.empty(columns.shape[1], np.int64)
    sums = np.empty((2 * _N_EDGES + 2, 2))
    for c in range(len(columns)):
        for row in range(len(bins)):
            value, below = columns[c, row], 0
            for e in range(_N_EDGES):
                below += value > edges[c, e]
            bins[row] = below
        for output in range(len(gradients)):
            sums[:] = 0.0
            for row in range(len(bins)):
                # A value on an edge may be a common one, and has a bin to itself.
                value, b = columns[c, row], int(bins[row])
                b = 2 * _N_EDGES + 1 if np.isnan(value) else 2 * b + (value == edges[c, min(b, _N_EDGES - 1)])
                sums[np.uint64(b), 0] += gradients[output, row]
                sums[np.uint64(b), 1] += hessians[output, row]
            for b in range(len(sums)):
                gains[c] += (sums[b, 0] ** 2 - 0.5 * sums[b, 1]) / (sums[b, 1] + _RIDGE)
    return gains
