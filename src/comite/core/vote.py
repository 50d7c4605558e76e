"""The one function that turns members' votes and weights into an answer."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from comite.core.arrays import Bools, Floats, Ints
from comite.core.kernels import kernel

FUSIONS = ("vote", "mean", "product", "max", "median")


class Ballot(NamedTuple):
    """Each array is queries by members."""

    votes: Ints
    weights: Floats  # 0 for a member that is not chosen
    competences: Floats | None = None  # if the method ranks its members


def ballot(votes: Ints, weights: Floats | float = 1.0) -> Ballot:
    """A ballot in which each member weighs the same for every query."""
    return Ballot(votes, np.full(votes.shape, weights, np.float64))


def answer(
    ballot: Ballot, n_classes: int, fusion: str = "vote", probabilities: Callable[[], Floats] | None = None
) -> Floats:
    """Queries by classes: probabilities whose largest is the answer, ties included.

    A tie goes to the class of the most competent chosen member that votes for a tied class, and with no
    ranking to the first class. Its winner gets the smallest extra probability. Every fusion but the vote
    calls `probabilities` for those of the members, queries by members by classes.
    """
    if fusion == "vote" or probabilities is None:
        scores = tally(ballot.votes, ballot.weights, n_classes)
    else:
        scores = _fuse(probabilities(), ballot.weights, fusion)
    _settle(
        scores,
        ballot.votes,
        ballot.weights,
        _NO_RANKING if ballot.competences is None else ballot.competences,
    )
    return scores


def settle(scores: Floats) -> Floats:
    """One model's class scores as probabilities, with ties settled as in `answer`."""
    scores = np.array(scores, np.float64, order="C")
    _settle(scores, _NO_VOTES, _NO_RANKING, _NO_RANKING)
    return scores


_NO_RANKING = np.empty((0, 0))
_NO_VOTES = np.empty((0, 0), np.int32)


def _fuse(probabilities: Floats, weights: Floats, fusion: str) -> Floats:
    chosen = weights > 0
    if fusion == "mean":
        return (probabilities * weights[:, :, None]).sum(axis=1)
    if fusion == "product":
        # Weights are exponents with a mean of one. The floor keeps two sure members from vetoing every class.
        exponents = weights * (chosen.sum(axis=1) / weights.sum(axis=1))[:, None]
        logs = (np.log(np.maximum(probabilities, 1e-12)) * exponents[:, :, None]).sum(axis=1)
        return np.exp(logs - logs.max(axis=1, keepdims=True))
    rising = np.sort(np.where(chosen[:, :, None], probabilities, np.inf), axis=1)
    queries, last = np.arange(len(weights)), chosen.sum(axis=1) - 1
    if fusion == "max":
        return rising[queries, last]
    medians = rising[queries, last // 2] + rising[queries, (last + 1) // 2]
    # With three classes or more, every median can be zero.
    return np.where(medians.any(axis=1, keepdims=True), medians, _fuse(probabilities, weights, "mean"))


@kernel
def disputed(votes: Ints) -> Bools:
    """The queries on which members disagree. On the others, no choice of members can change the vote."""
    differ = np.empty(len(votes), np.bool_)
    for query in range(len(votes)):
        bits = np.int32(0)
        for member in range(votes.shape[1]):
            bits |= votes[query, member] ^ votes[query, 0]
        differ[query] = bits != 0
    return differ


@kernel
def tally(votes: Ints, weights: Floats, n_classes: int) -> Floats:
    """Queries by classes: the weight that votes for each class."""
    scores = np.zeros((len(votes), n_classes))
    for query in range(len(votes)):
        for member in range(votes.shape[1]):
            scores[query, np.uint32(votes[query, member])] += weights[query, member]
    return scores


@kernel
def _settle(scores: Floats, votes: Ints, weights: Floats, competences: Floats) -> None:
    for query in range(len(scores)):
        row, total, top = scores[query], 0.0, 0.0
        for score in row:
            total += score
            top = max(top, score)
        top /= total
        tied, n_tied, winner = top * (1 - 1e-10), 0, 0  # rounding must not decide
        for c in range(len(row) - 1, -1, -1):
            row[c] /= total
            if row[c] >= tied:
                n_tied, winner = n_tied + 1, c
        if n_tied < 2:
            continue
        best = -np.inf
        for member in range(competences.shape[1]):
            vote = votes[query, member]
            if weights[query, member] > 0 and row[vote] >= tied and competences[query, member] > best:
                best, winner = competences[query, member], vote
        row[winner] = np.nextafter(top, 1.0)
