"""Scores as a reader sees them: in per cent where that is usual."""

from math import floor, isfinite, log10

from comite.experiment.metrics import Metric
from comite.prose import capitalised, fixed


def digits(metric: Metric) -> int:
    return 2 if metric.unit else 3


def figure(value: float, metric: Metric, sign: str = "") -> str:
    """For a table or a drawing, whose heading gives the unit."""
    return fixed(metric.scale * value, digits(metric), sign)


def score(value: float, metric: Metric) -> str:
    """For a sentence. A loss may be tiny, as with a very rare class, and then keeps two digits."""
    if not isfinite(value):
        return "undefined"
    if metric.direction < 0 < value:
        return fixed(value, min(max(3, 1 - floor(log10(value))), 8))
    return fixed(metric.scale * value, 1 if metric.unit else 3) + metric.unit


def distance(gap: float, metric: Metric) -> str:
    """Between two scores, such as `0.17 points`."""
    least = 10.0 ** -digits(metric)
    shown = f"under {least:g}" if 0 < abs(gap) * metric.scale < least / 2 else figure(abs(gap), metric)
    return shown + " points" * bool(metric.unit)


def heading(metric: Metric) -> str:
    """Such as `Accuracy in per cent`."""
    return capitalised(metric.title) + " in per cent" * bool(metric.unit) + remark(metric)


def remark(metric: Metric) -> str:
    return " (lower is better)" * (metric.direction < 0)
