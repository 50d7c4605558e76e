"""Sums, differences, products and ratios of two numbers, which trees can only approach by many cuts."""

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import kernel

SUM, DIFFERENCE, PRODUCT, RATIO = range(4)


def all_formulas(features: Ints) -> Ints:
    """Formulas by (operation, first feature, second feature)."""
    first, second = (features[side] for side in np.triu_indices(len(features), 1))
    return np.column_stack([np.tile(np.arange(4), len(first)), first.repeat(4), second.repeat(4)])


@kernel
def calculate(formulas: Ints, columns: Floats) -> Floats:
    """Formulas by rows. Single precision makes equal what differs only by rounding."""
    results = np.empty((len(formulas), columns.shape[1]))
    for f in range(len(formulas)):
        if not (0 <= formulas[f, 1] < len(columns) and 0 <= formulas[f, 2] < len(columns)):
            raise ValueError("A formula asks for a feature that does not exist.")
        operation, first, second = formulas[f, 0], columns[formulas[f, 1]], columns[formulas[f, 2]]
        for row in range(len(first)):
            a, b = first[row], second[row]
            if operation == SUM:
                result = a + b
            elif operation == DIFFERENCE:
                result = a - b
            else:
                result = a * b if operation == PRODUCT else a / b
            results[f, row] = np.float32(-1e30 if result < -1e30 else 1e30 if result > 1e30 else result)
    return results
