"""Sort each column once, for all the trees of a pool.

A sorted column is an array of 64-bit words, each of which packs a value's rank, the row's class and the
row. A scan then reads memory in order, and never looks at the values: a change of units changes no tree.
"""

from typing import NamedTuple

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import inline, kernel

MAX_ROWS = 2**24 - 2
MAX_CLASSES = 2**16
MISSING = 2**24 - 1  # the rank of a missing value, which sorts last


class Columns(NamedTuple):
    values: Floats  # features by rows
    words: Array  # features by rows, each feature in rising order
    n_categories: Ints  # 0 for a numeric feature
    y: Ints
    n_classes: int


def sort_columns(values: Floats, n_categories: Ints, y: Ints, n_classes: int) -> Columns:
    """`values` is rows by features, with NaN where one is missing."""
    if len(values) > MAX_ROWS or n_classes > MAX_CLASSES:
        raise ValueError(f"A tree takes at most {MAX_ROWS:,} rows and {MAX_CLASSES:,} classes.")
    values, y = np.array(values.T, order="C"), y.astype(np.int32)
    order = np.argsort(np.fmin(values, np.inf), axis=1)  # NumPy's fastest sort takes no NaN
    _pack(order, values, y)
    return Columns(values, order.view(np.uint64), n_categories.astype(np.int64), y, int(n_classes))


@kernel
def _pack(order: Ints, values: Floats, y: Ints) -> None:
    for feature in range(len(order)):
        rank, previous = 0, values[feature, order[feature, 0]]
        for i in range(order.shape[1]):
            row = order[feature, i]
            value = values[feature, row]
            rank += value != previous
            previous = value
            order[feature, i] = (MISSING if np.isnan(value) else rank) << 40 | np.int64(y[row]) << 24 | row


@inline
def rank_of(word: np.uint64) -> np.uint64:
    return word >> np.uint64(40)


@inline
def same_rank(word: np.uint64, other: np.uint64) -> np.bool_:
    return (word ^ other) < np.uint64(2**40)


@inline
def class_of(word: np.uint64) -> np.uint64:
    return (word >> np.uint64(24)) & np.uint64(0xFFFF)


@inline
def row_of(word: np.uint64) -> np.uint64:
    return word & np.uint64(0xFFFFFF)
