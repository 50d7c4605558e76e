"""Fold rotation: each fold of the training rows validates one group of members."""

from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Ints
from comite.core.base import check_choice, check_count
from comite.core.members import Members
from comite.core.seeds import RandomState, spawn, stratified_folds
from comite.pools.chooser import build_members
from comite.pools.pool import Lesson


class Rotation(NamedTuple):
    n_folds: int
    train_on: str
    folds_seed: int
    members_seed: int
    tuning_seed: int

    @classmethod
    def seeded(cls, n_folds: int, train_on: str, random_state: RandomState) -> "Rotation":
        checked = check_count("n_folds", n_folds, 2), check_choice("train_on", train_on, ("rest", "one"))
        return cls(*checked, *spawn(random_state, 3).tolist())

    def splits(self, y: Ints) -> list[tuple[Ints, Ints]]:
        """Each group's training and validation rows."""
        if len(y) < self.n_folds:
            raise ValueError(f"{self.n_folds} folds need as many rows, but n_samples={len(y)}.")
        folds = stratified_folds(y, self.n_folds, self.folds_seed)
        own = [folds == fold if self.train_on == "rest" else folds != fold for fold in range(self.n_folds)]
        return [(np.flatnonzero(~validation), np.flatnonzero(validation)) for validation in own]

    def validation(self, y: Ints) -> list[Ints]:
        return [validation for _, validation in self.splits(y)]

    def members(self, pool: Any, lesson: Lesson) -> list[Members]:
        """Each group's share of an unfitted pool, trained on its own rows."""
        return [
            build_members(pool, lesson.part(training), self.members_seed, group, self.n_folds)
            for group, (training, _) in enumerate(self.splits(lesson.y))
        ]
