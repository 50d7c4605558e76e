"""Fit any method on a dataset's rows as they were ingested, and ask it about others."""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints, blocks
from comite.core.base import Committee
from comite.experiment.adapters import (
    input_tags,
    labels_only,
    probabilities_of,
    respecting_ties,
    usual_input,
    weigh_classes,
)
from comite.experiment.catalogue import Method
from comite.experiment.dataset import Dataset
from comite.experiment.definitions import estimator_of
from comite.experiment.encoding import Numbers
from comite.tables.features import Features

_HELD_OUT = 1 / 3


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
            1.0
            if self.estimator is None
            else probabilities_of(self.estimator, self.view(attributes), len(self.classes))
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
        numbers = Numbers.learn(table, form == "standardised", input_tags(estimator).allow_nan)
        table = numbers(table)
    if method.is_users:
        weigh_classes(estimator, [data.classes[label] for label in classes])
        np.random.seed(seed)  # for whatever draws from the global generators, such as a shuffling splitter
        random.seed(seed)
    estimator.fit(table, y, **respecting_ties(estimator, data, seed))
    return Fitted(features, numbers, estimator, classes, len(data.classes))


def held_out_probabilities(method: Method, data: Dataset, seed: int) -> tuple[Floats, Ints]:
    """For a third of the rows, from a fit on the others; and their classes."""
    taught, asked = map(data.part, labels_only(data).hold_out(_HELD_OUT, seed))
    return fit(method, taught, seed).probabilities(asked.attributes), asked.labels
