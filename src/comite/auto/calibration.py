"""Turn scores into probabilities that are as sure as held-out rows bear out."""

import numpy as np
from scipy.optimize import brentq

from comite.core.arrays import Floats, Ints

LEAST, MOST = 0.01, 100.0  # above zero, so that a member keeps its order of the classes


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def fit_inverse_temperature(scores: Floats, y: Ints) -> float:
    """The factor of the scores under which their softmax is likeliest: an inverse temperature.

    One row's worth of doubt is spread over the labels, so that a few right answers prove no certainty.
    """
    observed = scores[np.arange(len(y)), y].sum() * (1 - 1 / len(y)) + scores.mean()

    def slope(log_factor: float) -> float:
        return float(np.vdot(softmax(np.exp(log_factor) * scores), scores) - observed)

    low, high = np.log([LEAST, MOST])
    if slope(low) >= 0:
        return LEAST
    return MOST if slope(high) <= 0 else float(np.exp(brentq(slope, low, high, xtol=1e-3)))
