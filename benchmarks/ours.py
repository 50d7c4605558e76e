"""comite's side of each comparison."""

import numpy as np
import pandas as pd

import comite
from benchmarks.clock import Work
from benchmarks.queries import K, answering, halves
from comite.pruning.pruners import Evidence


def train(path: str, kind: str, n_members: int = 36) -> Work:
    base = pd.read_parquet(f"{path}.parquet")
    X, y = base.iloc[:, :-1], base.iloc[:, -1].cat.codes.to_numpy()
    return lambda: getattr(comite, kind)(n_members, random_state=0).fit(X, y)


def fold(path: str, kind: str) -> Work:
    arrays = dict(np.load(f"{path}.npz"))
    return lambda: (
        getattr(comite, kind)(k=K, random_state=0).fit(arrays["scaled"], arrays["y"]).predict(arrays["test"])
    )


def predict(path: str, kind: str, n_rows: int) -> Work:
    training, validation, test = halves(path)
    model = getattr(comite, kind)(comite.Bagging(36, random_state=0).fit(*training), K).fit(*validation)
    return answering(model, test, n_rows)


def search(path: str) -> Work:
    base = pd.read_parquet(f"{path}.parquet")
    X, y = base.iloc[:, :-1], base.iloc[:, -1].cat.codes.to_numpy(np.int32)
    evidence = Evidence(comite.Bagging(200, random_state=0).fit(X, y).votes(X), y, y.max() + 1)
    return lambda: comite.EPR(size=31).choose(evidence)
