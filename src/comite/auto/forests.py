"""Extra trees on a fold's bins. They are the member for tables in which rows nearly repeat."""

from dataclasses import dataclass
from functools import cached_property
from math import isqrt

import numpy as np

from comite.auto.features.view import Columns
from comite.auto.folds import Fold
from comite.core.arrays import Floats, blocks
from comite.core.rows import Rows
from comite.core.seeds import spawn
from comite.trees.columns import sort_columns
from comite.trees.forest import Forest
from comite.trees.splits import Rules
from comite.trees.train import train

DOUBT = 0.02  # added to a share of the trees before its logarithm, since a share of zero is no proof


@dataclass(frozen=True)
class Average:
    trees: Forest

    @cached_property
    def _n_columns(self) -> int:
        return int(self.trees.nodes["feature"].max(initial=0)) + 1

    def __call__(self, columns: Columns) -> Floats:
        """Rows by classes."""
        if self._n_columns > len(columns.bins):
            raise ValueError("A tree asks for a column that does not exist.")
        rows = Rows.of_numbers(columns.bins[: self._n_columns].T)
        shares = np.empty((len(rows), self.trees.n_classes))
        for part in blocks(len(rows), 2**20 // (len(self.trees) * self.trees.n_classes)):
            shares[part] = np.einsum("rtc->rc", self.trees.probabilities(rows[part]))
        return np.log(shares / len(self.trees) + DOUBT)


def train_forest(n_trees: int, fold: Fold, seed: int) -> Average:
    chosen = fold.design
    values, y = chosen.bins[: chosen.n_plain, chosen.sample].T.astype(np.float64), fold.y[chosen.sample]
    columns = sort_columns(values, np.zeros(chosen.n_plain, np.int64), y, fold.n_classes, ranks_only=True)
    n_tried = max(1, min(int(0.4 * chosen.n_plain), 4 * isqrt(chosen.n_plain)))
    rules = Rules(1 + len(y) // 10_000, 0.0, n_tried, random_cuts=True)
    return Average(
        train(columns, np.tile(fold.weights[chosen.sample], (n_trees, 1)), rules, spawn(seed, n_trees))
    )
