"""DES-FA's two steps on the validation rows: drop the noisy ones, and favour those far from a border."""

from collections.abc import Callable

import numpy as np

from comite.core.arrays import Floats, Ints, Matrix
from comite.core.vote import Ballot, answer
from comite.selection.nearest import Relations, Search

_JUDGES = 3
_LONGEST = 1e12  # for a row that another class shares: last in line, but finite


def wilson_editing(index: Search, points: Matrix, y: Ints, n_classes: int, apart: Relations | None) -> Ints:
    """The rows that their three nearest classify correctly, the nearest deciding a tie; all, if none.

    A row that no other may judge is kept.
    """
    found, squares = index.nearest(points, _JUDGES, apart)
    judges = np.isfinite(squares)
    alone = ~judges[:, 0]
    judges[alone] = True
    verdicts = answer(Ballot(y[found], judges.astype(np.float64), -squares), n_classes).argmax(axis=1)
    kept = np.flatnonzero((verdicts == y) | alone)
    return kept if len(kept) else np.arange(len(y))


def adaptive_stretch(points: Matrix, y: Ints, index: Callable[[Matrix], Search]) -> Floats:
    """One over each row's squared distance to the nearest row of another class."""
    squares = np.ones(len(y))
    for own in (y == label for label in np.unique(y)):
        if not own.all():
            squares[own] = index(points[~own]).nearest(points[own], 1)[1][:, 0]
    return 1 / np.maximum(squares, 1 / _LONGEST)
