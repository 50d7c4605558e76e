"""Which members a table gets, and how each is trained and judged."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from comite.auto.boosting.booster import Booster, Boosting
from comite.auto.context import FitContext, in_each
from comite.auto.discriminants import Shape, train_discriminant
from comite.auto.features.search import Design
from comite.auto.folds import Fold, relative_weights
from comite.auto.forests import train_forest
from comite.auto.network.inputs import Inputs
from comite.auto.network.perceptron import Descent, Trainer
from comite.auto.stopping import train_for
from comite.auto.svm import distances_between, train_machine
from comite.core.arrays import Floats, Ints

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
HASTE = 2  # times a booster's rate, in folds whose models will not answer
REFIT_STEPS, MOST_SLOWING = 200, 4  # a short booster is refitted more slowly, up to these steps in all
MORE_STEPS = 1.1  # that a booster bears on all the rows
N_TREES = 48  # of the extra trees, in each fold or refit
DISCRIMINANT_CELLS = 500_000  # of all the classes' covariances
MACHINE_ROWS, MACHINE_CLASSES = 1_500, 40


class Candidate(NamedTuple):
    name: str
    held_out: Floats  # scores for the judged rows, each from a model that did not see it
    models: Callable[[], tuple[Any, ...]]  # trains those that answer, which only a chosen member needs
    takes_points: bool = False


def trainers(context: FitContext) -> list[Callable[[int], Candidate]]:
    """Those that the table allows. Each takes a seed."""
    training, n_classes = context.training, len(context.training.classes)
    kinds: list[tuple[Any, Any]] = [(_boosting, BOOSTERS), (_network, NETWORKS), (_forest, ["extra trees"])]
    if context.axes and n_classes * context.points.shape[1] ** 2 <= DISCRIMINANT_CELLS:
        kinds.append((_discriminant, SHAPES))
    # A machine is judged by leaving one row out, and all of its rows count alike.
    is_plain = training.is_exchangeable and training.weights is None
    if context.axes and is_plain and len(training.y) <= MACHINE_ROWS and 1 < n_classes <= MACHINE_CLASSES:
        kinds.append((_machine, MACHINES))
    return [partial(train, context, name) for train, names in kinds for name in names]


def _boosting(context: FitContext, name: str, seed: int) -> Candidate:
    rules, derived = BOOSTERS[name]
    if context.refits:
        rules = rules._replace(rate=rules.rate * HASTE, most_steps=rules.most_steps // HASTE)

    def start(rules: Boosting, fold: Fold, seed: int) -> Booster:
        used = slice(None if derived else fold.design.n_plain)
        bins = np.hstack([fold.design.bins[used], fold.held.bins[used]])
        return Booster(bins, fold.design.nominal[used], fold.y, fold.weights, fold.n_classes, rules, seed)

    def refit(fold: Fold, seed: int) -> Any:
        slowing = min(max(REFIT_STEPS / (n_steps * len(context.refits)), 1), MOST_SLOWING)
        slow = rules._replace(rate=rules.rate / slowing, most_steps=round(n_steps * slowing * MORE_STEPS))
        return train_for(start(slow, fold, seed), slow.most_steps)

    n_steps, models, held_out = context.stop(partial(start, rules), seed, rules.most_steps)
    return Candidate(name, held_out, context.answering(models, refit, seed))


def _network(context: FitContext, name: str, seed: int) -> Candidate:
    rules = NETWORKS[name]

    def start(fold: Fold, seed: int) -> Trainer:
        chosen = fold.design
        values = np.hstack([chosen.values, fold.held.values[: len(chosen.values)]])
        y, weights = fold.y[chosen.sample], fold.weights[chosen.sample]
        return Trainer(_inputs(chosen, rules), values, y, weights, fold.n_classes, rules, seed)

    def refit(fold: Fold, seed: int) -> Any:
        return train_for(start(fold, seed), n_steps)

    n_steps, models, held_out = context.stop(start, seed, rules.most_steps)
    return Candidate(name, held_out, context.answering(models, refit, seed))


def _inputs(chosen: Design, rules: Descent) -> Inputs:
    """A wide table gets fewer ramps, and a very wide one loses its least important columns."""
    nominal, scales = chosen.nominal[: chosen.n_plain], (chosen.importances + 0.05) ** rules.focus
    n_ramps = np.clip(rules.most_ramps // max(int(np.sum(~nominal)), 1) - 1, 1, rules.n_ramps)
    widths = np.where(nominal, chosen.bins[: chosen.n_plain].max(axis=1), n_ramps)
    order = np.argsort(-scales, kind="stable")
    scales[order[np.cumsum(widths[order]) > rules.most_inputs]] = 0
    return Inputs.learn(chosen.values, nominal, scales / np.sqrt(np.mean(scales[scales > 0] ** 2)), n_ramps)


def _forest(context: FitContext, name: str, seed: int) -> Candidate:
    grow = partial(train_forest, N_TREES)
    models = in_each(context.folds, grow, seed)
    held_out = [forest(fold.held) for forest, fold in zip(models, context.folds, strict=True)]
    return Candidate(name, np.concatenate(held_out), context.answering(models, grow, seed))


def _discriminant(context: FitContext, name: str, seed: int) -> Candidate:
    training, points, weights = context.training, context.points, relative_weights(context.training)

    def trained(rows: Ints | slice) -> Callable[[Floats], Floats]:
        return train_discriminant(
            points[rows], training.y[rows], weights[rows], len(training.classes), SHAPES[name]
        )

    held_out = [trained(split.taught)(points[split.held]) for split in context.splits]
    return Candidate(name, np.concatenate(held_out), lambda: (trained(slice(None)),), takes_points=True)


def _machine(context: FitContext, name: str, seed: int) -> Candidate:
    points, (manhattan, narrowness, ridge) = context.points, MACHINES[name]
    distances = distances_between(points, points, manhattan)
    machine, left_out = train_machine(points, context.training.y, manhattan, distances, narrowness, ridge)
    return Candidate(name, left_out[context.judged], lambda: (machine,), takes_points=True)
