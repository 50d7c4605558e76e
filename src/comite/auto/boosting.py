"""Histogram boosting, the one member that learns from every row of a large table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from comite.core.arrays import Array, Floats
from comite.core.rows import Rows
from comite.core.scaling import UnitScale
from comite.core.training import TrainingSet

MAX_CATEGORIES = 255  # scikit-learn's limit; a feature with more is cut by its codes


@dataclass(frozen=True)
class Booster:
    model: Any
    scale: UnitScale
    n_classes: int

    def __call__(self, rows: Rows) -> Floats:
        probabilities = np.zeros((len(rows), self.n_classes))
        known = self.model.classes_
        probabilities[:, known] = self.model.predict_proba(_values(self.scale, rows))[:, : len(known)]
        return np.log(probabilities + 1e-6)


def train_booster(training: TrainingSet, watched: TrainingSet, scale: UnitScale, seed: int) -> Booster:
    """Adds trees for as long as they help on the `watched` rows, whose classes `training` must have."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    n_categories = training.rows.n_categories
    model = HistGradientBoostingClassifier(
        max_iter=max(100, 1000 // len(training.classes)),
        l2_regularization=1.0,  # without it a rare class makes the steps diverge
        categorical_features=(n_categories > 0) & (n_categories <= MAX_CATEGORIES),
        early_stopping=True,
        random_state=seed % 2**31,
    )
    model.fit(_values(scale, training.rows), training.y, X_val=_values(scale, watched.rows), y_val=watched.y)
    return Booster(model, scale, len(training.classes))


def _values(scale: UnitScale, rows: Rows) -> Array:
    """Single precision drops the rounding that the table's units leave. Gaps stay gaps."""
    values = scale.points(rows).clip(-1e15, 1e15).astype(np.float32)
    values[np.isnan(rows.values) & (scale.factor > 0)] = np.nan
    return values
