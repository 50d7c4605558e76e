"""Held-out permutation importance."""

import numpy as np
import pandas as pd
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression

from comite.experiment.catalogue import CATALOGUE
from comite.experiment.dataset import Dataset
from comite.experiment.decisions import DecisionRule
from comite.experiment.goals import Goal
from comite.experiment.importance import held_out_splits, importances, shuffle_columns


def table(n_rows, n_columns, share):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_columns))).rename(columns=str)
    risk = 2 * X["0"] + X["1"] + rng.normal(size=n_rows)
    return Dataset(X, (risk > risk.quantile(1 - share)).to_numpy(int), ["no", "yes"])


def found(data, metric):
    [split] = held_out_splits(data, 0)
    fits = [shuffle_columns(CATALOGUE["logistic"], data, split, 1, 0)]
    return split, fits[0], *importances(fits, Goal(data.classes, metric, "yes"), DecisionRule(np.ones(2)))


def test_it_agrees_with_scikit_learns():
    data = table(3000, 4, 0.4)
    (taught, asked), _, drops, _ = found(data, "accuracy")
    peer = LogisticRegression().fit(data.attributes.take(taught), data.labels[taught])
    expected = permutation_importance(peer, data.attributes.take(asked), data.labels[asked], random_state=0)
    np.testing.assert_allclose(drops, expected.importances_mean, atol=0.02)


def test_a_wide_table_keeps_its_rare_rows_and_their_true_share():
    _, asked, drops, spreads = found(table(6000, 200, 0.01), "roc-auc")
    assert asked.truth.sum() == 20
    assert 0.009 < np.average(asked.truth, weights=asked.copies) < 0.011
    assert drops.argmax() == 0
    assert drops[0] > spreads[0]
