"""Where each mark of a figure goes. templates/figures.svg draws them.

Horizontal places are in per cent, so a figure fills any width while its text keeps its size.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Any

from comite.experiment.statistics import cliques
from comite.report.answer import design
from comite.report.results import Study
from comite.report.standings import lead, ranking

Figure = dict[str, Any]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[float]
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        """Per cent of the way along."""
        value, low, high = (log10(v) if self.logarithmic else v for v in (value, self.low, self.high))
        return round(100 * (value - low) / (high - low), 2)


def _steps(low: float, high: float) -> list[float]:
    """1, 2, 5, 10, 20, ... from the power of ten at or below `low` to the one above `high`."""
    return [m * 10.0**e for e in range(floor(log10(low)), floor(log10(high)) + 2) for m in (1, 2, 5)]


def linear(values: Iterable[float]) -> Axis:
    """An axis a little wider than `values`, with two to five round ticks."""
    low, high = _extent(values)
    padding = max((high - low) / 20, 0.05)
    low, high = low - padding, high + padding
    least = (high - low) / 5
    step = next(step for step in _steps(least, least) if step >= least)
    return Axis(low, high, [round(i * step, 6) for i in range(ceil(low / step), floor(high / step) + 1)])


def _extent(values: Iterable[float]) -> tuple[float, float]:
    ordered = sorted(values)
    return ordered[0], ordered[-1]


def logarithmic(values: Iterable[float]) -> Axis:
    low, high = _extent(values)
    steps = _steps(low, high)
    first, last = max(s for s in steps if s <= low), min(s for s in steps if s > high)
    ticks = [step for step in steps if first <= step <= last]
    return Axis(first, last, ticks[:: 1 if len(ticks) <= 7 else 3], logarithmic=True)


def gaps(study: Study) -> Figure | None:
    """Each method's gap to the best, with the interval that says whether it is real."""
    if len(study.ranked) < 2:
        return None
    best = lead(study.bases, study.ranked, study.alpha)
    rows = [{"method": best.method, "accuracy": best.accuracy, "gap": 0.0, "margin": 0.0, "kind": "best"}]
    for each in best.duels:
        row = {
            "method": each.rival,
            "accuracy": best.accuracy - each.gap,
            "gap": -each.gap,
            "margin": each.margin,
        }
        rows.append(row | {"kind": "beaten" if each.sign > 0 else "close"})
    ends = [min(max(side * each.margin - each.gap, -100), 100) for each in best.duels for side in (-1, 1)]
    return {"x": linear([0, *ends]), "rows": rows, "design": design(study)}


def critical_differences(study: Study) -> Figure | None:
    if len(study.ranked) < 2 or len(study.bases) < 2:
        return None
    ranks = ranking(study.bases, study.ranked, study.alpha)
    n, means, distance = len(study.ranked), list(ranks.mean_ranks.values()), ranks.critical_difference
    # The post-hoc test speaks only after Friedman's has.
    runs = cliques(means, distance) if ranks.p < study.alpha else [(0, n - 1)]
    return {
        "x": Axis(1, n, list(range(1, n + 1, ceil(n / 8)))),
        "ranks": ranks.mean_ranks,
        "bars": [(means[first], means[last]) for first, last in runs],
        "distance": distance,
        "p": ranks.p,
    }


def margin_curves(study: Study) -> list[Figure]:
    curves = {base.name: base.curves for base in study.bases if base.curves is not None}
    return [
        {"base": name, "curves": each, "x": _sizes(len(each)), "y": linear(each.to_numpy().ravel().tolist())}
        for name, each in curves.items()
    ]


def _sizes(largest: int) -> Axis:
    ticks = {1, *(round(largest * third / 3) for third in (1, 2, 3))} - {0}
    return Axis(1, max(largest, 2), sorted(ticks))


def size_points(study: Study) -> list[tuple[str, float, float]]:
    """Each ranked method's mean size and mean accuracy, most accurate first."""
    n, means = len(study.bases), study.accuracies.mean()
    ranked = study.ordered[: len(study.ranked)]
    return [(m, sum(base.scores[m].others["members"] for base in study.bases) / n, means[m]) for m in ranked]


def sizes(study: Study) -> Figure | None:
    points = [point for point in size_points(study) if point[1] > 0]
    if len(points) < 2:
        return None
    return {"points": points, "x": logarithmic(p[1] for p in points), "y": linear(p[2] for p in points)}
