"""Target encoding: a category, or a combination of values, stands for how often it has each class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


class Encodings(NamedTuple):
    """Several, end to end, so that one call applies them all."""

    features: Ints
    keys: Array
    table: Array
    ends: Ints  # encodings by (the end of its features, the end of its keys)

    @classmethod
    def of(cls, parts: Sequence[Encoding]) -> "Encodings":
        sizes = np.array([(len(each.features), len(each.keys)) for each in parts], np.int64).reshape(-1, 2)
        return cls(
            np.concatenate([np.empty(0, np.int64), *(each.features for each in parts)]),
            np.concatenate([np.empty(0, np.uint64), *(each.keys for each in parts)]),
            np.hstack([each.table for each in parts] or [np.empty((0, 0), np.float32)]),
            sizes.cumsum(axis=0),
        )

    def __call__(self, columns: Floats) -> Floats:
        return _look_up(*self, columns)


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
def _look_up(features: Ints, keys: Array, table: Array, ends: Ints, values: Floats) -> Floats:
    columns = np.empty((len(ends) * len(table), values.shape[1]))
    first_feature = first_key = 0
    for e in range(len(ends)):
        hashes, own = _hash(features[first_feature : ends[e, 0]], values), keys[first_key : ends[e, 1]]
        for row in range(len(hashes)):
            at, size = 0, len(own)
            while size > 1:
                half = size >> 1
                at, size = at + half * (own[at + half] <= hashes[row]), size - half
            at = at if size and own[at] == hashes[row] else len(own)
            for c in range(len(table)):  # each earlier table has one more column than keys
                columns[e * len(table) + c, row] = table[c, first_key + e + at]
        first_feature, first_key = ends[e, 0], ends[e, 1]
    return columns
