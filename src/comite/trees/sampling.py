"""Random draws inside kernels (SplitMix64), which depend on a seed and on no library's version."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.kernels import inline, kernel


@inline
def uniform(state: Array) -> float:
    """The next number in [0, 1). `state` holds one unsigned 64-bit integer."""
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = state[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@kernel
def bootstrap(seeds: Array, n_rows: int) -> Floats:
    """How often each of `n_rows` draws with replacement hits each row; seeds by rows."""
    counts = np.empty((len(seeds), n_rows))
    state = np.empty(1, np.uint64)
    for sample in range(len(seeds)):
        state[0] = ~seeds[sample]  # not the stream that the same seed gives the tree
        for row in range(n_rows):
            counts[sample, row] = 0.0
        for _ in range(n_rows):
            counts[sample, np.uint64(uniform(state) * n_rows)] += 1.0
    return counts
