"""Support vector machines whose leave-one-out answers cost no second fit.

Under the squared hinge loss, a machine is ridge regression on its support vectors, which has a closed
form for the answer with one row left out. There is one machine for each pair of classes.
"""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.spatial.distance import cdist

from comite.auto.algebra import cholesky, inverse_diagonal, solve, squared_distances
from comite.core.arrays import Floats, Ints

MAX_STEPS = 5  # of Newton's method; later ones move few rows
INVERSE_TEMPERATURE = 4.0  # of the soft minimum over a class's class pairs


def distances_between(a: Floats, b: Floats, manhattan: bool) -> Floats:
    """Manhattan distances, for a Laplacian kernel, or squared Euclidean ones, for a Gaussian one."""
    return cdist(a, b, "cityblock") if manhattan else squared_distances(a, b)


@dataclass(frozen=True)
class Machine:
    manhattan: bool
    decay: float
    support: Floats
    coefficients: Floats  # support vectors by pairs of classes
    n_classes: int

    def __call__(self, points: Floats) -> Floats:
        kernel = _kernel(distances_between(points, self.support, self.manhattan), self.decay)
        return _class_scores(kernel @ self.coefficients, self.n_classes)


def train_machine(
    points: Floats, y: Ints, manhattan: bool, distances: Floats, narrowness: float, ridge: float
) -> tuple[Machine, Floats]:
    """The machine, and each row's class scores with that row left out. Every class must have a row."""
    n_classes = int(y.max()) + 1
    decay = narrowness / max(distances.mean(), 1e-9)
    kernel = _kernel(distances, decay)
    pairs = list(combinations(range(n_classes), 2))
    coefficients, own_pull = np.zeros((2, len(y), len(pairs)))
    for pair, (first, second) in enumerate(pairs):
        rows = np.flatnonzero((y == first) | (y == second))
        signs = np.where(y[rows] == first, 1.0, -1.0)
        support, alphas, diagonal = _class_pair(kernel[rows][:, rows], signs, ridge)
        coefficients[rows[support], pair] = alphas
        own_pull[rows[support], pair] = alphas / diagonal - ridge * alphas
    used = coefficients.any(axis=1)
    machine = Machine(manhattan, decay, points[used], coefficients[used], n_classes)
    return machine, _class_scores(kernel @ coefficients - own_pull, n_classes)


def _kernel(distances: Floats, decay: float) -> Floats:
    kernel = np.exp(-decay * distances)
    kernel += 1  # stands for the intercept
    return kernel


def _class_pair(kernel: Floats, signs: Floats, ridge: float) -> tuple[Ints, Floats, Floats]:
    """The support vectors, their coefficients, and the diagonal of their system's inverse."""
    inside = np.arange(len(signs))
    for _ in range(MAX_STEPS):
        support, near = inside, kernel[inside]
        factor = cholesky(near[:, support], ridge)
        alphas = solve(factor, signs[support])
        inside = np.flatnonzero(signs * (alphas @ near) < 1)
        if not len(inside) or np.array_equal(inside, support):
            break
    return support, alphas, inverse_diagonal(factor)


def _class_scores(margins: Floats, n_classes: int) -> Floats:
    """A class scores as its worst class pair, softly."""
    first, second = np.triu_indices(n_classes, 1)
    odds_against = np.exp(np.clip(-INVERSE_TEMPERATURE * margins, -200, 200))
    classes = np.eye(n_classes)
    return -np.log(odds_against @ classes[first] + (1 / odds_against) @ classes[second]) / INVERSE_TEMPERATURE
