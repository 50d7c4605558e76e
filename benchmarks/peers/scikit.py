"""scikit-learn's side of each comparison."""

import numpy as np
from sklearn.ensemble import BaggingClassifier, ExtraTreesClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

from benchmarks.clock import Work


def bagging(n_members: int = 36, seed: int = 0) -> BaggingClassifier:
    return BaggingClassifier(DecisionTreeClassifier(criterion="entropy"), n_members, random_state=seed)


def forest(seed: int = 0) -> RandomForestClassifier:
    return RandomForestClassifier(36, criterion="entropy", random_state=seed)


def train(path: str, kind: str) -> Work:
    arrays = dict(np.load(f"{path}.npz"))
    extra = ExtraTreesClassifier(36, criterion="entropy", random_state=0)
    model = {"Bagging": bagging(), "RandomForest": forest(), "ExtraTrees": extra}[kind]
    return lambda: model.fit(arrays["codes"], arrays["y"])
