"""What the searches share: who may be a neighbour, the distance, and the list of the nearest so far."""

from typing import Any, NamedTuple, Protocol

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import inline


class Relations(NamedTuple):
    """A group and a time for each row and each query. A neighbour must be of another group, and earlier."""

    rows: Ints
    queries: Ints


class Search(Protocol):
    def nearest(self, queries: Any, k: int, apart: Relations | None = None) -> tuple[Ints, Floats]: ...


def start_search(
    n_rows: int, n_queries: int, k: int, apart: Relations | None
) -> tuple[Relations, Ints, Floats]:
    """`apart` as kernels take it, and empty lists of neighbours. A place left empty stays infinitely far."""
    if apart is None:
        apart, k = Relations(np.empty((0, 2), np.int64), np.zeros((n_queries, 2), np.int64)), min(k, n_rows)
    else:
        k = min(k, max(n_rows - 1, 1))
    return apart, np.zeros((n_queries, k), np.int64), np.full((n_queries, k), np.inf)


@inline
def is_barred(rows: Ints, row: int, query: Ints) -> bool:
    return len(rows) > 0 and (rows[row, 0] == query[0] or rows[row, 1] >= query[1])


@inline
def insert(row: int, square: float, found: Ints, squares: Floats) -> None:
    """Put a row in its place, if it has one. A tie goes to the earlier row."""
    square = at_fixed_precision(square)
    last = len(found) - 1
    at = last + 1
    while at and (square < squares[at - 1] or (square == squares[at - 1] and row < found[at - 1])):
        at -= 1
        if at < last:
            found[at + 1], squares[at + 1] = found[at], squares[at]
    if at <= last:
        found[at], squares[at] = row, square


@inline
def measure(a: Floats, b: Floats, nominal: Ints, manhattan: bool) -> float:
    """The squared distance."""
    total = 0.0
    for f in range(len(a)):
        gap = np.float64(a[f] != b[f]) if nominal[f] else abs(a[f] - b[f])
        total += gap if manhattan else gap * gap
    return total * total if manhattan else total


@inline
def at_fixed_precision(square: float) -> float:
    """Rounded to 28 bits, so that distances that are equal in one set of units are equal in any."""
    return np.int64((np.float64(square).view(np.int64) + 2**23) & -(2**24)).view(np.float64)
