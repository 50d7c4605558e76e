"""A sorted column is a run of 64-bit words, each of which packs a value's rank, a class and an owner.

The owner is a row or, in a grouped column, the group of all rows with that value and class. A scan reads
memory in order, and never looks at the values: a change of units changes no tree. Indices are unsigned
throughout the kernels, so that Numba adds no test for negative ones.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numba.extending import intrinsic

from comite.core.arrays import Array
from comite.core.kernels import inline

MAX_ROWS = 2**24 - 2
MAX_CLASSES = 2**16
ZERO, ONE = np.uint64(0), np.uint64(1)

Index: TypeAlias = np.uint64


class Span(NamedTuple):
    """A node's part of one column."""

    start: Index
    stop: Index
    grouped: bool  # a word's weight lies at its own position, and otherwise at its row's


@inline
def word_of(rank: Index | int, label: Index, owner: Index | int) -> np.uint64:
    return np.uint64(rank) << np.uint64(40) | np.uint64(label) << np.uint64(24) | np.uint64(owner)


@inline
def rank_of(word: np.uint64) -> np.uint64:
    return word >> np.uint64(40)


@inline
def same_rank(word: np.uint64, other: np.uint64) -> np.bool_:
    return (word ^ other) < np.uint64(2**40)


@inline
def same_pair(word: np.uint64, other: np.uint64) -> np.bool_:
    """Of a rank and a class."""
    return (word ^ other) < np.uint64(2**24)


@inline
def class_of(word: np.uint64) -> np.uint64:
    return (word >> np.uint64(24)) & np.uint64(0xFFFF)


@inline
def owner_of(word: np.uint64) -> np.uint64:
    return word & np.uint64(0xFFFFFF)


def _pick(_: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A conditional expression that LLVM may not turn into a branch, since none could predict it."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    return if_true(condition, if_true, if_true), emit


pick: Any = intrinsic(_pick)


@inline
def last_up_to(limit: Any, rising: Array, start: Index, stop: Index) -> Index:
    """The last position of `rising[start:stop]` with at most `limit`, or else `start`."""
    size = np.uint64(stop - start)
    while size >= np.uint64(16):  # three comparisons at once wait no longer than one
        quarter, below = size >> np.uint64(2), ZERO
        for k in range(1, 4):
            below += np.uint64(rising[start + np.uint64(k) * quarter] <= limit)
        start, size = start + below * quarter, size - np.uint64(3) * quarter
    while size > ONE:
        half = size >> ONE
        start = pick(rising[start + half] <= limit, start + half, start)
        size -= half
    return start
