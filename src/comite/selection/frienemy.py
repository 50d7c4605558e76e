"""Frienemy pruning (Oliveira, Cavalcanti and Sabourin, 2017): near a border, keep those that can draw it."""

import numpy as np

from comite.core.arrays import Bools, Ints
from comite.core.kernels import kernel
from comite.selection.region import Region


def frienemy_survivors(region: Region) -> Bools:
    """Queries by members: those that are right on two neighbours of different classes; all, if none is."""
    return _survivors(region.neighbours, region.group.y, region.group.hits)


@kernel
def _survivors(neighbours: Ints, y: Ints, hits: Bools) -> Bools:
    n_members = hits.shape[1]
    survivors, previous = np.zeros((len(neighbours), n_members), np.bool_), np.empty(n_members, np.int64)
    for q in range(len(neighbours)):
        previous[:], anybody = -1, False
        for row in neighbours[q]:
            for m in range(n_members):
                if hits[row, m]:
                    if previous[m] >= 0 and previous[m] != y[row]:
                        survivors[q, m] = anybody = True
                    previous[m] = y[row]
        if not anybody:
            for m in range(n_members):
                survivors[q, m] = True
    return survivors
