"""Fit any method on a dataset's rows as they were ingested, and ask it about others."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.utils import InputTags, get_tags
from sklearn.utils.validation import has_fit_parameter

from comite.core.arrays import Floats, Ints, blocks
from comite.core.base import Classifier, Committee
from comite.core.rows import Rows
from comite.core.training import TrainingSet
from comite.experiment.catalogue import Input, Method
from comite.experiment.dataset import Dataset
from comite.experiment.definitions import estimator_of
from comite.experiment.encoding import Numbers
from comite.tables.features import Features

_HELD_OUT = 1 / 3
_ENCODERS = {"ColumnTransformer", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "TableVectorizer"}


@dataclass(frozen=True)
class Fitted:
    """The estimator knows its classes as 0, 1 and so on, which is all that some libraries take."""

    features: Features | None
    numbers: Numbers | None
    estimator: Any  # None if the training rows had one class
    classes: Ints  # the positions of its classes among the base's
    n_classes: int

    def probabilities(self, attributes: pd.DataFrame) -> Floats:
        """Rows by all the classes of the base."""
        probabilities = np.zeros((len(attributes), self.n_classes))
        own = (
            1.0 if self.estimator is None else _ask(self.estimator, self.view(attributes), len(self.classes))
        )
        probabilities[:, self.classes] = own
        return probabilities

    def sizes(self, attributes: pd.DataFrame) -> Ints | int:
        """The members that have a say on each row."""
        if not isinstance(self.estimator, Committee):
            size = len(getattr(self.estimator, "members_", ())) or getattr(self.estimator, "n_estimators", 1)
            return size if isinstance(size, int) else 1
        table = self.view(attributes)
        parts = (self.estimator.explain(table[block]).weights for block in blocks(len(table), 4096))
        return np.concatenate([np.count_nonzero(weights, axis=1) for weights in parts])

    def view(self, attributes: pd.DataFrame) -> pd.DataFrame:
        table = attributes if self.features is None else self.features(attributes)
        return table if self.numbers is None else self.numbers(table)


def fit(method: Method, data: Dataset, seed: int) -> Fitted:
    estimator = estimator_of(method, seed)
    classes, y = np.unique(data.labels, return_inverse=True)
    if len(classes) == 1:  # many classifiers refuse a single class
        return Fitted(None, None, None, classes, len(data.classes))
    form, table, features, numbers = method.input or usual_input(estimator), data.attributes, None, None
    if form != "table":
        features, table = Features.learn(table, y, wide=form == "wide", groups=data.groups)
    if form in ("numbers", "standardised"):
        numbers = Numbers.learn(table, form == "standardised", _input_tags(estimator).allow_nan)
        table = numbers(table)
    ties = {"groups": data.groups, "times": data.times}
    estimator.fit(
        table, y, **{k: own for k, own in ties.items() if own is not None and has_fit_parameter(estimator, k)}
    )
    return Fitted(features, numbers, estimator, classes, len(data.classes))


def held_out_probabilities(method: Method, data: Dataset, seed: int) -> tuple[Floats, Ints]:
    """For a third of the rows, from a fit on the others; and their classes."""
    labels_only = Rows.of_numbers(np.empty((len(data), 0)))
    training = TrainingSet(labels_only, data.labels, np.array(data.classes), None, data.groups, data.times)
    taught, asked = map(data.part, training.hold_out(_HELD_OUT, seed))
    return fit(method, taught, seed).probabilities(asked.attributes), asked.labels


def usual_input(estimator: Any) -> Input:
    """Whatever encodes a table by itself gets it as it is. Any other estimator not ours gets numbers."""
    if isinstance(estimator, Classifier):
        return "features"
    parts = estimator.get_params().values() if hasattr(estimator, "get_params") else ()
    tags, is_sklearns = _input_tags(estimator), type(estimator).__module__.startswith("sklearn.")
    declared = (tags.string or tags.categorical) and not is_sklearns  # there, these tags mean other things
    return "table" if declared or any(type(part).__name__ in _ENCODERS for part in parts) else "numbers"


def _input_tags(estimator: Any) -> InputTags:
    try:
        return get_tags(estimator).input_tags
    except AttributeError:  # it has `fit` and `predict`, but none of scikit-learn's base classes
        return InputTags()


def _ask(estimator: Any, table: pd.DataFrame, n_classes: int) -> Floats:
    """Without `predict_proba`, probabilities only keep the order of the estimator's scores."""
    if hasattr(estimator, "predict_proba"):
        found = np.asarray(estimator.predict_proba(table), np.float64)
    elif hasattr(estimator, "decision_function"):
        scores = np.asarray(estimator.decision_function(table), np.float64)
        found = softmax(np.column_stack([-scores, scores]) if scores.ndim == 1 else scores, axis=1)
    else:
        found = (np.reshape(estimator.predict(table), (-1, 1)) == np.arange(n_classes)).astype(np.float64)
    if found.shape != (len(table), n_classes):
        raise ValueError(
            f"Its probabilities should be {len(table)} rows by {n_classes} classes, not {found.shape}."
        )
    if not ((found >= 0).all() and np.allclose(found.sum(axis=1), 1, atol=1e-3)):
        raise ValueError("Its probabilities for a row should be numbers of at least 0 that add up to 1.")
    own = np.asarray(getattr(estimator, "classes_", range(n_classes)))
    return found[:, np.argsort(own)] if len(own) == n_classes else found
