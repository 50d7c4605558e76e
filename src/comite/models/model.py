"""A base's model: a method fitted on all its rows, with all that it takes to label new ones."""

import re
from dataclasses import dataclass
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin

from comite.core.arrays import Array, Floats, Ints, blocks
from comite.experiment.catalogue import Method
from comite.experiment.dataset import Dataset
from comite.experiment.decisions import DecisionRule, HeldOut, decision_rule
from comite.experiment.fitting import Fitted, fit, held_out_probabilities
from comite.experiment.goals import Goal
from comite.models.columns import Columns, spelt_as
from comite.models.cuts import cuts_of
from comite.models.reasons import contributions
from comite.tables.features import WIDE
from comite.tables.profile import Profile, spread_rows
from comite.tables.suite import common_values, kind_of

_CELLS = 2**20  # predicted at once


@dataclass(frozen=True, eq=False, repr=False)
class Model(ClassifierMixin, BaseEstimator):
    """Takes a frame with the base's original columns, dates and text included.

    `predict` follows the study's decision rule, so for a rare class it need not give the likeliest one.
    Labels that are all whole numbers, or true and false, come as such, as pandas would read them.
    """

    columns: Columns
    classes: list[str]  # in the base's order and spelling
    fitted: Fitted
    rule: DecisionRule
    profile: Profile
    label_shares: Floats  # of the labels that it gives: on training rows and, if known, on held-out rows
    lineage: dict[str, Any]

    @property
    def classes_(self) -> Array:
        return np.sort(_as_read(self.classes))

    @property
    def feature_names_in_(self) -> Array:
        return np.array(self.columns.names, object)

    @property
    def n_features_in_(self) -> int:
        return len(self.columns.kinds)

    def predict_proba(self, X: Any) -> Floats:
        """Rows by `classes_`."""
        return self.probabilities(self.columns(X))[:, np.argsort(_as_read(self.classes))]

    def predict(self, X: Any) -> Array:
        return _as_read(self.classes)[self.rule(self.probabilities(self.columns(X)))]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy, whether `y` has the labels as words or as numbers."""
        given = np.array(self.classes)[self.rule(self.probabilities(self.columns(X)))]
        return float(np.average(spelt_as(self.classes, pd.Series(list(y))) == given, weights=sample_weight))

    def reasons(self, X: Any) -> pd.DataFrame:
        """Rows by attributes: how far each moved the predicted label's probability from a usual row's."""
        rows = self.columns(X)
        moved = self.contributions(rows, self.rule(self.probabilities(rows)))
        return pd.DataFrame(moved, X.index if isinstance(X, pd.DataFrame) else None, self.columns.names)

    def contributions(self, attributes: pd.DataFrame, labels: Ints) -> Floats:
        """`reasons`, for attributes that have the base's types already, and positions among `classes`."""
        return contributions(self.probabilities, attributes, labels, self.profile, cuts_of(self.fitted))

    def probabilities(self, attributes: pd.DataFrame) -> Floats:
        """Rows by `classes`, for attributes that have the base's types already."""
        parts = blocks(len(attributes), max(_CELLS // (attributes.shape[1] + len(self.classes)), 1))
        found = [self.fitted.probabilities(attributes.iloc[part]) for part in parts]
        return np.concatenate(found) if found else np.zeros((0, len(self.classes)))

    def fit(self, X: Any = None, y: Any = None) -> NoReturn:
        raise TypeError("A stored model is not fitted again: `comite run` makes a new one from the base.")

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_clone__(self) -> Self:
        return self

    def __repr__(self) -> str:
        return f"Model(base={self.lineage.get('base')!r}, method={self.lineage.get('method')!r})"


def fit_model(
    method: Method,
    data: Dataset,
    goal: Goal,
    seed: int,
    out_of_fold: HeldOut | None,
    words: dict[str, Any],
    lineage: dict[str, Any],
) -> Model:
    """`words` are the further fields of `Columns`. Without a study's predictions, the rule may cost a fit."""
    fitted, attributes = fit(method, data, seed), data.attributes
    held_out = out_of_fold or (lambda: held_out_probabilities(method, data, seed))
    rule = decision_rule(goal, data.labels, method.calibrated, held_out)
    asked = [fitted.probabilities(attributes.take(spread_rows(len(data), 2000)))]
    asked += [out_of_fold()[0]] if out_of_fold else []
    shares = np.array([np.bincount(rule(own), minlength=len(data.classes)) / len(own) for own in asked])
    encoded = {encoder.column for encoder in fitted.features.encoders} if fitted.features else set()
    categories = {
        str(name): _categories(column, data, name in encoded or fitted.estimator is None)
        for name, column in attributes.select_dtypes("category").items()
    }
    columns = Columns(
        {str(name): kind_of(column) for name, column in attributes.items()}, categories, **words
    )
    return Model(columns, data.classes, fitted, rule, Profile.learn(attributes, data.groups), shares, lineage)


def _categories(column: pd.Series, data: Dataset, is_encoded: bool) -> list[str]:
    """A wide column's rare values may be personal, and are kept only if the method can use them."""
    known = list(column.cat.remove_unused_categories().cat.categories)
    return common_values(column, data.groups) if is_encoded and len(known) > WIDE else known


def _as_read(labels: list[str]) -> Array:
    if all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", label) for label in labels):
        return np.array([int(label) for label in labels])
    if sorted(label.lower() for label in labels) == ["false", "true"]:
        return np.array([label.lower() == "true" for label in labels])
    return np.array(labels, object)
