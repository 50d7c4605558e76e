"""Studies of one base, in memory."""

import numpy as np
import pandas as pd

from comite.experiment.catalogue import CATALOGUE
from comite.experiment.dataset import Dataset
from comite.experiment.evaluation import by_fitting, evaluate
from comite.experiment.fold import Fold
from comite.experiment.planning import Request, plan_base
from comite.experiment.results import BaseResult
from comite.experiment.scores import Predictions, TestRows
from comite.experiment.splits import splits_of


def plan(labels, roles=None, goal=None, **asked):
    labels = pd.Series(labels, dtype="str").astype("category")
    return plan_base("base", labels, pd.DataFrame(roles), Request(**{"seed": 0} | asked), goal or {}, False)


def folds_of(X, labels, table):
    base = (
        pd.DataFrame(X)
        .rename(columns=str)
        .assign(**{"class": pd.Series(labels, dtype="str").astype("category")})
    )
    return [Fold(Dataset.of(base, table), split, split.fold, {}) for split in splits_of(table)]


def result_of(protocol, table, labels, predict):
    """`predict` gives a split's `Predictions` by method."""
    splits, codes = (
        list(splits_of(table)),
        pd.Series(labels, dtype="str").astype("category").cat.codes.to_numpy(),
    )
    places = [np.broadcast_arrays(split.test, split.repeat, split.fold) for split in splits]
    row, repeat, fold = map(np.concatenate, zip(*places, strict=True))
    ties = (table[name].to_numpy()[row] if name in table else None for name in ("group", "time"))
    n_training = np.mean([len(split.training) for split in splits])
    tested = TestRows(row, repeat, fold, codes[row].astype(int), protocol.goal, n_training, *ties)
    parts = [predict(split) for split in splits]
    predictions = {
        name: Predictions(*map(np.concatenate, zip(*(part[name] for part in parts), strict=True)))
        for name in parts[0]
    }
    return BaseResult("study", "base", protocol, {"rows": len(labels)}, tested, predictions)


def run(X, labels, methods, roles=None, goal=None, **asked):
    protocol, table = plan(labels, roles, goal, **asked)
    folds = {fold.split[:2]: fold for fold in folds_of(X, labels, table)}
    methods = [CATALOGUE.get(method, method) if isinstance(method, str) else method for method in methods]

    def predict(split):
        rows = evaluate(by_fitting, methods, {}, protocol.goal, {}, folds[split[:2]])[
            "predictions"
        ].to_pandas()
        return {name: Predictions.of(own) for name, own in rows.groupby("method")}

    return result_of(protocol, table, labels, predict)


def as_predictions(positive):
    """From the probability of the second of two classes."""
    return Predictions(
        (positive > 0.5).astype(int), np.column_stack([1 - positive, positive]), np.ones(len(positive))
    )
