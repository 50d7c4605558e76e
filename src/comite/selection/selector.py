"""The base of the selectors: build groups, tune `k`, and answer each query by a rule."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY
from typing import Any

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.base import Explanation, check_choice, check_count, check_flag
from comite.core.members import Joined, Members
from comite.core.parameters import Parameters
from comite.core.rows import Rows
from comite.core.scaling import UnitScale
from comite.core.seeds import RandomState
from comite.core.training import TrainingSet
from comite.core.vote import FUSIONS, disputed
from comite.pools.chooser import Chooser
from comite.pools.fitted import is_fitted
from comite.pools.fold_rotation import FoldRotation
from comite.pools.rotation import RotatedTrees
from comite.selection.groups import METRICS, Group, Space
from comite.selection.region import Region
from comite.selection.rules import Rule
from comite.selection.tuning import Trial, best_ks, leave_one_out, share_of
from comite.trees.forest import Forest

_INNER_FOLDS = 10


class Selector(Chooser, Parameters):
    """Chooses members for each query by how they fare on its nearest validation rows.

    A subclass fills in `rule`, and adds a parameter as `name: type = default`.

    Parameters
    ----------
    pool : None for 36 bagged C4.5 trees, an ensemble, or a list of models. If it is unfitted, `fit` splits
        its rows into folds and trains a group of members for each. If it is fitted, it is one group, and
        the rows given to `fit` are its validation set.
    k : the neighbours of all groups together; a list of candidates to tune among; or "auto" for 5, 10, 15.
    n_folds : the number of groups.
    train_on : "rest" trains a group on all folds but its validation fold, and "one" does the reverse.
    validation_size : a share of the rows to hold out for one group of all the members, in place of folds.
    fusion : "vote", or the "mean", "product", "max" or "median" of the chosen members' probabilities.
    metric : "euclidean" or "manhattan" on features scaled to [0, 1], or "outputs" of the members.
    frienemy : choose only among the members that are right on two neighbours of different classes, if any.
    tuning : "leave-one-out" on the validation rows, or an inner 10-fold "cross-validation".
    max_queries : the most rows that tuning takes as queries.

    Attributes
    ----------
    k_ : the `k` in use.
    """

    pool: Any = None
    k: int | Sequence[int] | str = "auto"
    n_folds: int = 2
    _: KW_ONLY
    train_on: str = "rest"
    validation_size: float | None = None
    fusion: str = "vote"
    metric: str = "euclidean"
    frienemy: bool = False
    tuning: str = "leave-one-out"
    max_queries: int = 5000
    random_state: RandomState = None
    n_jobs: int | None = None
    verbose: bool = False

    def rule(self) -> Rule:
        """The selection rule."""
        raise NotImplementedError

    def space(self) -> Space:
        return Space(
            check_choice("metric", self.metric, METRICS), frienemy=check_flag("frienemy", self.frienemy)
        )

    def explain(self, X: Any) -> Explanation:
        rows = self._encode(X)
        regions = regions_of(self.groups_, rows, self.k_, self.space())
        votes, weights, competences = self.rule().judge(regions)
        neighbours = np.hstack([region.group.index[region.neighbours] for region in regions])
        if hasattr(self, "counted_rows_"):
            neighbours = self.counted_rows_[neighbours]
        distances = np.sqrt(np.hstack([region.squares for region in regions]))
        return Explanation(self.classes_[votes], weights, competences, neighbours, distances)

    def _fit(self, training: TrainingSet) -> None:
        rows, y = training.rows, training.y
        check_choice("fusion", self.fusion, FUSIONS)
        check_choice("tuning", self.tuning, ("leave-one-out", "cross-validation"))
        rule, space, ks = self.rule(), self.space(), self.candidates()
        if rule.fusion != self.fusion:
            raise ValueError(f"{type(self).__name__}.rule ignores fusion. Give its Rule fusion=self.fusion.")
        if space.frienemy != self.frienemy:
            raise ValueError(f"{type(self).__name__}.space ignores frienemy. Build on super().space().")
        rotation = FoldRotation.seeded(self.n_folds, self.train_on, self.random_state, self.validation_size)
        if is_fitted(self.pool):
            members, training = self._adopt(training)
            self.groups_ = make_groups([members], [np.arange(len(y))], training)
        else:
            self.groups_ = self._rotate(rotation, training)
        self.members_ = Joined([group.members for group in self.groups_])
        [self.k_] = best_ks([rule], self.trials(self.groups_, training, rotation), ks, len(self.groups_))
        # One query now builds whatever the groups build on demand, so that predicting changes nothing.
        rule.judge(regions_of(self.groups_, rows[:1], self.k_, space))

    def candidates(self) -> list[int]:
        if isinstance(self.k, str) or not isinstance(self.k, Iterable):
            return [5, 10, 15] if self.k == "auto" else [check_count("k, unless 'auto',", self.k)]
        return sorted({check_count("k", k) for k in self.k}) or [check_count("k", self.k)]

    def _rotate(self, rotation: FoldRotation, training: TrainingSet) -> list[Group]:
        pairs = rotation.splits(training)
        members = rotation.members(self._unfitted(36), training, pairs)
        return make_groups(members, [validation for _, validation in pairs], training)

    def trials(
        self, groups: Sequence[Group], training: TrainingSet, rotation: FoldRotation
    ) -> Iterator[Trial]:
        """The queries that tuning tries each `k` on."""
        k, space, most = self.candidates()[-1], self.space(), check_count("max_queries", self.max_queries)
        if self.tuning == "leave-one-out" or len(training.y) < 2 * self.n_folds:
            yield from leave_one_out(groups, k, space, most, rotation.tuning_seed)
            return
        for taught, asked in training.folds(_INNER_FOLDS, rotation.tuning_seed):
            inner = training.part(taught)
            if is_fitted(self.pool):
                inner_groups = make_groups([groups[0].members], [np.arange(len(inner.y))], inner)
            elif rotation.can_split(inner):
                inner_groups = self._rotate(rotation, inner)
            else:
                continue
            asked = np.random.default_rng(rotation.tuning_seed).permutation(asked)
            queries = training.part(asked[: share_of(most, _INNER_FOLDS)])
            yield Trial(regions_of(inner_groups, queries.rows, k, space), queries.y, queries.weights)

    def _probabilities(self, rows: Rows) -> Floats:
        answers = [group.members.votes(rows) for group in self.groups_]
        probabilities, asked = np.zeros((len(rows), len(self.classes_))), np.arange(len(rows))
        if self.fusion == "vote":
            probabilities[asked, answers[0][:, 0]] = 1.0
            asked = asked[disputed(np.concatenate(answers, axis=1))]
            if len(asked) == 0:
                return probabilities
            if len(asked) < len(rows):
                rows, answers = rows[asked], [own[asked] for own in answers]
        rule, regions = self.rule(), regions_of(self.groups_, rows, self.k_, self.space(), answers)
        probabilities[asked] = rule.decide(rule.judge(regions), regions)
        return probabilities

    def _block_size(self) -> int:
        return min(super()._block_size(), max(16, 2**22 // (len(self.members_) * self.k_)))


def make_groups(members: Sequence[Members], validation: Sequence[Ints], training: TrainingSet) -> list[Group]:
    """A pool smaller than its folds leaves some groups empty, and those are dropped."""
    rows, y, classes = training[:3]
    scale, groups = UnitScale.learn(rows), []
    for own, index in zip(members, validation, strict=True):
        if len(own):
            held = rows.copy_of(index, as_given=not isinstance(own, Forest | RotatedTrees))
            by_row: list[Any] = [
                None if each is None else each[index] for each in (training.weights, *training.binding())
            ]
            groups.append(Group(own, held, y[index], own.votes(held), index, scale, len(classes), *by_row))
    return groups


def regions_of(
    groups: Sequence[Group], queries: Rows, k: int, space: Space, answers: Sequence[Ints] | None = None
) -> list[Region]:
    answers = answers or [group.members.votes(queries) for group in groups]
    each = share_of(k, len(groups))
    return [
        Region.around(group, queries, own, each, space) for group, own in zip(groups, answers, strict=True)
    ]
