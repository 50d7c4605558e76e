"""Other people's classifiers as members."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.dummy import DummyClassifier
from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags
from sklearn.utils.metadata_routing import get_routing_for_object
from sklearn.utils.validation import has_fit_parameter

from comite.core.arrays import Array, Floats, Ints
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.core.training import TrainingSet, as_copies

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
    estimator: Any, training: TrainingSet, seed: int, indicators: Indicators, features: Ints | None = None
) -> Model:
    """Fit a seeded copy of `estimator` on `features`, in the form that `view_for` picks."""
    check_member(estimator)
    training, arguments = for_fit(estimator, training, seed)
    view = view_for(estimator, indicators, features, training.rows.is_sparse)
    return fit_viewing(seeded(estimator, seed), view, view(training.rows), *training[1:3], **arguments)


def check_member(estimator: Any) -> None:
    if isinstance(estimator, type) or not (
        hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
    ):
        raise ValueError(f"A member must be a classifier, and {estimator!r} is not.")


def fit_viewing(
    model: Any, view: Callable[[Rows], Any], seen: Any, y: Ints, classes: Array, **arguments: Any
) -> Model:
    """Fit `model` on `seen`, which is its `view` of the training rows."""
    if y.min() == y.max():  # many classifiers refuse a single class, which a sample may well be
        model, arguments = DummyClassifier(), {}
    fit_with(model, seen, classes[y], arguments)
    return Model(model, view, pd.Index(classes).get_indexer(model.classes_), len(classes))


def fit_with(model: Any, X: Any, y: Array, arguments: dict[str, Any]) -> Any:
    """`arguments` are named for their steps, which scikit-learn refuses while it routes metadata."""
    with config_context(enable_metadata_routing=False) if arguments else nullcontext():
        return model.fit(X, y, **arguments)


def for_fit(estimator: Any, training: TrainingSet, seed: int) -> tuple[TrainingSet, dict[str, Array]]:
    """The rows for `estimator.fit`, and those of the weights, groups and times that it takes.

    An estimator that takes no weights gets rows that are drawn in proportion to them.
    """
    if (weights := training.weights) is not None:
        if _keyword(estimator, "sample_weight"):
            training = training._replace(weights=as_copies(weights))
        else:
            drawn = np.random.default_rng(seed).choice(len(weights), len(weights), p=weights / weights.sum())
            training = training.part(np.sort(drawn))
    given = {"sample_weight": training.weights, "groups": training.groups, "times": training.times}
    return training, {
        keyword: own
        for name, own in given.items()
        if own is not None and (keyword := _keyword(estimator, name))
    }


def _keyword(estimator: Any, name: str) -> str | None:
    """What `estimator.fit` calls this argument, if it takes it."""
    if isinstance(estimator, Pipeline):
        step, last = estimator.steps[-1]
        inner = _keyword(last, name)
        return inner and f"{step}__{inner}"
    splitter = getattr(estimator, "cv", None)
    if name == "groups" and hasattr(splitter, "split") and hasattr(estimator, "refit"):  # a search
        return name if get_routing_for_object(splitter).consumes("split", [name]) else None
    return name if has_fit_parameter(estimator, name) else None


def view_for(
    estimator: Any, indicators: Indicators, features: Ints | None = None, sparse: bool = False
) -> Callable[[Rows], Any]:
    """Whatever is or holds a pipeline or an estimator of ours gets the rows as given; any other, numbers."""
    if any(isinstance(part, Pipeline | Classifier) for part in [estimator, *estimator.get_params().values()]):
        return partial(columns_of, as_given, features)
    if sparse and get_tags(estimator).input_tags.sparse:
        return partial(columns_of, indicators.scale.filled, features)
    return partial(columns_of, indicators.in_own_units, None if features is None else indicators.of(features))


def columns_of(view: Callable[[Rows], Any], columns: Ints | None, rows: Rows) -> Any:
    table = view(rows)
    return table if columns is None else getattr(table, "iloc", table)[:, columns]


def seeded(estimator: Any, seed: int, overwrite: bool = False) -> Any:
    """An unfitted copy, in which every `random_state` that has no value gets this one."""
    copy = clone(estimator)
    names = [
        name
        for name, value in copy.get_params().items()
        if name.rpartition("__")[2] == "random_state" and (overwrite or value is None)
    ]
    return copy.set_params(**dict.fromkeys(names, seed % 2**31))
