"""Other people's classifiers as members."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline

from comite.core.arrays import Array, Floats, Ints
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.scaling import Indicators

as_given = attrgetter("given")


@dataclass(frozen=True)
class Model:
    """One fitted classifier, as a set of one member."""

    model: Any
    view: Callable[[Rows], Any]  # the form in which it takes rows
    positions: Ints  # of its own classes among the committee's
    n_classes: int

    def __len__(self) -> int:
        return 1

    def votes(self, rows: Rows) -> Ints:
        labels = np.asarray(self.model.predict(self.view(rows))).ravel()
        own = pd.Index(self.model.classes_).get_indexer(labels)
        return self.positions[own].astype(np.int32)[:, None]

    def probabilities(self, rows: Rows) -> Floats:
        """A model is sure of its vote if it has no `predict_proba`, or that gives no numbers."""
        probabilities = np.zeros((len(rows), 1, self.n_classes))
        if hasattr(self.model, "predict_proba"):
            probabilities[:, 0, self.positions] = self.model.predict_proba(self.view(rows))
        if (silent := ~(probabilities.sum(axis=(1, 2)) > 0)).any():
            probabilities[silent, 0] = self.votes(rows)[silent] == np.arange(self.n_classes)
        return probabilities

    def take(self, members: Ints) -> "Model":
        return self


def fit_model(
    estimator: Any,
    rows: Rows,
    y: Ints,
    classes: Array,
    seed: int,
    indicators: Indicators,
    features: Ints | None = None,
) -> Model:
    """Fit a seeded copy of `estimator` on `features`, in the form that `view_for` picks."""
    if not is_classifier(estimator):
        raise ValueError(f"A member must be a classifier, and {estimator!r} is not.")
    view = view_for(estimator, indicators, features)
    return fit_viewing(seeded(estimator, seed), view, view(rows), y, classes)


def fit_viewing(model: Any, view: Callable[[Rows], Any], seen: Any, y: Ints, classes: Array) -> Model:
    """Fit `model` on `seen`, which is its `view` of the training rows."""
    if y.min() == y.max():  # many classifiers refuse a single class, which a sample may well be
        model = DummyClassifier()
    model.fit(seen, classes[y])
    return Model(model, view, pd.Index(classes).get_indexer(model.classes_), len(classes))


def view_for(estimator: Any, indicators: Indicators, features: Ints | None = None) -> Callable[[Rows], Any]:
    """Whatever is or holds a pipeline or an estimator of ours gets the rows as given; any other, numbers."""
    if any(isinstance(part, Pipeline | Classifier) for part in [estimator, *estimator.get_params().values()]):
        return partial(columns_of, as_given, features)
    return partial(columns_of, indicators.in_own_units, None if features is None else indicators.of(features))


def columns_of(view: Callable[[Rows], Any], columns: Ints | None, rows: Rows) -> Any:
    table = view(rows)
    return table if columns is None else getattr(table, "iloc", table)[:, columns]


def seeded(estimator: Any, seed: int) -> Any:
    """An unfitted copy, with every `random_state` in it set."""
    copy = clone(estimator)
    names = [name for name in copy.get_params() if name.rpartition("__")[2] == "random_state"]
    return copy.set_params(**dict.fromkeys(names, seed % 2**31))
