"""AdaBoost.M1 on C4.5."""

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.base import check_count
from comite.core.seeds import RandomState
from comite.core.training import TrainingSet
from comite.pools.pool import Pool, row_weights
from comite.trees.c45 import C45Classifier
from comite.trees.columns import sort_columns
from comite.trees.forest import Forest
from comite.trees.train import train


class AdaBoost(Pool):
    """Up to `n_members` C4.5 trees on reweighted rows, each voting with the log of its odds of being right.

    It stops at a tree that errs on no row, or on half of the weight; that tree is kept only if it is the
    first. `estimator` is a `C45Classifier` with other settings. Nothing is random: `random_state` is
    there so that any pool can stand in for another.
    """

    def __init__(
        self, n_members: int = 36, estimator: C45Classifier | None = None, *, random_state: RandomState = None
    ) -> None:
        self.n_members = n_members
        self.estimator = estimator
        self.random_state = random_state

    def build(self, training: TrainingSet, seeds: Array) -> Forest:
        return self._boost(training, len(seeds))[0]

    def _fit(self, training: TrainingSet) -> None:
        rounds = check_count("n_members", self.n_members)
        self.members_, self.weights_ = self._boost(training, rounds)

    def _boost(self, training: TrainingSet, rounds: int) -> tuple[Forest, Floats]:
        if not isinstance(self.estimator, C45Classifier | None):
            raise ValueError(f"AdaBoost's estimator must be a C45Classifier, not {self.estimator!r}.")
        rules = (self.estimator or C45Classifier()).rules()
        rows, y, classes = training[:3]
        columns = sort_columns(rows.matrix, rows.n_categories, y, len(classes))
        weights = row_weights(training)
        total = weights.sum()
        trees: list[Forest] = []
        odds = []
        for _ in range(rounds):
            tree = train(columns, weights[None], rules)
            wrong = tree.votes(rows)[:, 0] != y
            error = weights[wrong].sum() / total
            if not 0 < error < 0.5 - 1e-9:
                break
            trees.append(tree)
            odds.append((1 - error) / error)
            weights = weights / np.where(wrong, 2 * error, 2 * (1 - error))  # their sum stays the same
        return (Forest.join(trees), np.log(odds)) if trees else (tree, np.ones(1))
