"""Discriminant analysis with heavy tails: linear, quadratic or naive, by how covariances are shared."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from comite.auto.algebra import cholesky, whitener
from comite.core.arrays import Floats, Ints

FREEDOM = 8  # of Student's t, so that one odd value cannot decide a class
PRIOR_ROWS = 2  # that each class borrows from the pooled covariance


class Shape(NamedTuple):
    own: float  # the share of a class's own covariance, against the pooled one
    sphere: float  # the share that is then given to a sphere
    naive: bool = False  # features are independent within a class


@dataclass(frozen=True)
class Discriminant:
    means: Floats
    whiteners: Floats  # classes by axes by axes
    offsets: Floats

    def __call__(self, points: Floats) -> Floats:
        distances = [
            np.square((points - mean) @ root.T).sum(axis=1)
            for mean, root in zip(self.means, self.whiteners, strict=True)
        ]
        return self.offsets - (points.shape[1] + FREEDOM) / 2 * np.log1p(np.transpose(distances) / FREEDOM)


def train_discriminant(
    points: Floats, y: Ints, weights: Floats, n_classes: int, shape: Shape
) -> Discriminant:
    counts = np.bincount(y, weights, n_classes)
    means = (y == np.arange(n_classes)[:, None]) * weights @ points / np.maximum(counts, 1e-300)[:, None]
    residuals = (points - means[y]) * np.sqrt(weights)[:, None]
    scatters = [part.T @ part for part in (residuals[y == label] for label in range(n_classes))]
    pooled = np.sum(scatters, axis=0) / counts.sum()
    ridge = shape.sphere * max(pooled.diagonal().mean(), 1e-6)

    def root(scatter: Floats, count: float) -> Floats:
        own = shape.own * (scatter - count * pooled) / (count + PRIOR_ROWS)
        covariance = np.diag((pooled + own).diagonal()) if shape.naive else pooled + own
        return whitener(cholesky((1 - shape.sphere) * covariance, ridge))

    roots = np.array([root(scatter, count) for scatter, count in zip(scatters, counts, strict=True)])
    return Discriminant(means, roots, np.log(counts + 1e-3) + np.log(roots.diagonal(0, 1, 2)).sum(axis=1))
