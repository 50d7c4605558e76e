"""Which members a table gets, and on how many of its rows each one trains.

Rows come shuffled so that any first part of them is a stratified sample. A member that cannot afford all
the rows takes the first ones, and every member is judged on the same first rows, by held-out scores.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from math import isqrt
from typing import NamedTuple

import numpy as np

from comite.auto.averages import Average
from comite.auto.boosting import Booster, train_booster
from comite.auto.discriminants import Shape, train_discriminant
from comite.auto.preprocessing import Axes
from comite.auto.relevance import relevances
from comite.auto.svm import Metric, train_machine
from comite.core.arrays import Array, Floats, Ints, blocks
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.core.seeds import spawn
from comite.core.splits import stratified_folds
from comite.core.training import TrainingSet
from comite.pools.rotation import RotatedTree, RotatedTrees
from comite.trees.columns import sort_columns
from comite.trees.sampling import bootstrap
from comite.trees.splits import Rules
from comite.trees.train import train

SAMPLE_ROWS, SAMPLE_CELLS = 50_000, 10**7  # the most that any member but boosting trains on
JUDGED_ROWS, JUDGED_SCORES = 5_000, 2**19
MAX_CLASSES = 40  # for machines and boosting, whose work grows with the classes
MACHINE_TABLE, MACHINE_ROWS, CLASS_PAIR_ROWS = 30_000, 4_000, 2_000
BOOSTING_ROWS = 2_500  # the fewest
DISCRIMINANT_CELLS = 500_000  # of all the classes' covariances

SHAPES = {
    "linear discriminant": Shape(own=0.0, sphere=0.05),
    "quadratic discriminant": Shape(own=0.9, sphere=0.02),
    "shrunk quadratic discriminant": Shape(own=0.7, sphere=0.3),
    "naive Bayes": Shape(own=0.9, sphere=0.1, naive=True),
}
# By (Manhattan distance, features weighted by relevance): each machine's narrowness and ridge.
MACHINES: dict[tuple[bool, bool], dict[str, tuple[float, float]]] = {
    (False, False): {
        "wide Gaussian SVM": (0.25, 0.01),
        "Gaussian SVM": (1, 0.1),
        "soft Gaussian SVM": (1, 1),
        "narrow Gaussian SVM": (3, 0.1),
    },
    (True, False): {"Laplacian SVM": (1, 0.1)},
    (False, True): {"weighted Gaussian SVM": (1, 0.01), "soft weighted Gaussian SVM": (1, 1)},
    (True, True): {"weighted Laplacian SVM": (1, 0.01), "soft weighted Laplacian SVM": (1, 1)},
}


class Candidate(NamedTuple):
    name: str
    score: Callable[[Rows], Floats]  # rows by classes, on a logarithmic scale
    held_out: Floats  # the same for the judged rows, each as if it had not been trained on
    takes_points: bool = True


@dataclass(frozen=True)
class FitContext:
    """What the candidates of one table share."""

    whole: TrainingSet
    axes: Axes
    sample: TrainingSet  # the first rows, as points
    n_judged: int

    @classmethod
    def of(cls, whole: TrainingSet) -> "FitContext":
        indicators = Indicators.learn(whole.rows)
        n_axes = len(whole.rows.n_categories) + len(indicators.features)
        first = slice(min(SAMPLE_ROWS, max(SAMPLE_CELLS // n_axes, 1000)))
        axes = Axes.learn(indicators, whole.rows[first])
        sample = TrainingSet(axes(whole.rows[first]), whole.y[first], whole.classes)
        return cls(whole, axes, sample, min(len(sample.y), JUDGED_ROWS, JUDGED_SCORES // len(whole.classes)))

    def trainers(self) -> list[Callable[["FitContext", int], Iterator[Candidate]]]:
        """Those that the table's size allows."""
        n_rows, n_classes, n_axes = len(self.whole.y), len(self.whole.classes), len(self.axes.features)
        few_classes = 1 < n_classes <= MAX_CLASSES
        allowed = {
            _forests: True,
            _rotation_forest: True,
            _discriminants: n_classes * n_axes**2 <= DISCRIMINANT_CELLS and n_rows >= 5,
            _machines: few_classes and n_rows <= MACHINE_TABLE,
            _boosting: few_classes and n_rows >= BOOSTING_ROWS,
        }
        return [trainer for trainer, fits in allowed.items() if fits]

    @property
    def min_leaf(self) -> int:
        """Every node keeps a count for each class, so many classes call for fewer nodes."""
        return 1 + len(self.sample.y) * len(self.sample.classes) // 10**6

    def averaged(self, name: str, forest: Average, rows: Rows, samples: Floats) -> Candidate:
        held_out = forest.out_of_bag(rows[: self.n_judged], samples, len(self.sample.classes))
        return Candidate(name, forest, held_out, rows is self.sample.rows)


def stratified_order(y: Ints, seed: int) -> Ints:
    """A shuffle that starts with one row of each class, and then keeps the classes in proportion."""
    counts = np.bincount(y)
    ranks = stratified_folds(y, len(y), seed) - (np.cumsum(counts) - counts)[y]
    return np.lexsort((y, ranks / counts[y]))


