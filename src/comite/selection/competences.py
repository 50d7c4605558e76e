"""Competences. Each takes a `Region`, and gives queries by members: larger is more competent."""

from collections.abc import Callable

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel
from comite.selection.region import Region

Competence = Callable[[Region], Floats]

_MCB_SIMILARITY = 0.7
_NEAREST = 1e-20  # in MLA, the least d²: a coincident neighbour must not silence those of other classes


def margin(region: Region) -> Floats:
    """The dissertation's: the mean of `+M` where a member is right and `-M` where it is wrong."""
    return _signed(region, region.group.margins)


def sign(region: Region) -> Floats:
    """The same without the margin: `+1` and `-1`."""
    return _signed(region, region.group.learned("ones", lambda: np.ones(len(region.group.y))))


def _signed(region: Region, worth: Floats) -> Floats:
    group = region.group
    return _signed_mean(region.neighbours, region.closeness, region.answers, group.votes, group.y, worth)


@kernel
def _signed_mean(
    neighbours: Ints, closeness: Floats, answers: Ints, votes: Ints, y: Ints, worth: Floats
) -> Floats:
    """Over the neighbours that a member labels as it does the query; over all, if there are none."""
    n_members = answers.shape[1]
    means = np.empty(answers.shape)
    alike, alike_weight, overall = np.empty(n_members), np.empty(n_members), np.empty(n_members)
    for q in range(len(neighbours)):
        alike[:], alike_weight[:], overall[:], weight = 0.0, 0.0, 0.0, 0.0
        for i in range(neighbours.shape[1]):
            row, w = np.uint64(neighbours[q, i]), closeness[q, i]
            stake, truth = w * worth[row], y[row]
            weight += w
            for m in range(n_members):
                signed, same = stake if votes[row, m] == truth else -stake, votes[row, m] == answers[q, m]
                overall[m] += signed
                alike[m] += signed * same
                alike_weight[m] += w * same
        for m in range(n_members):
            means[q, m] = alike[m] / alike_weight[m] if alike_weight[m] > 0 else overall[m] / weight
    return means


def n_hits(region: Region) -> Floats:
    """KNORA-U's: the number of neighbours that a member gets right."""
    return sum_over_neighbours(region.neighbours, region.weights, region.group.hits)


def weighted_hits(region: Region) -> Floats:
    """KNORA-U-W's: the same, each weighing `1/d`."""
    return sum_over_neighbours(region.neighbours, region.inverse_distances, region.group.hits)


@kernel
def sum_over_neighbours(neighbours: Ints, weights: Floats, values: Array) -> Floats:
    """Queries by members: the weighted sum of `values`, which is validation rows by members."""
    sums = np.zeros((len(neighbours), values.shape[1]))
    for q in range(len(neighbours)):
        for i in range(neighbours.shape[1]):
            row, weight = np.uint64(neighbours[q, i]), weights[q, i]
            for m in range(values.shape[1]):
                sums[q, m] += weight * values[row, m]
    return sums


def streak(region: Region) -> Floats:
    """KNORA-E's: the number of neighbours, from the nearest on, that a member gets right without a miss."""
    unbroken, length = np.ones(region.answers.shape, bool), np.zeros(region.answers.shape)
    for i in range(region.neighbours.shape[1]):
        unbroken &= region.hits[:, i]
        length += unbroken
    return length


def ola(region: Region) -> Floats:
    """Overall local accuracy."""
    return n_hits(region) / region.neighbours.shape[1]


def lca(region: Region) -> Floats:
    """Accuracy on the neighbours that a member labels as it does the query; 0 if there are none."""
    return _mean(
        region.hits,
        region.alike if region.group.weights is None else region.alike * region.weights[:, :, None],
    )


def a_priori(region: Region) -> Floats:
    """OLA with `1/d` weights, and the probability for the true class in place of a hit."""
    return _mean(region.supports, region.inverse_distances[:, :, None])


def a_posteriori(region: Region) -> Floats:
    """LCA with `1/d` weights, and the probability for the true class in place of a hit."""
    return _mean(region.supports, region.inverse_distances[:, :, None] * region.alike)


def mla(region: Region) -> Floats:
    """Accuracy, with `1/d` weights, on the neighbours whose true class is a member's answer; 0 if none."""
    weights = region.weights / np.sqrt(np.maximum(region.squares, _NEAREST))
    return _mean(region.hits, weights[:, :, None] * (region.truth[:, :, None] == region.answers[:, None, :]))


def mcb(region: Region) -> Floats:
    """OLA on the neighbours that most members label as they do the query; on all, if there are none."""
    similar = np.count_nonzero(region.alike, axis=2) > _MCB_SIMILARITY * region.answers.shape[1] + 1e-9
    similar |= ~similar.any(axis=1, keepdims=True)
    weights = similar * region.weights
    weights /= weights.sum(axis=1, keepdims=True)
    return sum_over_neighbours(region.neighbours, weights, region.group.hits)


def above_chance(region: Region) -> Floats:
    """DES-P's: local accuracy less that of a random guess."""
    return ola(region) - 1 / region.group.n_classes


def _mean(values: Array, weights: Array) -> Floats:
    totals = np.einsum("qkm->qm", weights, dtype=np.float64)
    sums = np.einsum("qkm->qm", values * weights, dtype=np.float64)
    return sums / np.where(totals > 0, totals, 1.0)


COMPETENCES: dict[str, Competence] = {
    "margin": margin,
    "sign": sign,
    "ola": ola,
    "lca": lca,
    "a-priori": a_priori,
    "a-posteriori": a_posteriori,
    "mcb": mcb,
}
