"""Columns as a network's inputs: ramps for numbers, and indicators for categories and gaps."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import kernel

RAMP, LINE, CATEGORY, GAP = range(4)
_SAMPLE = 10_000


@dataclass(frozen=True)
class Inputs:
    kinds: Ints
    columns: Ints
    shapes: Floats  # inputs by (origin, slope, mean, scale)

    def __post_init__(self) -> None:
        if self.columns.shape != self.kinds.shape or self.shapes.shape != (len(self.kinds), 4):
            raise ValueError("The inputs' arrays do not fit together.")

    @classmethod
    def learn(cls, values: Floats, nominal: Bools, scales: Floats, n_ramps: int) -> "Inputs":
        """A number gets a softly clipped line, and a ramp between each two of its quantiles."""
        sample, found = np.ascontiguousarray(values[:, :: -(-values.shape[1] // _SAMPLE)]), []
        for c in np.flatnonzero(scales):
            known = np.sort(sample[c][~np.isnan(sample[c])]).clip(-1e150, 1e150)
            if 0 < len(known) < sample.shape[1]:
                found.append((GAP, c, 0.0, 0.0))
            if not len(known) or known[-1] - known[0] < 1e-150:
                continue
            if nominal[c]:
                codes = np.unique(known)
                found += [(CATEGORY, c, code, 0.0) for code in codes[int(len(codes) == 2) :]]
                continue
            low, middle, high = known[np.array([1, 10, 19]) * len(known) // 20]
            spread = (high - low) / 3 if high - low > 1e-150 else known[-1] - known[0]
            found.append((LINE, c, middle, 1 / spread))
            knots = np.unique(known[np.linspace(0, len(known) - 1, n_ramps + 1).astype(int)])
            if len(knots) > 2:
                found += [(RAMP, c, a, 1 / max(b - a, 1e-150)) for a, b in pairwise(knots)]
        table = np.array(found, float).reshape(-1, 4)
        kinds, sources = table[:, 0].astype(np.int64), table[:, 1].astype(np.int64)
        shapes = np.column_stack([table[:, 2:], np.zeros(len(table)), np.ones(len(table))])
        shapes[:, 2] = _encode(kinds, sources, shapes, sample)[:-1].mean(axis=1, dtype=np.float64)
        shapes[:, 3] = scales[sources]
        return cls(kinds, sources, shapes)

    def __call__(self, values: Floats) -> Array:
        """Inputs by rows, centred. The last input is a constant one."""
        return _encode(self.kinds, self.columns, self.shapes, values)


@kernel
def _encode(kinds: Ints, columns: Ints, shapes: Floats, values: Floats) -> Array:
    inputs = np.ones((len(kinds) + 1, values.shape[1]), np.float32)
    for i in range(len(kinds)):
        if not 0 <= columns[i] < len(values):
            raise ValueError("An input asks for a column that does not exist.")
        kind, column, origin, slope, mean = (
            kinds[i],
            values[columns[i]],
            shapes[i, 0],
            shapes[i, 1],
            shapes[i, 2],
        )
        for row in range(len(column)):
            value = column[row]
            x = min(max((value - origin) * slope, -1e6), 1e6)
            if kind == RAMP:
                x = min(max(x, 0.0), 1.0)
            elif kind == LINE:
                x = x / np.sqrt(1 + x * x / 9)
            else:
                x = np.float64(value == origin if kind == CATEGORY else np.isnan(value))
            inputs[i, row] = 0.0 if np.isnan(value) and kind != GAP else (x - mean) * shapes[i, 3]
    return inputs
