"""scikit-learn's side of each comparison."""

import numpy as np
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier


def bagging(n_members=36, seed=0):
    return BaggingClassifier(DecisionTreeClassifier(criterion="entropy"), n_members, random_state=seed)


def forest(seed=0):
    return RandomForestClassifier(36, criterion="entropy", random_state=seed)


def train(path, kind):
    arrays = dict(np.load(f"{path}.npz"))
    return lambda: {"Bagging": bagging, "RandomForest": forest}[kind]().fit(arrays["codes"], arrays["y"])
