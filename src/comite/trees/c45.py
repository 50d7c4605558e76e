"""The C4.5 decision tree."""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils import check_array

from comite.core.arrays import Floats
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.vote import settle
from comite.trees.columns import sort_columns
from comite.trees.splits import Rules
from comite.trees.train import train


class C45Classifier(Classifier):
    """Quinlan's C4.5: gain ratio, a branch for each category, fractional missing values, error-based pruning.

    It follows WEKA's J48, except that close numbers are never merged, so the units of a column change
    nothing. A tie goes to the first class, and a category that a node never saw gets that node's answer.

    Parameters
    ----------
    confidence : in (0, 0.5]. Smaller values prune more, and None does not prune.
    min_leaf : the weight that at least two branches of a split must have.
    """

    def __init__(self, confidence: float | None = 0.25, min_leaf: float = 2) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """A weight counts as that many copies of its row, so `min_leaf` and pruning depend on their scale."""
        with self._learning(X, y) as (rows, y):
            columns = sort_columns(rows.values, rows.n_categories, y, len(self.classes_))
            self.tree_ = train(columns, _weights(sample_weight, len(rows))[None], self.rules())
        return self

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


def _weights(sample_weight: Any, n_rows: int) -> Floats:
    if sample_weight is None:
        return np.ones(n_rows)
    weights = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, copy=True, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {n_rows} rows.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("Sample weights must not be negative, and at least one must be non-zero.")
    if weights.max() > 1e12:
        raise ValueError("A sample weight counts as that many rows, and must be at most 1e12.")
    return weights
