"""Stacking on comite's own small networks, against the same stack made of scikit-learn's parts alone."""

import warnings
from typing import Any

from sklearn.ensemble import StackingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks import bases
from benchmarks.clock import duration, heading, row
from comite import C45Classifier, Stacking


def scikit_stack() -> Any:
    """Its networks get standardised inputs and a higher rate, without which they fail to converge."""
    network = make_pipeline(
        StandardScaler(), MLPClassifier((4,), "tanh", learning_rate_init=0.01, random_state=0)
    )
    logistic = make_pipeline(StandardScaler(), LogisticRegression())
    members = [KNeighborsClassifier(), GaussianNB(), C45Classifier(), logistic, network]
    named = [(str(i), member) for i, member in enumerate(members)]
    return make_pipeline(MinMaxScaler(), StackingClassifier(named, network, cv=2))


def main() -> None:
    warnings.simplefilter("ignore")
    heading("Stacking, three repeats of ten folds", "base", "comite", "one fit", "scikit-learn", "one fit")
    folds = RepeatedStratifiedKFold(n_splits=10, n_repeats=3, random_state=0)
    for name in bases.SIX:
        base, cells = bases.frame(name), []
        X, y = base.iloc[:, :-1].fillna(base.iloc[:, :-1].mean()).to_numpy(), base.iloc[:, -1].cat.codes
        for model in (Stacking(random_state=0), scikit_stack()):
            with threadpool_limits(1):
                scores = cross_validate(model, X, y, cv=folds)
            cells += [f"{scores['test_score'].mean():.2%}", duration(scores["fit_time"][1:].mean())]
        row(name, *cells)
