"""Which members a table gets, and how each is trained and judged."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from comite.auto.boosting.booster import Booster, Boosting
from comite.auto.discriminants import Shape, train_discriminant
from comite.auto.features.search import Design
from comite.auto.folds import Fold, Split, plan, relative_weights
from comite.auto.forests import train_forest
from comite.auto.mixed import Member
from comite.auto.network.inputs import Inputs
from comite.auto.network.perceptron import Descent, Trainer
from comite.auto.preprocessing import Axes
from comite.auto.stopping import train_together
from comite.auto.svm import distances_between, train_machine
from comite.core.arrays import Floats, Ints
from comite.core.scaling import Indicators
from comite.core.seeds import spawn
from comite.core.threads import in_threads
from comite.core.training import TrainingSet

# Each has its rules, and whether it also gets the derived columns.
BOOSTERS = {
    "shallow boosting": (Boosting(8, 0.07, n_cuts=1, ridge=3), False),
    "deep boosting": (Boosting(31, 0.04, n_cuts=8, ridge=0.2, least_hessian=0.03), False),
    "shallow boosting, derived": (Boosting(6, 0.08, n_cuts=3), True),
    "deep boosting, derived": (Boosting(32, 0.05, n_cuts=1), True),
}
NETWORKS = {
    "network": Descent(),
}
SHAPES = {
    "linear discriminant": Shape(own=0.0, sphere=0.05),
    "quadratic discriminant": Shape(own=0.9, sphere=0.02),
    "naive Bayes": Shape(own=0.9, sphere=0.1, naive=True),
}
# Whether the distance is Manhattan's, the kernel's narrowness, and the ridge.
MACHINES = {
    "wide Gaussian SVM": (False, 0.25, 0.01),
    "Gaussian SVM": (False, 1.0, 0.1),
    "narrow Gaussian SVM": (False, 3.0, 0.1),
    "Laplacian SVM": (True, 1.0, 0.1),
}
N_TREES = 100  # of the extra trees, over all folds
POINT_ROWS, POINT_CELLS = 10_000, 10**7  # the most, for discriminants and machines
DISCRIMINANT_CELLS = 500_000  # of all the classes' covariances
MACHINE_ROWS, MACHINE_CLASSES = 1_500, 40


class Candidate(NamedTuple):
    member: Member
    held_out: Floats  # scores for the judged rows, each from a model that did not see it


@dataclass(frozen=True)
class FitContext:
    """What the candidates of one table share."""

    training: TrainingSet
    splits: list[Split]
    folds: list[Fold]
    judged: Ints  # the held-out rows, fold after fold
    axes: Axes | None

    @classmethod
    def of(cls, training: TrainingSet, seed: int, n_jobs: int | None) -> "FitContext":
        splits = plan(training, seed)
        folds = in_threads(lambda split: Fold.of(training, split, seed), splits, n_jobs)
        rows, axes = training.rows, None
        if len(rows) <= POINT_ROWS and len(splits) > 1:
            indicators = Indicators.learn(rows)
            n_axes = len(rows.n_categories) + len(indicators.features)
            axes = Axes.learn(indicators, rows) if len(rows) * n_axes <= POINT_CELLS else None
        return cls(training, splits, folds, np.concatenate([split.held for split in splits]), axes)

    @cached_property
    def points(self) -> Floats:
        return self.axes(self.training.rows) if self.axes else np.empty((0, 0))

    def answering(self, of_each_fold: Sequence[Any]) -> tuple[Any, ...]:
        return tuple(own for own, split in zip(of_each_fold, self.splits, strict=True) if split.answers)

    def trainers(self) -> list[Callable[[int], Candidate]]:
        """Those that the table allows. Each takes a seed."""
        training, n_classes = self.training, len(self.training.classes)
        kinds: list[tuple[Any, Any]] = [
            (_boosting, BOOSTERS),
            (_network, NETWORKS),
            (_forest, ["extra trees"]),
        ]
        if self.axes and n_classes * self.points.shape[1] ** 2 <= DISCRIMINANT_CELLS:
            kinds.append((_discriminant, SHAPES))
        # A machine is judged by leaving one row out, and all of its rows count alike.
        is_plain = training.is_exchangeable and training.weights is None
        if self.axes and is_plain and len(training.y) <= MACHINE_ROWS and 1 < n_classes <= MACHINE_CLASSES:
            kinds.append((_machine, MACHINES))
        return [partial(train, self, name) for train, names in kinds for name in names]

    def seeded_folds(self, seed: int) -> list[tuple[Fold, int]]:
        return list(zip(self.folds, spawn(seed, len(self.folds)).tolist(), strict=True))

    def stopped(self, name: str, learners: Sequence[Any], most_steps: int) -> Candidate:
        y, weights = self.training.y[self.judged], relative_weights(self.training)[self.judged]
        models, held_out = train_together(learners, y, weights, most_steps)
        return Candidate(Member(name, self.answering(models)), held_out)


def _boosting(context: FitContext, name: str, seed: int) -> Candidate:
    (rules, derived), boosters = BOOSTERS[name], []
    for fold, own in context.seeded_folds(seed):
        used = slice(None if derived else fold.design.n_plain)
        bins = np.hstack([fold.design.bins[used], fold.held.bins[used]])
        boosters.append(
            Booster(bins, fold.design.nominal[used], fold.y, fold.weights, fold.n_classes, rules, own)
        )
    return context.stopped(name, boosters, rules.most_steps)


def _network(context: FitContext, name: str, seed: int) -> Candidate:
    rules, trainers = NETWORKS[name], []
    for fold, own in context.seeded_folds(seed):
        chosen = fold.design
        inputs = _inputs(chosen, rules)
        values = np.hstack([chosen.values, fold.held.values[: len(chosen.values)]])
        y, weights = fold.y[chosen.sample], fold.weights[chosen.sample]
        trainers.append(Trainer(inputs, values, y, weights, fold.n_classes, rules, own))
    return context.stopped(name, trainers, rules.most_steps)


def _inputs(chosen: Design, rules: Descent) -> Inputs:
    """A wide table gets fewer ramps, and a very wide one loses its least important columns."""
    nominal, scales = chosen.nominal[: chosen.n_plain], (chosen.importances + 0.05) ** rules.focus
    n_ramps = np.clip(rules.most_ramps // max(int(np.sum(~nominal)), 1) - 1, 1, rules.n_ramps)
    widths = np.where(nominal, chosen.bins[: chosen.n_plain].max(axis=1), n_ramps)
    order = np.argsort(-scales, kind="stable")
    scales[order[np.cumsum(widths[order]) > rules.most_inputs]] = 0
    return Inputs.learn(chosen.values, nominal, scales / np.sqrt(np.mean(scales[scales > 0] ** 2)), n_ramps)


def _forest(context: FitContext, name: str, seed: int) -> Candidate:
    n_trees = N_TREES // max(len(context.folds), 2)
    forests = [train_forest(fold, n_trees, own) for fold, own in context.seeded_folds(seed)]
    held_out = np.concatenate(
        [forest(fold.held) for forest, fold in zip(forests, context.folds, strict=True)]
    )
    return Candidate(Member(name, context.answering(forests)), held_out)


def _discriminant(context: FitContext, name: str, seed: int) -> Candidate:
    training, points, weights = context.training, context.points, relative_weights(context.training)

    def trained(rows: Ints | slice) -> Callable[[Floats], Floats]:
        return train_discriminant(
            points[rows], training.y[rows], weights[rows], len(training.classes), SHAPES[name]
        )

    held_out = [trained(split.taught)(points[split.held]) for split in context.splits if len(split.held)]
    return Candidate(Member(name, (trained(slice(None)),), takes_points=True), np.concatenate(held_out))


def _machine(context: FitContext, name: str, seed: int) -> Candidate:
    points, (manhattan, narrowness, ridge) = context.points, MACHINES[name]
    distances = distances_between(points, points, manhattan)
    machine, left_out = train_machine(points, context.training.y, manhattan, distances, narrowness, ridge)
    return Candidate(Member(name, (machine,), takes_points=True), left_out[context.judged])
