"""What a candidate earns on a pruning row, given the votes of the set `S` that it would join.

A measure takes `v`, rows by classes, which counts the votes of `S`, and the true classes `y`. It gives
rows by classes: the score of a candidate that answers each class. Scores are whole, so sums are exact.
"""

from collections.abc import Callable

import numpy as np

from comite.core.arrays import Array, Bools, Ints

Measure = Callable[[Ints, Ints], Array]


def cg(v: Ints, y: Ints) -> Ints:
    """A right answer earns the number of members that are wrong. `Pairs` is its fast form."""
    right, _, false, _ = _terms(v, y)
    return right * false


def ic(v: Ints, y: Ints) -> Ints:
    """Individual contribution (Lu and others, 2010)."""
    right, true, _, wins = _terms(v, y)
    rising = np.sort(v, axis=1)
    most, second = rising[:, -1:], rising[:, -2:][:, :1]
    return np.where(right, np.where(wins, second, 2 * most - v), true - v - most)


def uwa(v: Ints, y: Ints) -> Ints:
    """Uncertainty-weighted accuracy (Partalas and others, 2010), times the size of `S`."""
    right, true, false, wins = _terms(v, y)
    return np.where(right, 1, -1) * np.where(wins, false, true)


def com(v: Ints, y: Ints) -> Ints:
    """Complementariness: being right where `S` is wrong."""
    right, _, _, wins = _terms(v, y)
    return (right & ~wins).astype(np.int64)


def con(v: Ints, y: Ints) -> Ints:
    """Concurrency (Banfield and others, 2005)."""
    right, _, _, wins = _terms(v, y)
    return np.where(wins, right, np.where(right, 2, -2))


def brier(v: Ints, y: Ints) -> Ints:
    """The fall in the squared error of the vote shares, up to a positive factor and a constant."""
    right, true, false, _ = _terms(v, y)
    return right * (true + false + 1) - v


def _terms(v: Ints, y: Ints) -> tuple[Bools, Ints, Ints, Bools]:
    """Which answer is right; then `T`, `F`, and whether the true class has strictly the most votes."""
    right = np.arange(v.shape[1]) == y[:, None]
    true = v[np.arange(len(y)), y][:, None]
    ones = np.ones((v.shape[1], 1), np.int64)  # a product sums short rows faster than `sum` does
    return right, true, v @ ones - true, (v >= true) @ ones == 1


MEASURES: dict[str, Measure] = {"cg": cg, "ic": ic, "uwa": uwa, "com": com, "con": con}
