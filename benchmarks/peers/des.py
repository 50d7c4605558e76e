"""DESlib's side of each comparison, for its own environment."""

import warnings

from deslib.des import KNORAU

from benchmarks.clock import Work
from benchmarks.peers.scikit import bagging
from benchmarks.queries import K, Part, answering, halves

warnings.simplefilter("ignore", FutureWarning)  # about scikit-learn's private API, which DESlib calls


def fitted(training: Part, validation: Part, back_end: str) -> KNORAU:
    return KNORAU(bagging().fit(*training), K, knn_classifier=back_end).fit(*validation)


def fold(path: str, back_end: str) -> Work:
    training, validation, test = halves(path)
    return lambda: fitted(training, validation, back_end).predict(test)


def predict(path: str, back_end: str, n_rows: int) -> Work:
    training, validation, test = halves(path)
    return answering(fitted(training, validation, back_end), test, n_rows)
