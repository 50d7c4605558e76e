"""comite's side of each comparison."""

import numpy as np
import pandas as pd

import comite
from benchmarks.clock import Work
from benchmarks.queries import K, answering, halves
from comite.pruning.pruners import Evidence


def _table(path: str) -> tuple[pd.DataFrame, np.ndarray, pd.DataFrame]:
    """The training rows, their classes, and the test rows."""
    base = pd.read_parquet(f"{path}.parquet")
    X, n = base.iloc[:, :-1].copy(), len(base) * 9 // 10
    return X[:n], base.iloc[:n, -1].cat.codes.to_numpy(np.int32), X[n:]


def _warmed(work: Work) -> Work:
    """The first call loads or compiles the kernels."""
    work()
    return work


def train(path: str, kind: str, n_members: int = 36) -> Work:
    X, y, _ = _table(path)
    return _warmed(lambda: getattr(comite, kind)(n_members, random_state=0).fit(X, y))


def fold(path: str, kind: str) -> Work:
    X, y, test = _table(path)
    return _warmed(lambda: getattr(comite, kind)(k=K, random_state=0).fit(X, y).predict(test))


def predict(path: str, kind: str, n_rows: int) -> Work:
    training, validation, test = halves(path)
    model = getattr(comite, kind)(comite.Bagging(36, random_state=0).fit(*training), K).fit(*validation)
    return _warmed(answering(model, test, n_rows))


def search(path: str) -> Work:
    X, y, _ = _table(path)
    evidence = Evidence(comite.Bagging(200, random_state=0).fit(X, y).votes(X), y, y.max() + 1)
    return _warmed(lambda: comite.EPR(size=31).choose(evidence))
