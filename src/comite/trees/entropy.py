"""Weights in fixed point, and `w * log2(w)`, the term that every entropy is a sum of."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import intrinsic

from comite.core.arrays import Floats
from comite.core.kernels import inline, kernel

TOLERANCE = 1e-6  # weights and gains that are this close are equal, so rounding decides nothing

# A logarithm that is several times as fast as the C library's, and the same on every machine: a table
# for the mantissa's first nine bits, and three terms of the series for the rest. It is good to 1e-12.
_CENTRES = 1 + (np.arange(512) + 0.5) / 512
_INVERSES = 1 / _CENTRES
_LOGS = np.log2(_CENTRES).round(14)
_LOG2_E = 1.4426950408889634
# `a * b + c` in one step. Left to LLVM, it would be rounded differently on different machines.
_fma: Any = intrinsic(lambda _, a, b, c: (a(a, a, a), lambda context, builder, _, own: builder.fma(*own)))


class Scale(NamedTuple):
    """A tree counts weight in whole units, about 2**61 in all.

    Sums are then exact in any order, and a node's weights less one child's are exactly the other's.
    """

    unit: float
    shift: np.uint64  # from units to rows
    whole: bool  # whether all of a node's weights are whole numbers of rows, as in a bootstrap sample
    table: Floats  # of `xlogx`, for those


def units(totals: Floats) -> Floats:
    """The unit of each tree, from the weight of its sample."""
    return np.ldexp(1.0, np.maximum(np.frexp(totals)[1] - 61, -1000))


@inline
def scale_of(unit: float, whole: bool, table: Floats) -> Scale:
    return Scale(
        unit, np.uint64(1023 - (np.float64(unit).view(np.int64) >> 52)) & np.uint64(63), whole, table
    )


@inline
def log2(x: float) -> float:
    bits = np.float64(x).view(np.int64)
    entry = (bits >> 43) & 511
    mantissa = np.int64((bits & (2**52 - 1)) | (1023 << 52)).view(np.float64)
    rest = _fma(mantissa, _INVERSES[entry], -1.0)
    slope = _fma(rest, _fma(rest, _LOG2_E / 3, -_LOG2_E / 2), _LOG2_E)
    return _fma(rest, slope, ((bits >> 52) - 1023) + _LOGS[entry])


@inline
def xlogx(n_units: int, scale: Scale) -> float:
    if scale.whole:
        return scale.table[np.uint64(n_units) >> scale.shift]
    weight = n_units * scale.unit
    return weight * log2(weight)


@inline
def parted(left: int, total: int, scale: Scale) -> float:
    return xlogx(left, scale) + xlogx(total - left, scale)


@kernel
def fill_xlogx(table: Floats) -> None:
    for weight in range(len(table)):
        table[weight] = weight * log2(float(weight))
