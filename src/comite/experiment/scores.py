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
_GOLDEN = (5**0.5 - 1) / 2  # its multiples fill [0, 1) evenly, from any point on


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
        parts = self.parts(metric).rows
        by_part = self.each(predictions, metric, parts)
        if self.is_by_fold(metric):
            by_fold = by_part if parts is self.folds else self.each(predictions, metric, self.folds)
            by_repeat = (
                pd.Series(by_fold).groupby(self.repeat[[rows[0] for rows in self.folds]]).mean().to_numpy()
            )
        else:
            by_repeat = self.each(predictions, metric, self._repeats)
        known = by_repeat[~np.isnan(by_repeat)]
        return Scores(float(known.mean()) if len(known) else nan, by_repeat, by_part)

    def is_by_fold(self, metric: Metric) -> bool:
        """Whether a repeat's score is the mean of its folds', rather than that of their rows together.

        Each fold's model has its own idea of how common a class is. Pooling would rank rows by that, and in
        time order would reward merely following the classes' shares. But small folds must be pooled.
        """
        wanted = metric.ranks_rows or (self.times is not None and not metric.is_mean)
        return wanted and 2 * self._n_mixed_folds >= len(self.folds)

    def each(self, predictions: Predictions, metric: Metric, sets: list[Ints]) -> Floats:
        truth, predicted, probabilities, positive, costs = self.outcome(predictions)
        if metric.ranks_rows and self.is_by_fold(metric) and sets is not self.folds:  # a set may span folds
            by_fold = pd.DataFrame(probabilities).groupby([self.repeat, self.fold])
            probabilities = (by_fold.rank().to_numpy() - 0.5) / by_fold[0].transform("size").to_numpy()[
                :, None
            ]
        answered = (
            Answered(truth[rows], predicted[rows], probabilities[rows], positive, costs) for rows in sets
        )
        return np.array([metric.function(own) for own in answered])

    def guesses(self, metric: Metric) -> list[Predictions]:
        """Answers that ignore the attributes: the classes' shares among these very rows, and some labels."""
        n_rows, counts = len(self.truth), np.bincount(self.truth, minlength=len(self.goal.classes))
        constant = {
            int(counts.argmax()),
            int((counts * self.goal.class_costs).argmax()),
            self.goal.position or 0,
        }
        labels = [np.full(n_rows, label) for label in sorted(constant)]
        if metric.rewards_guessing:  # dealt out within each class, as a random guess is on average
            evenly = pd.Series(self.truth).groupby(self.truth).cumcount().to_numpy() * _GOLDEN % 1
            labels += [
                (np.cumsum(own) / own.sum()).searchsorted(evenly, "right") for own in (counts, counts > 0)
            ]
        shares = np.broadcast_to(counts / n_rows, (n_rows, len(counts)))
        return [Predictions(own, shares, np.ones(n_rows, int)) for own in labels]

    def parts(self, metric: Metric) -> Parts:
        return self._own_parts if metric.is_mean else self._mixed_parts

    def blocks(self, metric: Metric, tests: Ints, by_time: bool = False) -> list[Ints]:
        """Some of the tests, in sets that share no row and no group, and so vary as samples of new rows do.

        Stratified folds would not show that: they all have the same share of each class.
        """
        truth = self.truth[tests[np.unique(self.row[tests], return_index=True)[1]]]
        outside = len(truth) - np.bincount(truth).max()  # most metrics need a few of these in each block
        n_blocks = _BLOCKS if metric.is_mean else int(np.clip(outside // 6, _FEWEST_PARTS, _BLOCKS))
        if not by_time or self.times is None:
            return self._cut(tests, n_blocks, False)
        periods = [tests[own] for own in _sets(self.fold[tests])]
        return [own for rows in periods for own in self._cut(rows, -(-n_blocks // len(periods)), True)]

    @cached_property
    def _repeats(self) -> list[Ints]:
        return _sets(self.repeat)

    @cached_property
    def folds(self) -> list[Ints]:
        return _sets(self.repeat.astype(np.int64) * (self.fold.max() + 1) + self.fold)

    @cached_property
    def _n_mixed_folds(self) -> int:
        """Those with the class to find, and another."""
        classes = (set(self.truth[rows].tolist()) for rows in self.folds)
        return sum(len(own) > 1 and self.goal.position in {None, *own} for own in classes)

    @cached_property
    def _own_parts(self) -> Parts:
        """So few folds would give no variance to speak of. Blocks of their rows do, as if on new rows."""
        overlap = len(self.row) / len(self.folds) / self.n_training
        if len(self.folds) >= _FEWEST_PARTS:
            return Parts(self.folds, overlap)
        n_blocks = -(-_BLOCKS // len(self.folds))
        blocks = [
            own for rows in self.folds for own in self._cut(rows, n_blocks, self.times is not None, True)
        ]
        # One hold-out tests one model. Several share training rows, and blocks must not hide that.
        return Parts(blocks, overlap * len(self.folds) / len(blocks) if len(self.folds) > 1 else 0.0)

    def _cut(self, tests: Ints, n_blocks: int, by_time: bool, stratified: bool = False) -> list[Ints]:
        """A row's tests stay together, and so do a group's."""
        units = self.row[tests] if self.groups is None else self.groups[tests]
        if by_time and self.times is not None:
            starts = pd.Series(self.times[tests]).groupby(units).transform("min").to_numpy()
            keys = np.sort(starts).searchsorted(starts) * n_blocks // len(tests)
        else:
            keys = assign_folds(self.truth[tests] * stratified, n_blocks, 0, units)
        return [tests[own] for own in _sets(keys)]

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
