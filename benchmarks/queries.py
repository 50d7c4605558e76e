"""The rows that comite and DESlib both get in the comparisons of selection."""

from typing import Any

import numpy as np

from benchmarks.clock import Work

K = 7
ONE_BY_ONE = 50
Part = tuple[np.ndarray, np.ndarray]


def halves(path: str) -> tuple[Part, Part, np.ndarray]:
    """Half of the training rows for the pool, half for validation, and the test rows."""
    arrays = np.load(f"{path}.npz")
    X, y = arrays["scaled"], arrays["y"]
    return (X[::2], y[::2]), (X[1::2], y[1::2]), arrays["test"]


def answering(model: Any, test: np.ndarray, n_rows: int) -> Work:
    """One batch of `n_rows` test rows, repeated as needed; or with 1, `ONE_BY_ONE` rows, each alone."""
    rows = np.resize(test, (max(n_rows, ONE_BY_ONE), test.shape[1]))
    batches = np.split(rows, ONE_BY_ONE if n_rows == 1 else 1)
    return lambda: [model.predict(batch) for batch in batches]
