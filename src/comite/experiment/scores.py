"""Score the predictions for a base's test rows, as a whole and in the parts that the tests compare."""

from dataclasses import dataclass
from functools import cached_property
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from comite.core.arrays import Array, Floats, Ints
from comite.core.splits import assign_folds
from comite.experiment.goals import Goal
from comite.experiment.metrics import Answered, Metric

_FEWEST_PARTS, _BLOCKS = 4, 24


class Predictions(NamedTuple):
    """One method's answers, in the order of `TestRows`."""

    predicted: Ints
    probabilities: Array  # rows by classes
    sizes: Ints  # the members that had a say

    @classmethod
    def of(cls, table: pd.DataFrame) -> "Predictions":
        """From one method's rows of a file of predictions."""
        return cls(
            table["predicted"].to_numpy(), table.filter(regex=r"^p\d+$").to_numpy(), table["size"].to_numpy()
        )


@dataclass(frozen=True)
class Scores:
    value: float
    by_repeat: Floats
    by_part: Floats  # NaN where a part does not define the metric, which is so for every method alike

    @property
    def deviation(self) -> float:
        """The sample standard deviation of the repeats."""
        return float(self.by_repeat.std(ddof=1)) if len(self.by_repeat) > 1 else nan


class Parts(NamedTuple):
    """Sets of test rows whose scores show how much a score varies. Usually they are the folds."""

    rows: list[Ints]
    overlap: float  # Nadeau and Bengio's term for shared training rows: test rows over training rows

    @property
    def size(self) -> float:
        return sum(map(len, self.rows)) / len(self.rows)


@dataclass(frozen=True)
class TestRows:
    """Each time that a row was tested: by repeat, then by fold, then by row."""

    __test__ = False  # pytest goes by the name

    row: Ints
    repeat: Ints
    fold: Ints
    truth: Ints
    goal: Goal
    n_training: float  # rows in a split, on average
    groups: Ints | None = None
    times: Ints | None = None

    def outcome(self, predictions: Predictions) -> Answered:
        probabilities = predictions.probabilities.astype(np.float64)
        probabilities /= probabilities.sum(axis=1, keepdims=True)
        costs = np.array(self.goal.class_costs)
        return Answered(self.truth, predictions.predicted, probabilities, self.goal.position, costs)

    def score(self, predictions: Predictions, metric: Metric) -> Scores:
        """A repeat's folds are pooled, since a fold may lack a class."""
        by_repeat = self.each(predictions, metric, self._repeats)
        by_part = self.each(predictions, metric, self.parts(metric).rows)
        if self.times is not None and metric.ranks_rows:
            periods = self.each(predictions, metric, self._folds)
            by_repeat = by_repeat if np.isnan(periods).all() else np.nanmean(periods, keepdims=True)
        known = by_repeat[~np.isnan(by_repeat)]
        return Scores(float(known.mean()) if len(known) else nan, by_repeat, by_part)

    def each(self, predictions: Predictions, metric: Metric, sets: list[Ints]) -> Floats:
        truth, predicted, probabilities, positive, costs = self.outcome(predictions)
        return np.array(
            [
                metric.function(Answered(truth[rows], predicted[rows], probabilities[rows], positive, costs))
                for rows in sets
            ]
        )

    def constants(self) -> list[Predictions]:
        """Answers that ignore the attributes: the classes' shares among these very rows, and one label."""
        n_rows, counts = len(self.truth), np.bincount(self.truth, minlength=len(self.goal.classes))
        shares = np.broadcast_to(counts / n_rows, (n_rows, len(counts)))
        labels = {counts.argmax(), (counts * self.goal.class_costs).argmax(), self.goal.position or 0}
        return [Predictions(np.full(n_rows, label), shares, np.ones(n_rows, int)) for label in sorted(labels)]

    def parts(self, metric: Metric) -> Parts:
        return self._own_parts if metric.is_mean else self._mixed_parts

    @cached_property
    def _repeats(self) -> list[Ints]:
        return _sets(self.repeat)

    @cached_property
    def _folds(self) -> list[Ints]:
        return _sets(self.repeat.astype(np.int64) * (self.fold.max() + 1) + self.fold)

    @cached_property
    def _own_parts(self) -> Parts:
        """So few folds would give no variance to speak of. Blocks of their rows do, as if on new rows."""
        overlap = len(self.row) / len(self._folds) / self.n_training
        if len(self._folds) >= _FEWEST_PARTS:
            return Parts(self._folds, overlap)
        # One hold-out tests one model. Several share training rows, and blocks must not hide that.
        return Parts(
            self.blocks, overlap * len(self._folds) / len(self.blocks) if len(self._folds) > 1 else 0.0
        )

    @cached_property
    def blocks(self) -> list[Ints]:
        """Each fold's rows in a few parts, which keep related rows together."""
        n_blocks = -(-_BLOCKS // len(self._folds))
        return [rows[own] for rows in self._folds for own in _sets(self._cut(rows, n_blocks))]

    def _cut(self, rows: Ints, n_blocks: int) -> Ints:
        if self.times is None:
            return assign_folds(
                self.truth[rows], n_blocks, 0, None if self.groups is None else self.groups[rows]
            )
        times = self.times[rows]
        if self.groups is not None:  # a group goes by its first row
            times = pd.Series(times).groupby(self.groups[rows]).transform("min").to_numpy()
        return np.sort(times).searchsorted(times) * n_blocks // len(rows)

    @cached_property
    def _mixed_parts(self) -> Parts:
        """Folds are joined until each has a few rows outside the largest class, which most metrics need."""
        first, n_folds = self.truth[self._repeats[0]], int(self.fold.max()) + 1
        n_parts = max(_FEWEST_PARTS, (len(first) - np.bincount(first).max()) // 3)
        if n_folds <= n_parts or self.times is not None:
            return self._own_parts
        return Parts(_sets(self.repeat.astype(np.int64) * n_parts + self.fold % n_parts), 1 / (n_parts - 1))


def _sets(keys: Ints) -> list[Ints]:
    """The positions of each key, by rising key."""
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(keys[order])) + 1)
