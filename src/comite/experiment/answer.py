"""One base's answer: the method to use, the score to expect of it, and whether that beats a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isnan, nan, sqrt
from typing import Any

import numpy as np
from scipy import special

from comite.core.arrays import Floats
from comite.experiment.metrics import METRICS
from comite.experiment.results import FLOOR, BaseResult
from comite.experiment.standings import lead
from comite.experiment.statistics import Difference, corrected_test

_DRAWS = 4000


@dataclass(frozen=True)
class Answer:
    """Scores are in scikit-learn's units."""

    method: str
    metric: str
    observed: float  # on the test rows, where the best of several methods is partly lucky
    score: float  # to expect on new rows: `observed`, less that luck
    floor: float  # of the best answer that ignores the attributes
    beats_floor: bool
    alpha: float
    n_rows: int  # the new rows that `interval()` speaks of
    variance: float  # of `score` as an estimate, with any change from one period to the next
    row_variance: float  # of the score on one new row; on n rows it is n times smaller
    freedom: int
    close: list[str] = field(default_factory=list)  # the methods that it cannot be told from

    def interval(self, n_rows: int | None = None) -> tuple[float, float]:
        """Holds the score on that many new rows, but for a chance of `alpha`. NaN if few were tested."""
        spread = sqrt(self.variance + self.row_variance / (n_rows or self.n_rows))
        margin = float(special.stdtrit(self.freedom, 1 - self.alpha / 2)) * spread
        if isnan(margin):
            return nan, nan
        least, most = METRICS[self.metric].bounds
        return max(self.score - margin, least), min(self.score + margin, most)

    def summary(self) -> dict[str, Any]:
        """Its entry in reports/answers.json."""
        score, floor, *interval = (
            None if isnan(v) else round(v, 6) for v in (self.score, self.floor, *self.interval())
        )
        return {
            "method": self.method,
            "metric": self.metric,
            "score": score,
            "floor": floor,
            "beats_floor": self.beats_floor,
            "interval": interval,
        }


def answer(base: BaseResult, methods: Sequence[str], alpha: float) -> Answer:
    """Pick among `methods`. Given one alone, it is that method's answer, with no luck to allow for."""
    metric = base.metric
    best, parts = lead([base], methods, metric, alpha), base.tested.parts(metric)
    by_part = metric.direction * np.array([base.scores(method, metric).by_part for method in methods])
    by_part = by_part[:, ~np.isnan(by_part).any(axis=0)]
    n_parts, own = by_part.shape[1], list(methods).index(best.method)
    covariance = np.atleast_2d(np.cov(by_part)) if n_parts > 1 else np.full((len(methods),) * 2, nan)
    correction = 1 / max(n_parts, 1) + parts.overlap
    values = metric.direction * np.array([base.scores(method, metric).value for method in methods])
    score = best.score - metric.direction * _luck(values, covariance * correction)
    # Equal scores in every part do not prove that no new row will ever go wrong.
    spread = max(float(covariance[own, own]), 1 / (parts.size * len(np.unique(base.tested.row))))
    floor = base.scores(FLOOR, metric).value
    real = _against_floor(base, best.method).sign(2 * alpha / max(len(methods), 2)) > 0  # one-sided
    in_time = base.protocol.in_time
    return Answer(
        method=best.method,
        metric=metric.name,
        observed=best.score,
        score=float(np.clip(score, *metric.bounds)),
        floor=floor,
        beats_floor=bool(real and metric.direction * (score - floor) > 0),
        alpha=alpha,
        n_rows=max(round(parts.size if in_time else base.validation["rows"] / 2), 1),
        # Periods differ in more than their rows, and a larger batch does not average that away.
        variance=spread * (correction + in_time / 2),
        row_variance=spread * parts.size * (1 - in_time / 2),
        freedom=n_parts - 1,
        close=best.close,
    )


def _against_floor(base: BaseResult, method: str) -> Difference:
    """In time order, no test row has shaped an earlier period's model.

    So where the attributes tell nothing, the periods' errors are unrelated, and need no correction.
    """
    metric, tested = base.metric, base.tested
    if tested.times is None:
        return base.corrected(method, FLOOR, metric)
    own, floor = (
        metric.direction * tested.each(base.answers(name, metric), metric, tested.blocks)
        for name in (method, FLOOR)
    )
    return corrected_test(own, floor, 0.0, len(tested.blocks) / len(tested.row))


def _luck(values: Floats, covariance: Floats) -> float:
    """How far the best of these scores is expected to lie above its truth, by a parametric bootstrap."""
    if len(values) < 2 or not np.isfinite(covariance).all():
        return 0.0
    eigenvalues, axes = np.linalg.eigh(covariance)
    root = axes * np.sqrt(eigenvalues.clip(0)) @ axes.T  # symmetric, so that no machine's signs matter
    noise = np.random.default_rng(0).standard_normal((_DRAWS // 2, len(values))) @ root
    noise = np.concatenate([noise, -noise])
    winners = (np.nan_to_num(values, nan=-inf) + noise).argmax(axis=1)
    return round(float(noise[np.arange(_DRAWS), winners].mean()), 9)
