"""Whether methods' order would hold on other bases, from any table of scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Floats
from comite.experiment import statistics


@dataclass(frozen=True)
class Ranking:
    mean_ranks: dict[str, float]  # best first
    best_on: dict[str, int]  # bases on which no other method is better
    p: float  # of Friedman's test that all methods rank alike
    alpha: float
    n_bases: int

    @cached_property
    def critical_difference(self) -> float:
        """Nemenyi's: once Friedman's test is significant, mean ranks further apart than this differ."""
        return statistics.critical_difference(self.n_bases, len(self.mean_ranks), self.alpha)

    @property
    def cliques(self) -> list[list[str]]:
        """Each longest run of methods that cannot be told apart: a critical-difference diagram's bars."""
        names = list(self.mean_ranks)
        if self.p >= self.alpha:
            return [names]
        runs = statistics.cliques(list(self.mean_ranks.values()), self.critical_difference)
        return [names[first : last + 1] for first, last in runs]

    def differ(self, first: str, second: str) -> bool:
        gap = abs(self.mean_ranks[first] - self.mean_ranks[second])
        return self.p < self.alpha and gap > self.critical_difference


def compare_methods(scores: Any, *, higher_is_better: bool = True, alpha: float = 0.05) -> Ranking:
    """Friedman's test and Nemenyi's, on a table with a row for each base and a column for each method."""
    table = pd.DataFrame(scores)
    if min(table.shape) < 2 or not table.columns.is_unique:
        raise ValueError(
            "scores needs two or more bases, as rows, and two or more distinct methods, as columns."
        )
    if not 0 < alpha < 1:
        raise ValueError(f"alpha must lie between 0 and 1, not {alpha!r}.")
    values = table.to_numpy(np.float64)
    if np.isnan(values).any():
        base, method = np.argwhere(np.isnan(values))[0]
        raise ValueError(f"{table.columns[method]!r} has no score on {table.index[base]!r}.")
    return rank_methods(values if higher_is_better else -values, list(table.columns), alpha)


def rank_methods(values: Floats, methods: Sequence[str], alpha: float) -> Ranking:
    """`values` is bases by methods, and higher is better."""
    places = statistics.ranks(values)
    means = dict(zip(methods, places.mean(axis=0).tolist(), strict=True))
    firsts = (places == places.min(axis=1, keepdims=True)).sum(axis=0)
    return Ranking(
        dict(sorted(means.items(), key=lambda item: item[1])),
        dict(zip(methods, firsts.tolist(), strict=True)),
        statistics.friedman(places),
        alpha,
        len(values),
    )
