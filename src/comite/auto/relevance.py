"""Automatic relevance determination: how much each feature matters, by a Gaussian process's evidence."""

import numpy as np
from scipy.optimize import minimize

from comite.auto.algebra import cholesky, squared_distances, whitener
from comite.core.arrays import Floats, Ints

MAX_ROWS = 400
MAX_STEPS = 10  # stopping early also keeps the relevances from fitting noise


def relevances(points: Floats, features: Ints, y: Ints) -> Floats:
    """A stretch for each axis, learnt from the first rows. Axes of one feature share theirs."""
    points, y = points[:MAX_ROWS], y[:MAX_ROWS]
    groups = np.unique(features, return_inverse=True)[1]
    targets = np.eye(y.max() + 1)[y]
    spread = max(points.var(axis=0).sum(), 1e-9)
    n_groups = groups.max() + 1
    found = minimize(
        surprise,
        np.append(np.zeros(n_groups), -1.5),
        args=((points - points.mean(axis=0)) / np.sqrt(4 * spread), groups, targets - targets.mean(axis=0)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-7, 6)] * n_groups + [(-6, 3)],
        options={"maxfun": MAX_STEPS, "maxiter": MAX_STEPS},
    )
    return np.exp(found.x[groups] / 2)


def surprise(logs: Floats, points: Floats, groups: Ints, targets: Floats) -> tuple[float, Floats]:
    """Minus the log-posterior of the features' log-relevances and the log-noise, and its gradient.

    The kernel is Matérn 3/2, with its amplitude at the optimum. The prior draws relevances together.
    """
    n_rows, n_classes = targets.shape
    relevance, noise = logs[:-1], np.exp(logs[-1])
    stretched = points * np.exp(relevance[groups] / 2)
    radius = np.sqrt(6 * squared_distances(stretched, stretched))
    falloff = np.exp(-radius)
    factor = cholesky((1 + radius) * falloff + 1, noise)
    root = whitener(factor)
    inverse = root.T @ root
    alphas = inverse @ targets
    misfit = np.vdot(alphas, targets)
    n_outputs = min(n_classes - 1, 3)  # more classes share their evidence, and must not drown the prior
    value = n_outputs * (np.log(factor.diagonal()).sum() + n_rows * np.log(misfit) / 2)

    by_kernel = n_outputs / 2 * (inverse - (n_rows / misfit * alphas) @ alphas.T)
    by_distance = -3 * falloff * by_kernel
    by_axis = 2 * (by_distance.sum(axis=1) @ stretched**2 - (stretched * (by_distance @ stretched)).sum(0))
    mean = relevance.mean()
    apart = relevance - mean
    gradient = np.bincount(groups, by_axis) + apart + mean / (10 * len(relevance))
    return value + apart @ apart / 2 + mean**2 / 20, np.append(gradient, noise * by_kernel.trace())
