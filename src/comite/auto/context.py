"""What the candidates of one table share: its folds, its refits and its axes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeVar

import numpy as np

from comite.auto.features.view import View
from comite.auto.folds import Fold, Split, is_large, plan, refits, relative_weights
from comite.auto.preprocessing import Axes
from comite.auto.stopping import Learner, Stop, train_together
from comite.core.arrays import Floats, Ints
from comite.core.scaling import Indicators
from comite.core.seeds import spawn
from comite.core.threads import in_threads
from comite.core.training import TrainingSet

Result = TypeVar("Result")

POINT_ROWS, POINT_CELLS = 10_000, 10**7  # the most, for discriminants and machines


@dataclass(frozen=True)
class FitContext:
    training: TrainingSet
    splits: list[Split]
    folds: list[Fold]  # of those splits
    refits: list[Fold]  # all the rows, in columns of their own each time; if none, the folds' models answer
    axes: Axes | None

    @classmethod
    def of(cls, training: TrainingSet, seed: int, n_jobs: int | None) -> "FitContext":
        splits = plan(training, seed)
        every = [*splits, *refits(training)]
        jobs = zip(every, spawn(seed, len(every)).tolist(), strict=True)
        folds = in_threads(lambda job: Fold.of(training, *job), jobs, n_jobs)
        rows, axes = training.rows, None
        if 1 < len(rows) <= POINT_ROWS and not is_large(training):
            indicators = Indicators.learn(rows)
            n_axes = len(rows.n_categories) + len(indicators.features)
            axes = Axes.learn(indicators, rows) if len(rows) * n_axes <= POINT_CELLS else None
        return cls(training, splits, folds[: len(splits)], folds[len(splits) :], axes)

    @cached_property
    def judged(self) -> Ints:
        """The held-out rows, fold after fold."""
        return np.concatenate([split.held for split in self.splits])

    @cached_property
    def points(self) -> Floats:
        return self.axes(self.training.rows) if self.axes else np.empty((0, 0))

    @property
    def views(self) -> tuple[View, ...]:
        """Of the models that answer."""
        return tuple(fold.design.view for fold in self.refits or self.folds)

    def answering(
        self, judged: tuple[Result, ...], refit: Callable[[Fold, int], Result], seed: int
    ) -> Callable[[], tuple[Result, ...]]:
        """Gives the models that answer, when asked. The folds' `judged` ones are kept only if they do."""
        return partial(in_each, self.refits, refit, seed) if self.refits else lambda: judged

    def stop(self, start: Callable[[Fold, int], Learner], seed: int, most_steps: int) -> Stop:
        """Start a learner in each fold, and train them together."""
        y, weights = self.training.y[self.judged], relative_weights(self.training)[self.judged]
        return train_together(in_each(self.folds, start, seed), y, weights, most_steps)


def in_each(folds: Sequence[Fold], work: Callable[[Fold, int], Result], seed: int) -> tuple[Result, ...]:
    """Each fold gets a seed of its own."""
    return tuple(map(work, folds, spawn(seed, len(folds)).tolist()))
