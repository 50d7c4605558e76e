"""Fold rotation: each fold of the training rows validates one group of members."""

from typing import Any, NamedTuple

from comite.core.arrays import Ints
from comite.core.base import check_choice, check_count, check_share
from comite.core.members import Members
from comite.core.seeds import RandomState, spawn
from comite.core.training import TrainingSet
from comite.pools.chooser import build_members


class FoldRotation(NamedTuple):
    n_folds: int
    train_on: str
    folds_seed: int
    members_seed: int
    tuning_seed: int
    validation_size: float | None = None  # a hold-out for one group, in place of the folds

    @classmethod
    def seeded(
        cls, n_folds: int, train_on: str, random_state: RandomState, validation_size: float | None = None
    ) -> "FoldRotation":
        checked = check_count("n_folds", n_folds, 2), check_choice("train_on", train_on, ("rest", "one"))
        share = None if validation_size is None else check_share("validation_size", validation_size)
        return cls(*checked, *spawn(random_state, 3).tolist())._replace(validation_size=share)

    def splits(self, training: TrainingSet) -> list[tuple[Ints, Ints]]:
        """Each group's training and validation rows. Related or simultaneous rows may allow fewer folds."""
        if self.validation_size is not None:
            return [training.hold_out(self.validation_size, self.folds_seed)]
        if len(training.y) < self.n_folds:
            raise ValueError(f"{self.n_folds} folds need as many rows, but n_samples={len(training.y)}.")
        pairs = training.folds(self.n_folds, self.folds_seed)
        return pairs if self.train_on == "rest" or training.times is not None else [(b, a) for a, b in pairs]

    def can_split(self, training: TrainingSet) -> bool:
        try:
            return bool(self.splits(training))
        except ValueError:
            return False

    def validation(self, training: TrainingSet) -> list[Ints]:
        return [validation for _, validation in self.splits(training)]

    def members(
        self, pool: Any, training: TrainingSet, pairs: list[tuple[Ints, Ints]] | None = None
    ) -> list[Members]:
        """Each group's share of an unfitted pool, trained on its own rows. `pairs` are the `splits`."""
        pairs = pairs or self.splits(training)
        return [
            build_members(pool, training.part(taught), self.members_seed, group, len(pairs))
            for group, (taught, _) in enumerate(pairs)
        ]
