"""Rotation forest: each C4.5 tree sees the features along principal axes of its own."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.core.seeds import RandomState
from comite.core.threads import in_threads
from comite.core.training import TrainingSet
from comite.pools.pool import Pool, row_weights
from comite.trees.columns import sort_columns
from comite.trees.forest import Forest
from comite.trees.splits import Rules
from comite.trees.train import train

GROUP = 3  # features that are rotated together


@dataclass(frozen=True)
class Rotation:
    groups: Ints  # groups by their features
    axes: Floats  # groups by features by principal axes

    @classmethod
    def draw(cls, points: Floats, y: Ints, rng: np.random.Generator) -> "Rotation":
        """Each group's axes are those of three quarters of the rows of a random half of the classes."""
        n_rows, n_features = points.shape
        n_groups = -(-n_features // GROUP)
        groups = np.resize(rng.permutation(n_features), (n_groups, min(GROUP, n_features)))
        drawn = (rng.random((n_groups, y.max() + 1)) < 0.5)[:, y] & (rng.random((n_groups, n_rows)) < 0.75)
        drawn[drawn.sum(axis=1) <= GROUP] = True
        shares = (drawn / drawn.sum(axis=1, keepdims=True))[:, None, :]
        centred = points.T[groups]
        centred -= (centred * shares).sum(axis=2, keepdims=True)
        return cls(groups, np.linalg.eigh((centred * shares) @ centred.mT)[1])

    def __call__(self, points: Floats) -> Rows:
        # No matrix product: its rounding depends on the batch, and a value may lie on a threshold.
        features = points.T[self.groups]
        turned = sum(self.axes[:, i, :, None] * features[:, i, None] for i in range(self.groups.shape[1]))
        return Rows.of_numbers(np.reshape(turned, (self.groups.size, len(points))).T)


@dataclass(frozen=True)
class RotatedTree:
    rotation: Rotation
    tree: Forest

    @classmethod
    def grow(
        cls, points: Floats, training: TrainingSet, sample: Floats, rules: Rules, seed: int
    ) -> "RotatedTree":
        """`sample` weighs the rows."""
        rotation = Rotation.draw(points, training.y, np.random.default_rng(seed))
        rows = rotation(points)
        columns = sort_columns(rows.values, rows.n_categories, training.y, len(training.classes))
        return cls(rotation, train(columns, sample[None], rules, np.array([seed], np.uint64)))


@dataclass(frozen=True)
class RotatedTrees:
    trees: Sequence[RotatedTree]
    indicators: Indicators | None = None  # None if rows come as points already

    def __len__(self) -> int:
        return len(self.trees)

    def votes(self, rows: Rows) -> Ints:
        points = self._points(rows)
        return np.hstack([each.tree.votes(each.rotation(points)) for each in self.trees])

    def probabilities(self, rows: Rows) -> Floats:
        points = self._points(rows)
        return np.hstack([each.tree.probabilities(each.rotation(points)) for each in self.trees])

    def take(self, members: Ints) -> "RotatedTrees":
        return replace(self, trees=[self.trees[i] for i in members])

    def _points(self, rows: Rows) -> Floats:
        return rows.values if self.indicators is None else self.indicators(rows)


class RotationForest(Pool):
    """Pruned C4.5 trees, each on all the rows, with random triples of features turned to principal axes.

    Features are first scaled to [0, 1], with a 0 or 1 for each category and the mean for a missing number.

    Parameters
    ----------
    n_members, fusion : as in `Bagging`, but by default the members' probabilities are averaged.
    """

    def __init__(
        self,
        n_members: int = 36,
        *,
        fusion: str = "mean",
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_members = n_members
        self.fusion = fusion
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def build(self, training: TrainingSet, seeds: Array) -> RotatedTrees:
        indicators = Indicators.learn(training.rows)
        points = indicators(training.rows)

        def member(seed: int) -> RotatedTree:
            return RotatedTree.grow(points, training, row_weights(training), Rules(), seed)

        return RotatedTrees(in_threads(member, seeds, self.n_jobs, self._progress("Training")), indicators)
