"""`w * log2(w)`, the term that every entropy is a sum of."""

import numpy as np

from comite.core.arrays import Floats
from comite.core.kernels import inline, kernel

# A logarithm that is several times as fast as the C library's, and the same on every machine: a table
# for the mantissa's first nine bits, and three terms of the series for the rest. It is good to 1e-12.
_CENTRES = 1 + (np.arange(512) + 0.5) / 512
_INVERSES = 1 / _CENTRES
_LOGS = np.log2(_CENTRES).round(14)
_LOG2_E = 1.4426950408889634


@inline
def log2(x: float) -> float:
    bits = np.float64(x).view(np.int64)
    entry = (bits >> 43) & 511
    mantissa = np.int64((bits & (2**52 - 1)) | (1023 << 52)).view(np.float64)
    rest = mantissa * _INVERSES[entry] - 1.0
    series = rest * (_LOG2_E + rest * (-_LOG2_E / 2 + rest * (_LOG2_E / 3)))
    return (((bits >> 52) & 2047) - 1023) + _LOGS[entry] + series


@inline
def xlogx(weight: float, table: Floats) -> float:
    """Compiled twice: whole weights, such as a bootstrap sample's, are looked up in `table`."""
    if isinstance(weight, float):
        return weight * log2(weight)
    return table[np.uint64(weight)]


@kernel
def xlogx_table(largest: int) -> Floats:
    table = np.empty(largest + 1)
    for weight in range(largest + 1):
        table[weight] = xlogx(float(weight), table)
    return table
