"""Positive definite systems, straight from LAPACK: on small tables SciPy's checks cost more than the work."""

import numpy as np
from scipy.linalg import lapack

from comite.core.arrays import Floats


def squared_distances(a: Floats, b: Floats) -> Floats:
    distances = (-2 * a) @ b.T
    distances += np.square(a).sum(axis=1)[:, None]
    distances += np.square(b).sum(axis=1)
    return np.maximum(distances, 0, out=distances)


def cholesky(symmetric: Floats, ridge: float) -> Floats:
    """The lower factor of the matrix with `ridge` added to its diagonal. The matrix is used up."""
    symmetric.flat[:: len(symmetric) + 1] += ridge
    by_columns = symmetric if symmetric.flags.f_contiguous else symmetric.T
    factor, failure = lapack.dpotrf(by_columns, lower=True, overwrite_a=True)
    if failure:
        raise np.linalg.LinAlgError("The matrix is not positive definite.")
    return factor


def solve(factor: Floats, targets: Floats) -> Floats:
    return lapack.dpotrs(factor, targets, lower=True)[0]


def whitener(factor: Floats) -> Floats:
    """The factor's inverse `W`. The matrix's inverse is `W.T @ W`."""
    return lapack.dtrtri(factor, lower=True)[0]


def inverse_diagonal(factor: Floats) -> Floats:
    return np.square(whitener(factor)).sum(axis=0)
