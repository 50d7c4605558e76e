"""A study's results, as the report, the answer and the audit read them, in scikit-learn's units."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Floats
from comite.experiment.catalogue import Method
from comite.experiment.metrics import ACCURACY, METRICS, Metric
from comite.experiment.protocol import Protocol
from comite.experiment.scores import Predictions, Scores, TestRows
from comite.experiment.statistics import DECIMALS, Difference, corrected_test, paired_test

FLOOR = "(floor)"
"""Stands for the best answer that ignores the attributes, wherever a method's name is asked for."""


@dataclass(frozen=True)
class BaseResult:
    """One base in one study. A frame is None where the study has no such stage."""

    study: str
    name: str
    protocol: Protocol
    validation: dict[str, Any]
    tested: TestRows
    predictions: dict[str, Predictions]
    tuned: pd.DataFrame | None = None
    diversity: pd.DataFrame | None = None
    searches: pd.DataFrame | None = None
    curves: pd.DataFrame | None = None  # the margin ablation's counts
    dropped: tuple[str, ...] = ()  # columns of its file that are no attribute
    known: dict[tuple[str, str], Scores] = field(default_factory=dict)  # by method and metric; fills up

    @property
    def metric(self) -> Metric:
        return METRICS[self.protocol.goal.metric]

    def answers(self, method: str, metric: Metric) -> Predictions:
        if method != FLOOR:
            return self.predictions[method]
        return max(
            self.tested.guesses(metric),
            key=lambda own: metric.direction * metric.function(self.tested.outcome(own)),
        )

    def scores(self, method: str, metric: Metric) -> Scores:
        if (method, metric.name) not in self.known:
            self.known[method, metric.name] = self.tested.score(self.answers(method, metric), metric)
        return self.known[method, metric.name]

    def accuracy(self, method: str) -> float:
        """In per cent, as reports/metrics.json has it."""
        return float((100 * self.scores(method, ACCURACY).by_repeat).mean())

    def confusion(self, method: str) -> Floats:
        """Rows of each true class by the label given, as a mean of the repeats."""
        n = len(self.protocol.goal.classes)
        pairs = np.bincount(self.tested.truth * n + self.predictions[method].predicted, minlength=n * n)
        return pairs.reshape(n, n) / self.protocol.repeats

    def gap(self, first: str, second: str, metric: Metric) -> float:
        """Above zero where `first` is better, whichever way the metric points. So are the tests."""
        return metric.direction * (self.scores(first, metric).value - self.scores(second, metric).value)

    def corrected(self, first: str, second: str, metric: Metric) -> Difference:
        a, b = (metric.direction * self.scores(method, metric).by_part for method in (first, second))
        parts = self.tested.parts(metric)
        return corrected_test(a, b, parts.overlap, 1 / parts.size)

    def paired(self, first: str, second: str, metric: Metric) -> Difference:
        return paired_test(
            *(metric.direction * self.scores(own, metric).by_repeat for own in (first, second))
        )


@dataclass(frozen=True)
class StudyResult:
    name: str
    alpha: float
    metric: Metric  # of whatever spans the bases; each base may have its own
    is_users: bool  # not one of the studies that come with comite
    settings: dict[str, Any]  # its part of params.yaml, by dotted key
    methods: dict[str, Method]
    bases: list[BaseResult]

    @cached_property
    def ranked(self) -> list[str]:
        """The methods that compete: no ceiling and no ablation."""
        return [name for name, method in self.methods.items() if method.is_ranked]

    @cached_property
    def values(self) -> pd.DataFrame:
        """Bases by methods, in the study's metric."""
        rows = {b.name: {m: b.scores(m, self.metric).value for m in self.methods} for b in self.bases}
        return pd.DataFrame.from_dict(rows, orient="index")

    @cached_property
    def ordered(self) -> list[str]:
        """Every method from the best mean to the worst, the ranked ones first."""
        means = self.metric.direction * self.values.mean().round(DECIMALS)
        return sorted(self.methods, key=lambda method: (method not in self.ranked, -means[method]))
