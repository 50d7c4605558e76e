"""DESlib's side of each comparison, for its own environment."""

import warnings

import numpy as np
from deslib.des import KNORAU

from benchmarks.clock import Work, cpu_seconds
from benchmarks.peers.scikit import bagging
from benchmarks.queries import K, Part, answering, halves

warnings.simplefilter("ignore", FutureWarning)  # about scikit-learn's private API, which DESlib calls


def fitted(training: Part, validation: Part, back_end: str, n_members: int = 36) -> KNORAU:
    return KNORAU(bagging(n_members).fit(*training), K, knn_classifier=back_end).fit(*validation)


def faster_search(training: Part, validation: Part, test: np.ndarray) -> str:
    """Of DESlib's two, tried with a small pool that disagrees about most rows."""
    few = training[0][:100], np.resize(np.unique(validation[1]), len(training[0][:100]))
    return min(
        ("knn", "faiss"), key=lambda end: cpu_seconds(lambda: fitted(few, validation, end, 5).predict(test))
    )


def fold(path: str) -> Work:
    training, validation, test = halves(path)
    back_end = faster_search(training, validation, test)
    return lambda: fitted(training, validation, back_end).predict(test)


def predict(path: str, back_end: str, n_rows: int) -> Work:
    training, validation, test = halves(path)
    return answering(fitted(training, validation, back_end), test, n_rows)
