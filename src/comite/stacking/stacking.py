"""Stacking as the dissertation sets it up."""

from typing import Any, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import StandardScaler

from comite.core.arrays import Array, Floats
from comite.core.base import Classifier
from comite.core.members import Joined
from comite.core.rows import Rows
from comite.core.scaling import Indicators
from comite.core.seeds import RandomState
from comite.core.training import TrainingSet
from comite.core.vote import settle, tally
from comite.pools.fold_rotation import FoldRotation
from comite.pools.models import fit_viewing
from comite.selection.neighbours import Index
from comite.stacking.network import Network
from comite.trees.columns import sort_columns
from comite.trees.splits import Rules
from comite.trees.train import train


class Stacking(Classifier):
    """k-NN, naive Bayes, C4.5, logistic regression and a network of 4 hidden units, under another.

    The upper network learns from the members' probabilities for rows that they did not see, in `n_folds`
    folds. The members then learn again from all the rows.
    """

    def __init__(self, n_folds: int = 2, *, random_state: RandomState = None) -> None:
        self.n_folds = n_folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, *, groups: Any = None, times: Any = None) -> Self:  # type: ignore[override]
        """Its folds respect `groups` and `times`. It takes no weights."""
        return super().fit(X, y, groups=groups, times=times)

    def _fit(self, training: TrainingSet) -> None:
        rows, y = training.rows, training.y
        rotation = FoldRotation.seeded(self.n_folds, "rest", self.random_state)
        training, n_classes = training._replace(classes=np.arange(len(self.classes_))), len(self.classes_)
        parts, seed = rotation.splits(training), rotation.members_seed
        with config_context(assume_finite=True, skip_parameter_validation=True):
            unseen = [
                _members(training.part(taught), seed).probabilities(rows[held]) for taught, held in parts
            ]
            self.members_ = _members(training, seed)
        truth = np.concatenate([y[held] for _, held in parts])
        self.top_ = Network(random_state=seed).fit(
            np.concatenate(unseen).reshape(len(truth), 5 * n_classes), truth
        )

    def _probabilities(self, rows: Rows) -> Floats:
        return settle(self.top_.predict_proba(self.members_.probabilities(rows).reshape(len(rows), -1)))


def _members(training: TrainingSet, seed: int) -> Joined:
    rows, y, classes = training[:3]
    view = Indicators.learn(rows)
    numbers = view(rows)
    tree = train(sort_columns(rows.values, rows.n_categories, y, len(classes)), np.ones((1, len(y))), Rules())
    models = [_Neighbours(), GaussianNB(var_smoothing=1e-4), _Logistic(), Network(random_state=seed)]
    if not np.ptp(numbers, axis=0).any():  # naive Bayes would divide by zero
        models[1] = _Neighbours()
    return Joined([tree, *(fit_viewing(model, view, numbers, y, classes) for model in models)])


class _Logistic(ClassifierMixin, BaseEstimator):
    """On standardised features, where the penalty treats all alike and few iterations suffice."""

    def fit(self, X: Floats, y: Array) -> Self:
        self.scaler_ = StandardScaler().fit(X)
        self.model_ = LogisticRegression(
            solver="newton-cholesky" if X.shape[1] * len(set(y)) < 200 else "lbfgs", max_iter=1000, tol=1e-3
        )
        self.classes_ = self.model_.fit(self.scaler_.transform(X), y).classes_
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return self.model_.predict_proba(self.scaler_.transform(X))


class _Neighbours(ClassifierMixin, BaseEstimator):
    """The five nearest rows vote. Unlike in scikit-learn's, no tie in distance depends on the batch."""

    def fit(self, X: Floats, y: Array) -> Self:
        self.classes_, positions = np.unique(y, return_inverse=True)
        self.index_, self.y_ = Index(X), positions.astype(np.int32)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        found, _ = self.index_.nearest(X, 5)
        return tally(self.y_[found], np.full(found.shape, 1 / found.shape[1]), len(self.classes_))
