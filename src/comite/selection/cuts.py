"""Cuts. Each takes a `Region` and the members' ranking, and gives how many of the best vote on each query."""

from collections.abc import Callable

import numpy as np

from comite.core.arrays import Bools, Floats, Ints
from comite.core.kernels import kernel
from comite.selection.region import Region

Cut = Callable[[Region, Ints], Ints]


def rank(competences: Floats) -> Ints:
    """Queries by positions: members by falling competence, the earlier one first on a tie."""
    return np.argsort(-competences, axis=1, kind="stable")


@kernel
def top(ranking: Ints, sizes: Ints) -> Floats:
    """Queries by members: 1 for the first `sizes` of each ranking, else 0."""
    weights = np.empty(ranking.shape)
    for q in range(len(ranking)):
        for position in range(ranking.shape[1]):
            weights[q, np.uint64(ranking[q, position])] = position < sizes[q]
    return weights


def dynamic(region: Region, ranking: Ints) -> Ints:
    """The dissertation's: the weighted mean, over neighbours, of the prefix that is right by most votes."""
    return _mean_best_prefix(region.neighbours, region.closeness, region.group.hits, ranking)


@kernel
def _mean_best_prefix(neighbours: Ints, closeness: Floats, hits: Bools, ranking: Ints) -> Ints:
    n_members = ranking.shape[1]
    sizes = np.full(len(ranking), n_members)
    for q in range(len(ranking)):
        total, weight = 0.0, 0.0
        for i in range(neighbours.shape[1]):
            row, lead, best = np.uint64(neighbours[q, i]), 0, 0
            for position in range(n_members):
                lead += 2 * hits[row, np.uint64(ranking[q, position])] - 1
                best = max(best, (lead << 32) + position + 1)  # the largest lead, then the longest prefix
            if best >> 32 > 0:
                total += closeness[q, i] * (best & 0xFFFFFFFF)
                weight += closeness[q, i]
        if weight > 0:
            sizes[q] = int(total / weight + 0.5 + 1e-9)
    return sizes
