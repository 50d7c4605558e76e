"""The folds on which members are trained and judged."""

from typing import NamedTuple

import numpy as np

from comite.auto.features.search import Design, design
from comite.auto.features.view import Columns
from comite.core.arrays import Floats, Ints
from comite.core.training import TrainingSet

N_FOLDS = 5
SMALL_ROWS, SMALL_FOLDS = 2_000, 8  # a small table can spare few rows, and afford more folds
FOLDED_ROWS, FOLDED_WORK = 50_000, 10**7  # beyond either, one hold-out is enough to judge by
HELD_SHARE, HELD_ROWS = 0.1, 50_000


class Split(NamedTuple):
    taught: Ints
    held: Ints
    answers: bool = True  # whether its models are kept to answer queries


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
    """In time order no fold learns from the latest rows, so one more split, of all the rows, answers."""
    n_rows, every = len(training.y), np.arange(len(training.y))
    if n_rows == 1:
        return [Split(every, every)]
    work = n_rows * (len(training.rows.n_categories) + 10 * len(training.classes))
    if n_rows <= FOLDED_ROWS and work <= FOLDED_WORK:
        pairs = training.folds(SMALL_FOLDS if n_rows <= SMALL_ROWS else N_FOLDS, seed)
    else:
        pairs = [training.hold_out(min(max(HELD_SHARE, 1000 / n_rows), HELD_ROWS / n_rows, 0.2), seed)]
    if training.binding()[1] is None:
        return [Split(*pair) for pair in pairs]
    return [*(Split(*pair, answers=False) for pair in pairs), Split(every, every[:0])]


def relative_weights(training: TrainingSet) -> Floats:
    """With a mean of one, so that their unit changes nothing."""
    return (
        np.ones(len(training.y)) if training.weights is None else training.weights / training.weights.mean()
    )
