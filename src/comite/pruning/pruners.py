"""Estimators that keep the same members for every query."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import Any, NamedTuple

import numpy as np

from comite.core.arrays import Bools, Floats, Ints
from comite.core.base import check_choice, check_count, check_share
from comite.core.members import Members
from comite.core.parameters import Parameters
from comite.core.seeds import RandomState, spawn
from comite.core.training import TrainingSet
from comite.core.vote import FUSIONS
from comite.pools.chooser import Chooser, build_members, member_seeds
from comite.pools.fitted import is_fitted
from comite.pools.pool import Pool
from comite.pruning.contributions import contributions
from comite.pruning.measures import MEASURES, Measure, brier
from comite.pruning.searches import SEARCHES, Outcome, forward

_HOLD_OUT_FOLDS = 3  # a third of the rows


class Evidence(NamedTuple):
    """A pool's votes on the pruning rows."""

    votes: Ints  # rows by members
    y: Ints
    n_classes: int
    counted: Bools | None = None  # rows by members, if only the votes out of bag count
    weights: Floats | None = None  # of the rows


class Pruner(Chooser, Parameters):
    """Keeps some members for every query. After `fit`, `members_` holds only those.

    A subclass fills in `choose`, and adds a parameter as `name: type = default`.

    Attributes
    ----------
    chosen_ : their positions in the pool.
    stopped_, n_passes_ : why the search stopped ("converged", "cycle", "passes" or "size"), and when.
    """

    pool: Any = None
    _: KW_ONLY
    pruning_rows: str = "training"
    validation_size: float | None = None
    fusion: str = "vote"
    random_state: RandomState = None
    n_jobs: int | None = None
    verbose: bool = False

    def choose(self, evidence: Evidence) -> Outcome:
        raise NotImplementedError

    def _fit(self, training: TrainingSet) -> None:
        check_choice("fusion", self.fusion, FUSIONS)
        check_choice("pruning_rows", self.pruning_rows, ("training", "out-of-bag", "hold-out"))
        if self.validation_size is not None and self.pruning_rows != "hold-out":
            raise ValueError("validation_size is the size of a hold-out. Set pruning_rows='hold-out' too.")
        if is_fitted(self.pool):
            members, training = self._adopt(training)
            evidence = Evidence(
                members.votes(training.rows), training.y, len(self.classes_), None, training.weights
            )
        else:
            seeds = self.seeds()
            members = self.build(training, seeds)
            evidence = self.evidence(members, training, seeds)
        chosen, self.stopped_, self.n_passes_ = self.choose(evidence)
        self.chosen_, counts = np.unique(chosen, return_counts=True)
        self.members_, self.weights_ = members.take(self.chosen_), counts.astype(np.float64)

    def seeds(self) -> list[int]:
        """For the members, as the pool alone would draw them from this seed, and for the hold-out."""
        given = self.random_state
        seed = int(given if isinstance(given, int | np.integer) else spawn(given, 1)[0])
        return [seed, seed + 1]

    def holds_out(self, training: TrainingSet) -> bool:
        """Whether `build` keeps rows from the pool. A member has seen some of any group and of any period."""
        return self.pruning_rows == "hold-out" or (
            self.pruning_rows == "out-of-bag" and not training.is_exchangeable
        )

    def build(self, training: TrainingSet, seeds: Sequence[int]) -> Members:
        if self.holds_out(training):
            training = training.part(self._hold_out(training, seeds[1])[0])
        return build_members(self._unfitted(200), training, seeds[0])

    def evidence(self, members: Members, training: TrainingSet, seeds: Sequence[int]) -> Evidence:
        """What the members of `build` say about the pruning rows."""
        counted = None
        if self.holds_out(training):
            training = training.part(self._hold_out(training, seeds[1])[1])
        elif self.pruning_rows == "out-of-bag":
            pool = self._unfitted(200)
            if not isinstance(pool, Pool):
                raise ValueError("Out-of-bag pruning rows need a pool of comite's: Bagging or RandomForest.")
            counted = pool.out_of_bag(member_seeds(pool, seeds[0]), len(training.y))
        return Evidence(
            members.votes(training.rows), training.y, len(training.classes), counted, training.weights
        )

    def _hold_out(self, training: TrainingSet, seed: int) -> tuple[Ints, Ints]:
        if self.validation_size is not None:
            return training.hold_out(check_share("validation_size", self.validation_size), seed)
        if training.is_exchangeable and len(training.y) > 1:
            return training.folds(_HOLD_OUT_FOLDS, seed)[0]
        return training.hold_out(1 / _HOLD_OUT_FOLDS, seed)


class EPR(Pruner):
    """Ensemble pruning by replacement: swap members in and out of a set of fixed size while that gains.

    The chosen members have one vote each, and a tie goes to the first class.

    Parameters
    ----------
    pool : None for 200 bagged C4.5 trees, an ensemble, or a list of models. If it is fitted, the rows given
        to `fit` are the pruning rows.
    size : the members to keep; all, if the pool has no more.
    measure : "cg", "ic", "uwa", "com", "con", or a function as described in `comite.pruning.measures`.
    search : "replacement", or the "forward" selection or "backward" elimination that the paper compares.
    pruning_rows : for an unfitted pool, its "training" rows, each one's "out-of-bag" rows, or a "hold-out".
    validation_size : the share of the rows in a hold-out; by default a third.
    fusion : "vote", or the "mean", "product", "max" or "median" of the chosen members' probabilities.
    """

    size: int = 31
    measure: str | Measure = "cg"
    _: KW_ONLY
    search: str = "replacement"

    def choose(self, evidence: Evidence) -> Outcome:
        measure = (
            self.measure
            if callable(self.measure)
            else MEASURES[check_choice("measure", self.measure, MEASURES)]
        )
        search = SEARCHES[check_choice("search", self.search, SEARCHES)]
        size = min(check_count("size", self.size), evidence.votes.shape[1])
        return search(contributions(measure, *evidence), size)


class GreedySelection(Pruner):
    """Caruana's selection with replacement: `size` times, add the member that most lowers the Brier score.

    A member votes as often as it was picked. The parameters are those of `EPR`.
    """

    size: int = 31

    def choose(self, evidence: Evidence) -> Outcome:
        return forward(contributions(brier, *evidence), check_count("size", self.size), again=True)


class SingleBest(Pruner):
    """The most accurate member on the pruning rows; the earliest on a tie. Parameters are as in `EPR`."""

    def choose(self, evidence: Evidence) -> Outcome:
        return forward(contributions(brier, *evidence), 1)
