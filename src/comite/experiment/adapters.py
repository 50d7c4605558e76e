"""What it takes to serve anybody's estimator: its form of input, its inner splits, and its probabilities."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.pipeline import Pipeline
from sklearn.utils import InputTags, get_tags
from sklearn.utils.validation import has_fit_parameter

from comite.core.arrays import Floats, Ints
from comite.core.base import Classifier
from comite.core.rows import Rows
from comite.core.training import TrainingSet
from comite.experiment.catalogue import Input
from comite.experiment.dataset import Dataset
from comite.experiment.definitions import params_of

_ENCODERS = {"ColumnTransformer", "OneHotEncoder", "OrdinalEncoder", "TargetEncoder", "TableVectorizer"}


def labels_only(data: Dataset) -> TrainingSet:
    no_columns = Rows.of_numbers(np.empty((len(data), 0)))
    return TrainingSet(no_columns, data.labels, np.array(data.classes), None, data.groups, data.times)


def weigh_classes(estimator: Any, classes: list[str]) -> None:
    """A user's `class_weight` names the base's classes, which the estimator knows by position."""
    for name, weights in params_of(estimator).items():
        if name.rpartition("__")[2] == "class_weight" and isinstance(weights, dict):
            named = {str(label).casefold(): weight for label, weight in weights.items()}
            if not named.keys() & set(map(str.casefold, classes)):
                raise ValueError(f"class_weight should name classes of the base, such as {classes[0]!r}.")
            estimator.set_params(**{name: {c: named.get(own.casefold(), 1) for c, own in enumerate(classes)}})


def _ties(estimator: Any, data: Dataset) -> dict[str, Ints]:
    ties = {"groups": data.groups, "times": data.times}
    return {name: own for name, own in ties.items() if own is not None and has_fit_parameter(estimator, name)}


def respecting_ties(estimator: Any, data: Dataset, seed: int) -> dict[str, Ints]:
    """The arguments of `fit` that carry groups and times. An open `cv` gets splits that respect them."""
    if isinstance(estimator, Pipeline):
        name, last = estimator.steps[-1]
        return {f"{name}__{key}": own for key, own in respecting_ties(last, data, seed).items()}
    params, training = params_of(estimator), labels_only(data)
    if "cv" not in params or training.is_exchangeable:
        return _ties(estimator, data)
    if not isinstance(params["cv"], int | None):  # a search hands groups on to the user's own splitter
        return {"groups": data.groups} if "refit" in params and data.groups is not None else {}
    if data.times is None or "final_estimator" not in params:  # stacking must hold out every row
        estimator.set_params(cv=training.folds(params["cv"] or 5, seed))
    return _ties(estimator, data)


def usual_input(estimator: Any) -> Input:
    """Whatever encodes a table by itself gets it as it is. Any other estimator not ours gets numbers."""
    if isinstance(estimator, Classifier):
        return "features"
    parts = params_of(estimator).values()
    tags, is_sklearns = input_tags(estimator), type(estimator).__module__.startswith("sklearn.")
    declared = (tags.string or tags.categorical) and not is_sklearns  # there, these tags mean other things
    return "table" if declared or any(type(part).__name__ in _ENCODERS for part in parts) else "numbers"


def input_tags(estimator: Any) -> InputTags:
    try:
        return get_tags(estimator).input_tags
    except AttributeError:  # it has `fit` and `predict`, but none of scikit-learn's base classes
        return InputTags()


def probabilities_of(estimator: Any, table: pd.DataFrame, n_classes: int) -> Floats:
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
