"""Compare methods over a set of bases, by their mean score."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comite.experiment import statistics
from comite.experiment.comparison import Ranking, rank_methods
from comite.experiment.metrics import BRIER, Metric
from comite.experiment.results import BaseResult
from comite.experiment.statistics import DECIMALS, Difference


@dataclass(frozen=True)
class Contrast:
    """One method against a rival, by the corrected test at the level `alpha`."""

    rival: str
    gap: float  # of the mean score; above zero where the rival is worse
    test: Difference
    alpha: float

    @property
    def sign(self) -> int:
        return self.test.sign(self.alpha)

    @property
    def margin(self) -> float:
        return self.test.margin(self.alpha)


def contrast(bases: Sequence[BaseResult], method: str, rival: str, metric: Metric, alpha: float) -> Contrast:
    gap = round(float(np.mean([base.gap(method, rival, metric) for base in bases])), DECIMALS)
    test = statistics.pooled([base.corrected(method, rival, metric) for base in bases])
    return Contrast(rival, gap, test, alpha)


@dataclass(frozen=True)
class Lead:
    """The best method, against each of the others from the second best down."""

    method: str
    score: float
    contrasts: list[Contrast]

    @property
    def close(self) -> list[str]:
        """The rivals that it cannot be told from."""
        return [each.rival for each in self.contrasts if each.sign <= 0]


def lead(bases: Sequence[BaseResult], methods: Sequence[str], metric: Metric, alpha: float) -> Lead:
    """The one rule that picks a method: the best score and, on a tie, the best Brier score."""

    def mean(method: str) -> float:
        return round(float(np.mean([base.scores(method, metric).value for base in bases])), DECIMALS)

    def brier(method: str) -> float:
        pooled = [BRIER.function(base.tested.outcome(base.answers(method, BRIER))) for base in bases]
        return round(float(np.mean(pooled)), DECIMALS)

    losses = {method: np.nan_to_num(-metric.direction * mean(method), nan=np.inf) for method in methods}
    tied = [method for method in methods if losses[method] == min(losses.values())]
    best = tied[0] if len(tied) == 1 else min(tied, key=brier)
    rivals = sorted((method for method in methods if method != best), key=losses.__getitem__)
    # Among many methods one leads by luck, so the comparisons share alpha (Bonferroni).
    contrasts = [contrast(bases, best, rival, metric, alpha / len(rivals)) for rival in rivals]
    return Lead(best, mean(best), contrasts)


def ranking(bases: Sequence[BaseResult], methods: Sequence[str], metric: Metric, alpha: float) -> Ranking:
    values = np.array([[base.scores(method, metric).value for method in methods] for base in bases])
    return rank_methods(metric.direction * values, methods, alpha)
