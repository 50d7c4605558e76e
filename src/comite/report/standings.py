"""Compare methods over a set of bases: by mean accuracy, and by rank."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from comite.experiment import statistics
from comite.experiment.statistics import DECIMALS, Difference
from comite.report.results import Base


@dataclass(frozen=True)
class Duel:
    """One method against a rival, by the corrected test at the level `alpha`."""

    rival: str
    gap: float  # in points of mean accuracy
    test: Difference
    alpha: float

    @property
    def sign(self) -> int:
        return self.test.sign(self.alpha)

    @property
    def margin(self) -> float:
        return self.test.margin(self.alpha)


def duel(bases: Sequence[Base], method: str, rival: str, alpha: float) -> Duel:
    gap = round(float(np.mean([base.gap(method, rival) for base in bases])), DECIMALS)
    return Duel(rival, gap, statistics.pooled([base.corrected(method, rival) for base in bases]), alpha)


@dataclass(frozen=True)
class Lead:
    """The most accurate method, against each of the others in falling order of accuracy."""

    method: str
    accuracy: float
    duels: list[Duel]

    @property
    def close(self) -> list[str]:
        """The rivals that it cannot be told from."""
        return [each.rival for each in self.duels if each.sign <= 0]


def lead(bases: Sequence[Base], methods: Sequence[str], alpha: float) -> Lead:
    means = {m: round(float(np.mean([base.scores[m].accuracy for base in bases])), DECIMALS) for m in methods}
    best, *rivals = sorted(methods, key=lambda method: -means[method])
    # Among many methods one leads by luck, so the comparisons share alpha (Bonferroni).
    return Lead(best, means[best], [duel(bases, best, rival, alpha / len(rivals)) for rival in rivals])


@dataclass(frozen=True)
class Ranking:
    mean_ranks: dict[str, float]  # best first
    best_on: dict[str, int]  # bases on which no other method is more accurate
    p: float  # of Friedman's test
    alpha: float
    n_bases: int

    @property
    def critical_difference(self) -> float:
        return statistics.critical_difference(self.n_bases, len(self.mean_ranks), self.alpha)


def ranking(bases: Sequence[Base], methods: Sequence[str], alpha: float) -> Ranking:
    places = statistics.ranks(np.array([[base.scores[m].accuracy for m in methods] for base in bases]))
    means = dict(zip(methods, places.mean(axis=0).tolist(), strict=True))
    firsts = (places == places.min(axis=1, keepdims=True)).sum(axis=0)
    return Ranking(
        dict(sorted(means.items(), key=lambda item: item[1])),
        dict(zip(methods, firsts.tolist(), strict=True)),
        statistics.friedman(places),
        alpha,
        len(bases),
    )
