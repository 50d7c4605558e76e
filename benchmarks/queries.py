"""The rows that comite and DESlib both get in the comparisons of selection."""

import numpy as np

K = 7
ONE_BY_ONE = 50


def halves(path):
    """Half of the training rows for the pool, half for validation, and the test rows."""
    arrays = np.load(f"{path}.npz")
    X, y = arrays["scaled"], arrays["y"]
    return (X[::2], y[::2]), (X[1::2], y[1::2]), arrays["test"]


def answering(model, test, n_rows):
    """One batch of `n_rows` test rows, repeated as needed; or with 1, `ONE_BY_ONE` rows, each alone."""
    rows = np.resize(test, (max(n_rows, ONE_BY_ONE), test.shape[1]))
    batches = np.split(rows, ONE_BY_ONE if n_rows == 1 else 1)
    return lambda: [model.predict(batch) for batch in batches]
