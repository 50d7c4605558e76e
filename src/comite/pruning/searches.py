"""Searches for a set of members. Every tie goes to the member that comes first in the pool."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import kernel
from comite.pruning.contributions import Contributions, Scores, contribution

MAX_PASSES = 100


class Outcome(NamedTuple):
    chosen: Ints  # rising positions in the pool
    stopped: str = "size"  # or "converged", "cycle", "passes"
    passes: int = 1


def replacement(con: Contributions, size: int) -> Outcome:
    """EPR: start with the first members, and let each outsider replace the one on which it gains most."""
    chosen = np.arange(size)
    seen, scores = {chosen.tobytes()}, con.without_each(chosen)
    for passes in range(1, MAX_PASSES + 1):
        swaps, outsider = 0, -1
        while (outsider := _swap(*scores, chosen, outsider + 1)) >= 0:
            swaps, scores = swaps + 1, con.without_each(chosen)
        if chosen.tobytes() in seen:
            return Outcome(chosen, "cycle" if swaps else "converged", passes)
        seen.add(chosen.tobytes())
    return Outcome(chosen, "passes", MAX_PASSES)


def forward(con: Contributions, size: int, again: bool = False) -> Outcome:
    """From the most accurate member on, add the one that contributes most; with `again`, even twice."""
    chosen = [con.accuracies.argmax()]
    everybody = np.arange(len(con.accuracies))
    while len(chosen) < size:
        scores = _each(*con.to(np.array(chosen)), everybody, np.zeros_like(everybody))
        scores[[] if again else chosen] = -np.inf
        chosen.append(scores.argmax())
    return Outcome(np.sort(chosen))


def backward(con: Contributions, size: int) -> Outcome:
    """Start with the whole pool, and remove the member that contributes least."""
    chosen = np.arange(len(con.accuracies))
    while len(chosen) > size:
        chosen = np.delete(chosen, _each(*con.without_each(chosen), chosen, np.arange(len(chosen))).argmin())
    return Outcome(chosen)


@kernel
def _each(table: Floats, entries: Ints, answers: Ints, n_rows: Floats, members: Ints, sets: Ints) -> Floats:
    """The contribution of each of `members` to its set."""
    scores, result = Scores(table, entries, answers, n_rows), np.empty(len(members))
    for i in range(len(members)):
        result[i] = contribution(scores, members[i], sets[i])
    return result


@kernel
def _swap(table: Floats, entries: Ints, answers: Ints, n_rows: Floats, chosen: Ints, start: int) -> int:
    """Make the first swap that gains, trying outsiders from `start` on. Returns the newcomer, or -1."""
    scores = Scores(table, entries, answers, n_rows)
    own, inside = np.empty(len(chosen)), np.zeros(len(answers), np.bool_)
    for i in range(len(chosen)):
        own[i], inside[chosen[i]] = contribution(scores, chosen[i], i), True
    for outsider in range(start, len(answers)):
        if inside[outsider]:
            continue
        leaver, best = -1, 0.0
        for i in range(len(chosen)):
            gain = contribution(scores, outsider, i) - own[i]
            if gain > best:
                leaver, best = i, gain
        if leaver >= 0:
            inside[chosen[leaver]], inside[outsider], size = False, True, 0
            for member in range(len(inside)):
                if inside[member]:
                    chosen[size], size = member, size + 1
            return outsider
    return -1


SEARCHES: dict[str, Callable[[Contributions, int], Outcome]] = {
    "replacement": replacement,
    "forward": forward,
    "backward": backward,
}
