"""Whether a difference in score is real: on one base, on a set of bases, and beyond them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import inf, nan, sqrt

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Floats = NDArray[np.float64]

DECIMALS = 9  # scores that agree this far are equal: the order of a sum must not break a tie


@dataclass(frozen=True)
class Difference:
    """An estimated difference between two methods, with its variance and degrees of freedom."""

    mean: float
    variance: float
    freedom: float

    @property
    def p(self) -> float:
        """Two-sided p-value; NaN where there are too few samples for a test."""
        if self.variance == 0:
            return float(self.mean == 0)
        return float(2 * special.stdtr(self.freedom, -abs(self.mean) / sqrt(self.variance)))

    def sign(self, alpha: float) -> int:
        """1 or -1 for a significant difference, else 0."""
        return int(np.sign(self.mean)) if self.p < alpha else 0

    def margin(self, alpha: float) -> float:
        """Half the width of the confidence interval."""
        return float(special.stdtrit(self.freedom, 1 - alpha / 2)) * sqrt(self.variance)


def paired_test(first: Floats, second: Floats) -> Difference:
    """The dissertation's t-test, on each repeat's score. Overconfident, as repeats share their rows."""
    mean, variance = _moments(first - second)
    return Difference(mean, variance / len(first), len(first) - 1)


def corrected_test(first: Floats, second: Floats, overlap: float, step: float = 0.0) -> Difference:
    """Nadeau and Bengio's corrected resampled t-test, on two methods' scores in each fold.

    `overlap` is a split's test rows over its training rows. `step` is how far one row moves a fold's score.
    """
    differences = np.asarray(first, float) - second
    differences = differences[~np.isnan(differences)]
    if not len(differences):
        return Difference(nan, nan, 0)
    mean, variance = _moments(differences)
    if variance == 0 and mean != 0:
        variance = step**2 / 12  # a few small folds can all show one gap by luck
    return Difference(mean, variance * (1 / len(differences) + overlap), len(differences) - 1)


def _moments(differences: Floats) -> tuple[float, float]:
    variance = differences.var(ddof=1) if len(differences) > 1 else nan
    return round(float(differences.mean()), DECIMALS), round(float(variance), 2 * DECIMALS)


def pooled(differences: Sequence[Difference]) -> Difference:
    """The mean difference over independent bases, with Welch and Satterthwaite's degrees of freedom."""
    variance = sum(each.variance for each in differences)
    spread = sum(each.variance**2 / max(each.freedom, 1) for each in differences)
    mean = sum(each.mean for each in differences) / len(differences)
    return Difference(mean, variance / len(differences) ** 2, variance**2 / spread if spread else inf)


def wins_ties_losses(signs: Iterable[float]) -> tuple[int, int, int]:
    """How many values are above, at and below zero."""
    values = np.round(list(signs), DECIMALS)
    return int((values > 0).sum()), int((values == 0).sum()), int((values < 0).sum())


def ranks(scores: Floats) -> Floats:
    """Each method's place on each base, 1 for the best; ties share their mean. Bases by methods."""
    return stats.rankdata(-np.nan_to_num(scores.round(DECIMALS), nan=-inf), axis=1)


def friedman(places: Floats) -> float:
    """The p-value of Friedman's test, corrected for ties, that all methods rank alike."""
    n_methods = places.shape[1]
    centred = places - (n_methods + 1) / 2
    if not centred.any():
        return 1.0
    statistic = (n_methods - 1) * (centred.sum(axis=0) ** 2).sum() / (centred**2).sum()
    return float(special.chdtrc(n_methods - 1, statistic))


def critical_difference(n_bases: int, n_methods: int, alpha: float) -> float:
    """Nemenyi's post-hoc test: mean ranks further apart than this differ."""
    quantile = stats.studentized_range.ppf(1 - alpha, n_methods, inf)
    return float(quantile) * sqrt(n_methods * (n_methods + 1) / (12 * n_bases))


def cliques(mean_ranks: Sequence[float], distance: float) -> list[tuple[int, int]]:
    """First and last position of each longest run of rising `mean_ranks` that spans at most `distance`."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(mean_ranks):
        last = sum(other <= rank + distance for other in mean_ranks) - 1
        if last > first and (not runs or last > runs[-1][1]):
            runs.append((first, last))
    return runs
