"""DES-FA's two steps on the validation rows: drop the noisy ones, and favour those far from a border."""

from collections.abc import Callable

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.vote import Ballot, answer
from comite.selection.neighbours import Index

_JUDGES = 3
_LONGEST = 1e12  # for a row that another class shares: last in line, but finite


def wilson_editing(index: Index, y: Ints, n_classes: int) -> Ints:
    """The rows that their three nearest classify correctly, the nearest deciding a tie; all, if none."""
    found, squares = index.nearest(index.points, _JUDGES, np.arange(len(y)))
    verdicts = answer(Ballot(y[found], np.ones(found.shape), -squares), n_classes).argmax(axis=1)
    kept = np.flatnonzero(verdicts == y)
    return kept if len(kept) else np.arange(len(y))


def adaptive_stretch(points: Floats, y: Ints, index: Callable[[Floats], Index]) -> Floats:
    """One over each row's squared distance to the nearest row of another class."""
    squares = np.ones(len(y))
    for own in (y == label for label in np.unique(y)):
        if not own.all():
            squares[own] = index(points[~own]).nearest(points[own], 1)[1][:, 0]
    return 1 / np.maximum(squares, 1 / _LONGEST)
