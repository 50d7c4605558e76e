"""The folds on which members are trained and judged."""

from typing import NamedTuple

import numpy as np

from comite.auto.features.search import Design, design
from comite.auto.features.view import Columns
from comite.core.arrays import Floats, Ints
from comite.core.training import TrainingSet

N_FOLDS = 5
JUDGED_ROWS, JUDGED_RARE_ROWS = 6_000, 600  # enough to judge by: in all, and outside the commonest class
LARGE_ROWS, LARGE_WORK = 50_000, 10**7  # beyond either, a table is large
HELD_SHARE, HELD_ROWS = 0.1, 50_000  # of a large table
SMALL_ROWS = 10_000  # the most for a third refit


class Split(NamedTuple):
    taught: Ints
    held: Ints


class Fold(NamedTuple):
    """One split's rows, in columns that were chosen from its training rows alone."""

    design: Design
    held: Columns
    y: Ints
    weights: Floats
    n_classes: int

    @classmethod
    def of(cls, training: TrainingSet, split: Split, seed: int) -> "Fold":
        taught = training.part(split.taught)
        weights = relative_weights(taught)
        chosen = design(taught, weights, seed)
        return cls(chosen, chosen.view(training.rows[split.held]), taught.y, weights, len(training.classes))


def plan(training: TrainingSet, seed: int) -> list[Split]:
    """Only as many of the folds as it takes to judge: the last ones, which in time order learn most."""
    n_rows = len(training.y)
    if n_rows == 1:
        return [Split(np.arange(1), np.arange(1))]
    if is_large(training):
        share = min(max(HELD_SHARE, 1000 / n_rows), HELD_ROWS / n_rows, 0.2)
        return [Split(*training.hold_out(share, seed))]
    splits: list[Split] = []
    for pair in reversed(training.folds(N_FOLDS, seed)):
        splits.insert(0, Split(*pair))
        counts = np.bincount(training.y[np.concatenate([split.held for split in splits])])
        if counts.sum() >= JUDGED_ROWS and counts.sum() - counts.max() >= JUDGED_RARE_ROWS:
            break
    return splits


def refits(training: TrainingSet) -> list[Split]:
    """All the rows, once for each model that a member answers by.

    A large table gains too little from its few held-out rows to train again, unless they are the latest.
    """
    every = np.arange(len(training.y))
    if is_large(training):
        return [] if training.binding()[1] is None else [Split(every, every[:0])]
    return [Split(every, every[:0])] * (3 if len(every) <= SMALL_ROWS else 2)


def is_large(training: TrainingSet) -> bool:
    work = len(training.y) * (len(training.rows.n_categories) + 10 * len(training.classes))
    return len(training.y) > LARGE_ROWS or work > LARGE_WORK


def relative_weights(training: TrainingSet) -> Floats:
    """With a mean of one, so that their unit changes nothing."""
    return (
        np.ones(len(training.y)) if training.weights is None else training.weights / training.weights.mean()
    )
