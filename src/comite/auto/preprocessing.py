"""Rows as points, in which one distance suits all the features."""

from dataclasses import dataclass

import numpy as np

from comite.core.arrays import Floats
from comite.core.rows import Rows
from comite.core.scaling import Indicators

OFFSETS = np.array([100, 1, 0.3, 0.1, 0.03, 0.01])  # of log(x + offset): from straight to strongly bent
REACH = 10.0  # how many training ranges above the lowest value a query may lie
CATEGORY_LENGTH = 1.2  # two categories lie a little farther apart than two typical numbers


@dataclass(frozen=True)
class Axes:
    """An axis for each number, unskewed and standardised, and one for each common category."""

    indicators: Indicators
    offsets: Floats
    means: Floats
    deviations: Floats

    @classmethod
    def learn(cls, indicators: Indicators, rows: Rows) -> "Axes":
        numbers = indicators(rows)[:, : np.count_nonzero(rows.n_categories == 0)]
        offsets = OFFSETS[np.argmax([_normality(np.log(numbers + offset)) for offset in OFFSETS], axis=0)]
        logs = np.log(numbers + offsets)
        return cls(indicators, offsets, logs.mean(0), np.where(np.ptp(logs, 0) > 0, logs.std(0), np.inf))

    def __call__(self, rows: Rows) -> Floats:
        points = self.indicators(rows)
        numbers, categories = np.hsplit(points, [len(self.offsets)])
        numbers[:] = (np.log(numbers.clip(0, REACH) + self.offsets) - self.means) / self.deviations
        categories *= CATEGORY_LENGTH
        return points


def _normality(logs: Floats) -> Floats:
    """Each column's log-likelihood under a normal law, in the units before the logarithm (Box and Cox)."""
    return -np.log(logs.std(axis=0) + 1e-300) - logs.mean(axis=0)