def _forests(context: FitContext, seed: int) -> Iterator[Candidate]:
    points, y, classes = context.sample[:3]
    n_axes, leaf = points.values.shape[1], context.min_leaf
    forests = [
        ("random forest", points, 100, bootstrap, Rules(leaf, 0.0, isqrt(n_axes))),
        ("extra trees", points, 100, _most_rows, Rules(leaf, 0.0, _many(n_axes), random_cuts=True)),
        ("bagged C4.5", context.whole.rows[: len(y)], 40, bootstrap, Rules(leaf + 1, 0.0)),
    ]
    for name, rows, n_trees, draw, rules in forests:
        seeds = spawn(seed, n_trees)
        samples = draw(seeds, len(y))
        trees = train(sort_columns(rows.values, rows.n_categories, y, len(classes)), samples, rules, seeds)
        yield context.averaged(name, Average(trees), rows, samples)


def _rotation_forest(context: FitContext, seed: int) -> Iterator[Candidate]:
    points, seeds = context.sample.rows, spawn(seed, 40)
    samples = _most_rows(seeds, len(points))
    rules = Rules(context.min_leaf + 1, 0.0, _many(points.values.shape[1]))
    grow = partial(RotatedTree.grow, points.values, context.sample)
    trees = RotatedTrees([grow(sample, rules, own) for sample, own in zip(samples, seeds, strict=True)])
    yield context.averaged("rotation forest", Average(trees), points, samples)


def _most_rows(seeds: Array, n_rows: int) -> Floats:
    """Each tree leaves out a fifth of the rows, and each row is left out by a fifth of the trees."""
    folds = [np.random.default_rng(seed).permutation(n_rows) % 5 for seed in seeds[::5]]
    kept = (np.array(folds)[:, None] != np.arange(5)[:, None]).reshape(-1, n_rows)
    return np.where(kept.any(axis=1, keepdims=True), kept, 1.0)


def _many(n_axes: int) -> int:
    return max(1, min(int(0.4 * n_axes), 4 * isqrt(n_axes)))


def _discriminants(context: FitContext, seed: int) -> Iterator[Candidate]:
    rows, y, classes = context.sample[:3]
    folds = stratified_folds(y, 5, seed)
    for name, shape in SHAPES.items():
        held_out = np.empty((context.n_judged, len(classes)))
        for fold in range(5):
            model = train_discriminant(rows.values[folds != fold], y[folds != fold], len(classes), shape)
            asked = np.flatnonzero(folds[: context.n_judged] == fold)
            held_out[asked] = model(rows[asked])
        yield Candidate(name, train_discriminant(rows.values, y, len(classes), shape), held_out)


def _machines(context: FitContext, seed: int) -> Iterator[Candidate]:
    rows, y, _ = context.sample[:3]
    n_axes, largest_class_pair = rows.values.shape[1], np.sort(np.bincount(y))[-2:].sum()
    n_rows = min(
        context.n_judged,
        MACHINE_ROWS,
        CLASS_PAIR_ROWS * len(y) // largest_class_pair,
        isqrt(2 * 10**9 // n_axes),
    )
    points, y, others = rows.values[:n_rows], y[:n_rows], rows[n_rows : context.n_judged]
    stretch = relevances(points, context.axes.features, y)
    for (manhattan, weighted), settings in MACHINES.items():
        metric = Metric(manhattan, stretch if weighted else np.ones(n_axes))
        distances = metric(points, points)
        for name, (narrowness, ridge) in settings.items():
            machine, left_out = train_machine(points, y, metric, distances, narrowness, ridge)
            unseen = [machine(others[part]) for part in blocks(len(others), 1024)]
            yield Candidate(name, machine, np.concatenate([left_out, *unseen]))


def _boosting(context: FitContext, seed: int) -> Iterator[Candidate]:
    """One booster for each fold of the judged rows. A large table can spare them all at once."""
    whole, n_classes = context.whole, len(context.whole.classes)
    n_folds = 1 if len(whole.y) >= 8 * context.n_judged else 4
    folds = np.full(len(whole.y), -1)
    # The first row of each class is always trained on, and so gets no score.
    folds[n_classes : context.n_judged] = stratified_folds(
        whole.y[n_classes : context.n_judged], n_folds, seed
    )
    boosters, held_out = [], np.zeros((context.n_judged, n_classes))
    for fold in range(n_folds):
        taught, watched = (whole.part(np.flatnonzero(part)) for part in (folds != fold, folds == fold))
        boosters.append(train_booster(taught, watched, context.axes.indicators.scale, seed))
        held_out[np.flatnonzero(folds == fold)] = boosters[-1](watched.rows)
    yield Candidate("histogram boosting", partial(_mean_score, boosters), held_out, takes_points=False)


def _mean_score(models: list[Booster], rows: Rows) -> Floats:
    return np.mean([model(rows) for model in models], axis=0)
