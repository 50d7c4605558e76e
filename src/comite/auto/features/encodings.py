"""Target encoding: a category, or a combination of values, stands for how often it has each class."""

from dataclasses import dataclass

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel
from comite.core.training import TrainingSet

PRIOR_ROWS = 4.0  # that draw a rare category toward the whole table
N_FOLDS = 8
_LEAST_PAST = 50  # rows


@dataclass(frozen=True)
class Encoding:
    features: Ints
    keys: Array  # a hash of each combination of their values, in rising order
    table: Array  # the excess of each encoded class, then the count; by keys, and last for an unseen one

    def __post_init__(self) -> None:
        if self.keys.ndim != 1 or self.table.ndim != 2 or self.table.shape[1] != len(self.keys) + 1:
            raise ValueError("An encoding needs a column for each key.")

    def __call__(self, columns: Floats) -> Floats:
        return _look_up(self.features, columns, self.keys, self.table)


class Encoder:
    """Encodes each training row by other rows' labels only, as a query will be."""

    def __init__(self, training: TrainingSet, columns: Floats, weights: Floats, classes: Ints, seed: int):
        self.columns, self.weights, self.exchangeable = columns, weights, training.is_exchangeable
        truth = training.y == classes[:, None]
        self.excess = weights * (truth - np.average(truth, axis=1, weights=weights)[:, None])
        self.folds = _covering_folds(training, seed)

    def __call__(self, features: Ints) -> tuple[Encoding, Array]:
        """The encoding for queries, and the training rows' own columns."""
        keys, codes = np.unique(_hash(features, self.columns), return_inverse=True)
        summed = codes, len(keys) + 1, self.excess, self.weights
        table = _tabulate(np.arange(len(codes)), *summed)
        own = np.zeros((len(table), len(codes)), np.float32)
        for taught, held in self.folds:
            own[:, held] = _tabulate(taught, *summed)[:, codes[held]]
        if self.exchangeable:  # a count tells nothing of a label, so all the other rows may give it
            own[-1] = table[-1, codes] - 1
        return Encoding(features, keys, table), own


def _covering_folds(training: TrainingSet, seed: int) -> list[tuple[Ints, Ints]]:
    """In time order the early rows are in no fold, so they get folds of their own, and so on."""
    folds: list[tuple[Ints, Ints]] = []
    left = np.arange(len(training.y))
    while len(left) >= (_LEAST_PAST if folds else 2):
        try:
            found = training.part(left).folds(N_FOLDS, seed)
        except ValueError:  # these rows cannot be split, and count as unseen
            break
        folds += [(left[taught], left[held]) for taught, held in found]
        left = np.delete(left, np.concatenate([held for _, held in found]))
    return folds


@kernel
def _tabulate(rows: Ints, codes: Ints, n_codes: int, excess: Floats, weights: Floats) -> Array:
    table, totals = np.zeros((len(excess) + 1, n_codes)), np.zeros(n_codes)
    for row in rows:
        totals[codes[row]] += weights[row]
        table[-1, codes[row]] += len(codes) / len(rows)
        for c in range(len(excess)):
            table[c, codes[row]] += excess[c, row]
    for c in range(len(excess)):
        for code in range(n_codes):
            table[c, code] /= totals[code] + PRIOR_ROWS
    return table.astype(np.float32)


@kernel
def _hash(features: Ints, columns: Floats) -> Array:
    hashes = np.zeros(columns.shape[1], np.uint64)
    for feature in features:
        if not 0 <= feature < len(columns):
            raise ValueError("An encoding asks for a feature that does not exist.")
        column = columns[feature].view(np.uint64)
        for row in range(len(hashes)):
            mixed = (hashes[row] + (column[row] ^ (column[row] >> np.uint64(32)))) * np.uint64(
                0x9E3779B97F4A7C15
            )
            hashes[row] = mixed ^ (mixed >> np.uint64(29))
    return hashes


@kernel
def _look_up(features: Ints, values: Floats, keys: Array, table: Array) -> Floats:
    hashes = _hash(features, values)
    columns = np.empty((len(table), len(hashes)))
    for row in range(len(hashes)):
        at, size = 0, len(keys)
        while size > 1:
            half = size >> 1
            at, size = at + half * (keys[at + half] <= hashes[row]), size - half
        at = at if size and keys[at] == hashes[row] else len(keys)
        for c in range(len(table)):
            columns[c, row] = table[c, at]
    return columns
