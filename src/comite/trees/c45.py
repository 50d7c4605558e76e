"""The C4.5 decision tree."""

from numbers import Real

import numpy as np

from comite.core.arrays import Floats
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.training import TrainingSet, as_copies
from comite.core.vote import settle
from comite.trees.columns import sort_columns
from comite.trees.splits import Rules
from comite.trees.train import train


class C45Classifier(Classifier):
    """Quinlan's C4.5: gain ratio, a branch for each category, fractional missing values, error-based pruning.

    It follows WEKA's J48, except that close numbers are never merged, so the units of a column change
    nothing. A tie goes to the first class, and a category that a node never saw gets that node's answer.
    A sample weight counts as so many copies of its row. Weights with a mean under one are scaled up to it.

    Parameters
    ----------
    confidence : in (0, 0.5]. Smaller values prune more, and None does not prune.
    min_leaf : the weight that at least two branches of a split must have.
    """

    def __init__(self, confidence: float | None = 0.25, min_leaf: float = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def _fit(self, training: TrainingSet) -> None:
        rows, y, weights = training.rows, training.y, training.weights
        weights = np.ones(len(y)) if weights is None else as_copies(weights)
        columns = sort_columns(rows.matrix, rows.n_categories, y, len(self.classes_))
        self.tree_ = train(columns, weights[None], self.rules())

    def rules(self) -> Rules:
        """The checked parameters, as the kernel takes them."""
        if self.confidence is not None and not (
            isinstance(self.confidence, Real) and 0 < self.confidence <= 0.5
        ):
            raise ValueError(f"confidence must be in (0, 0.5] or None, not {self.confidence!r}.")
        if not (isinstance(self.min_leaf, Real) and self.min_leaf > 0):
            raise ValueError(f"min_leaf must be a positive number, not {self.min_leaf!r}.")
        return Rules(self.min_leaf, self.confidence or 0.0)

    def _probabilities(self, rows: Rows) -> Floats:
        return settle(self.tree_.probabilities(rows)[:, 0])
