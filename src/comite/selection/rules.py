"""A rule turns regions into a ballot: competences first, then each member's weight."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from comite.core.arrays import Bools, Floats, Ints
from comite.core.members import Joined
from comite.core.vote import Ballot, answer
from comite.selection.competences import Competence
from comite.selection.cuts import Cut, rank, top
from comite.selection.frienemy import frienemy_survivors
from comite.selection.region import COINCIDENT, Region

Weigh = Callable[[Region, Floats], Floats]

_ROUNDER = 1.5 * 2.0**12  # adding it drops whatever is below 2**-40
_TOUCHING = COINCIDENT * 2.0**-50  # a coincident neighbour, even with a small sample weight


class Rule(NamedTuple):
    competence: Competence
    weigh: Weigh | None  # within each group; None to pick the most competent member of all groups
    ranks: bool = False  # whether competences settle a tied vote
    fusion: str = "vote"

    def judge(self, regions: Sequence[Region]) -> Ballot:
        """The members of all groups vote together. If nobody is chosen, the whole pool votes."""
        competences = [self._competences(region) for region in regions]
        together = eligible = np.concatenate(competences, axis=1)
        allowed: Bools | None = None
        if regions[0].space.frienemy:
            masks = [frienemy_survivors(region) for region in regions]
            last = np.minimum(together.min(axis=1, keepdims=True), 0) - 1
            competences = [np.where(mask, own, last) for mask, own in zip(masks, competences, strict=True)]
            allowed, eligible = np.concatenate(masks, axis=1), np.concatenate(competences, axis=1)
        if self.weigh is None:
            weights = np.zeros(together.shape)
            weights[np.arange(len(weights)), eligible.argmax(axis=1)] = 1.0
        else:
            chosen = [self.weigh(*pair) for pair in zip(regions, competences, strict=True)]
            weights = np.concatenate(chosen, axis=1, dtype=np.float64)
            _complete(weights, together.shape, allowed)
        return Ballot(np.concatenate([region.answers for region in regions], axis=1), weights, together)

    def decide(self, ballot: Ballot, regions: Sequence[Region]) -> Floats:
        """Queries by classes."""

        def probabilities() -> Floats:
            return Joined([region.group.members for region in regions]).probabilities(regions[0].queries)

        ballot = ballot if self.ranks else Ballot(ballot.votes, ballot.weights)
        return answer(ballot, regions[0].group.n_classes, self.fusion, probabilities)

    def _competences(self, region: Region) -> Floats:
        competences = np.ascontiguousarray(self.competence(region), np.float64)
        if competences.shape != region.answers.shape or not np.isfinite(competences).all():
            raise ValueError(
                f"A competence must give finite numbers, queries by members: {region.answers.shape}."
            )
        if self.ranks:  # rounding must not part equal competences
            competences = competences + _ROUNDER
            competences -= _ROUNDER
        return competences


def _complete(weights: Floats, shape: tuple[int, ...], allowed: Bools | None) -> None:
    if weights.shape != shape:
        raise ValueError("A rule must give weights as queries by members.")
    if allowed is not None:
        weights[~allowed] = 0.0
    totals = np.einsum("qm->q", weights)  # on short rows, far quicker than `sum`
    if not (weights.min() >= 0 and totals.max() < np.inf):
        raise ValueError("A member's weight must be a finite number, and not negative.")
    if (nobody := totals == 0).any():
        weights[nobody] = 1.0 if allowed is None else allowed[nobody]
    if (touching := totals >= _TOUCHING).any():  # then the other groups' neighbours count for nothing either
        weights[touching] = np.where(weights[touching] >= _TOUCHING, weights[touching] / COINCIDENT, 0.0)


def in_proportion(region: Region, competences: Floats) -> Floats:
    """Each member weighs its competence."""
    return competences


def above(threshold: float) -> Weigh:
    """One vote for each member whose competence passes `threshold`."""
    return lambda region, competences: (competences > threshold + 1e-12).astype(np.float64)


def best(share: float) -> Weigh:
    """One vote each for the most competent `share` of the group: rounded down, but at least one member."""
    return above_cut(lambda region, ranking: np.full(len(ranking), portion(share, ranking.shape[1])))


def portion(share: float, n_members: int) -> int:
    return max(int(share * n_members + 1e-9), 1)


def above_cut(cut: Cut) -> Weigh:
    def weigh(region: Region, competences: Floats) -> Floats:
        ranking = rank(competences)
        return top(ranking, cut(region, ranking))

    return weigh


def longest_streaks(region: Region, streaks: Floats) -> Floats:
    """KNORA-E: dropping the farthest neighbour until somebody is right on all leaves the longest streaks."""
    return ((streaks == streaks.max(axis=1, keepdims=True)) & (streaks > 0)).astype(np.float64)


def weighted_longest_streaks(region: Region, streaks: Floats) -> Floats:
    kept = np.arange(region.neighbours.shape[1]) < streaks.max(axis=1, keepdims=True)
    return longest_streaks(region, streaks) * (region.inverse_distances * kept).sum(axis=1, keepdims=True)


def accurate_and_diverse(region: Region, accuracies: Floats) -> Floats:
    """DES-KNN: of the most accurate half, the three tenths of the group with the fewest double faults."""
    n_members = accuracies.shape[1]
    ranking = rank(accuracies)[:, : max(n_members // 2, 1)]
    wrong = ~np.take_along_axis(region.hits, ranking[:, None, :], axis=2)
    faults = (wrong * ((wrong.sum(axis=2) - 1) * region.weights)[:, :, None]).sum(axis=1)
    return most_diverse(ranking, faults, max(3 * n_members // 10, 1), n_members)


def most_diverse(ranking: Ints, faults: Floats, size: int, n_members: int) -> Floats:
    """One vote each for the `size` members of `ranking` with the fewest `faults`, which are in its order."""
    chosen = np.take_along_axis(ranking, rank(-faults)[:, :size], axis=1)
    weights = np.zeros((len(ranking), n_members))
    np.put_along_axis(weights, chosen, 1.0, axis=1)
    return weights
