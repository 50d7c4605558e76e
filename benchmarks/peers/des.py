"""DESlib's side of each comparison, for its own environment."""

import warnings

from deslib.des import KNORAU

from benchmarks.peers.scikit import bagging
from benchmarks.queries import K, answering, halves

warnings.simplefilter("ignore", FutureWarning)  # about scikit-learn's private API, which DESlib calls


def fitted(training, validation, back_end):
    return KNORAU(bagging().fit(*training), K, knn_classifier=back_end).fit(*validation)


def fold(path, back_end):
    training, validation, test = halves(path)
    return lambda: fitted(training, validation, back_end).predict(test)


def predict(path, back_end, n_rows):
    training, validation, test = halves(path)
    return answering(fitted(training, validation, back_end), test, n_rows)
