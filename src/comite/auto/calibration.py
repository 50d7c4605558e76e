"""Turn scores into probabilities that are as sure as held-out rows bear out."""

import numpy as np
from scipy.optimize import brentq

from comite.core.arrays import Floats, Ints

LEAST, MOST = 0.01, 100.0  # above zero, so that a member keeps its order of the classes


def softmax(scores: Floats) -> Floats:
    """Along the last axis."""
    odds = np.array(scores.T, order="C")  # NumPy is slow to reduce a short last axis
    odds -= odds.max(axis=0)
    np.exp(odds, out=odds)
    odds /= odds.sum(axis=0)
    return odds.T


def log_losses(scores: Floats, y: Ints) -> Floats:
    return -np.log(softmax(scores)[np.arange(len(y)), y] + 1e-300)


def doubted(y: Ints, weights: Floats, n_classes: int) -> Floats:
    """Rows by classes: each row's weight, on its class.

    One row's worth of doubt is spread over the labels, so that a few right answers prove no certainty.
    """
    doubt = 1 / len(y)
    return weights[:, None] * ((1 - doubt) * (y[:, None] == np.arange(n_classes)) + doubt / n_classes)


def fit_inverse_temperature(scores: Floats, targets: Floats) -> float:
    """The factor of the scores under which their softmax is likeliest. `targets` come from `doubted`."""
    weighted, observed = scores * targets.sum(axis=1, keepdims=True), np.sum(scores * targets)

    def slope(log_factor: float) -> float:
        return float(np.sum(softmax(np.exp(log_factor) * scores) * weighted) - observed)

    low, high = np.log([LEAST, MOST])
    if slope(low) >= 0:
        return LEAST
    return MOST if slope(high) <= 0 else float(np.exp(brentq(slope, low, high, xtol=1e-6)))
