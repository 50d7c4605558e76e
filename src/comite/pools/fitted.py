"""One adapter for anybody's fitted ensemble or list of fitted models."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_classifier
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline

from comite.core.arrays import Array, Floats, Ints
from comite.core.base import Committee
from comite.core.members import Joined, Members
from comite.core.rows import Rows, Schema
from comite.pools.models import Model, as_given, columns_of

View = Callable[[Rows], Any]


def is_fitted(pool: Any) -> bool:
    if not isinstance(pool, list | tuple):
        return hasattr(pool, "classes_")
    fitted = {hasattr(model, "classes_") for model in pool}
    if len(fitted) != 1:
        raise ValueError("A list of models must not be empty, and must be all fitted or all unfitted.")
    return fitted.pop()


def all_classes(pool: Any, classes: Array) -> Array:
    """The classes of the validation rows, and any more that a fitted pool knows."""
    models = pool if isinstance(pool, list | tuple) else [pool]
    known = {label for model in models for label in np.asarray(model.classes_).tolist()}
    seen = set(classes.tolist())
    # The trees inside a forest know only the positions of its classes.
    if known.isdisjoint(seen) or (known != seen and known == set(range(len(seen)))):
        raise ValueError(f"The pool was fitted on the classes {list(known)}, but y has {list(seen)}.")
    return (
        classes
        if known <= seen
        else np.array(sorted(seen | known), object if classes.dtype == object else None)
    )


def adopt(pool: Any, classes: Array, view: View = as_given) -> Members:
    """The members of a fitted pool, answering with positions among `classes`."""
    if isinstance(pool, list | tuple):
        return Joined([_model(model, model.classes_, classes, view) for model in pool])
    if isinstance(pool, FrozenEstimator):
        return adopt(pool.estimator, classes, view)
    if isinstance(pool, Pipeline):
        steps = pool[:-1]
        return adopt(pool[-1], classes, partial(_transformed, steps, view) if len(steps) else view)
    if hasattr(pool, "best_estimator_"):
        return adopt(pool.best_estimator_, classes, view)
    if isinstance(pool, Committee):
        return _Ours(pool.members_, pool.schema_, view, _positions(pool.classes_, classes), len(classes))
    if not hasattr(pool, "estimators_"):
        return _model(pool, pool.classes_, classes, view)
    return _members_of(pool, classes, partial(_for_model, pool, view))


def _members_of(ensemble: Any, classes: Array, view: View) -> Members:
    models = list(ensemble.estimators_)
    parts = type(ensemble).__module__ == "sklearn.multiclass"  # each answers another question
    if parts or not all(hasattr(model, "predict") and is_classifier(model) for model in models):
        raise ValueError(
            f"The parts of a {type(ensemble).__name__} do not each predict the class. "
            "Put it in a list to use it as one member."
        )
    # Most ensembles teach their members the positions of the classes, and a few the labels themselves.
    taught = {label for model in models for label in model.classes_.tolist()}
    by_label = taught == set(ensemble.classes_.tolist())
    return Joined(
        [
            _model(
                model,
                model.classes_ if by_label else ensemble.classes_[model.classes_.astype(int)],
                classes,
                partial(columns_of, view, features),
            )
            for model, features in zip(
                models, getattr(ensemble, "estimators_features_", [None] * len(models)), strict=True
            )
        ]
    )


def _model(model: Any, labels: Array, classes: Array, view: View) -> Model:
    return Model(model, partial(_for_model, model, view), _positions(labels, classes), len(classes))


def _positions(labels: Array, classes: Array) -> Ints:
    position = {label: i for i, label in enumerate(classes.tolist())}
    return np.array([position[label] for label in np.asarray(labels).tolist()], np.int32)


def _for_model(model: Any, view: View, rows: Rows) -> Any:
    """The columns that a model was fitted on, by name; an array if it was fitted on one."""
    table = view(rows)
    if not isinstance(table, pd.DataFrame):
        return table
    if hasattr(model, "feature_names_in_"):
        return table[list(model.feature_names_in_)]
    if hasattr(model, "schema_") or not hasattr(model, "n_features_in_"):
        return table
    numeric = all(dtype.kind in "fiub" for dtype in table.dtypes)
    return table.to_numpy(np.float64, na_value=np.nan) if numeric else table.to_numpy()


def _transformed(steps: Pipeline, view: View, rows: Rows) -> Any:
    return steps.transform(_for_model(steps, view, rows))


@dataclass(frozen=True)
class _Ours:
    """Members of a committee of ours, which was fitted on other rows and so has its own codes."""

    members: Members
    schema: Schema
    view: View
    positions: Ints
    n_classes: int

    def __len__(self) -> int:
        return len(self.members)

    def votes(self, rows: Rows) -> Ints:
        return self.positions.take(self.members.votes(self.schema.encode(self.view(rows), "the pool")))

    def probabilities(self, rows: Rows) -> Floats:
        probabilities = np.zeros((len(rows), len(self), self.n_classes))
        probabilities[:, :, self.positions] = self.members.probabilities(
            self.schema.encode(self.view(rows), "the pool")
        )
        return probabilities

    def take(self, members: Ints) -> "_Ours":
        return replace(self, members=self.members.take(members))
