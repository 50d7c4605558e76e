"""`Con(h, S)`, the contribution of member `h` to the set `S`, in the form that the searches read."""

from typing import NamedTuple, Protocol

import numpy as np

from comite.core.arrays import Bools, Floats, Ints, blocks
from comite.core.kernels import inline, kernel
from comite.core.threads import one_blas_thread
from comite.core.vote import disputed
from comite.pruning.measures import Measure, cg


class Scores(NamedTuple):
    """`Con(h, S_i)` for several sets: `sum_j table[entries[i, j], answers[h, j]] / n_rows[h]`."""

    table: Floats
    entries: Ints
    answers: Ints
    n_rows: Floats


@inline
def contribution(scores: Scores, h: int, i: int) -> float:
    total, entries, answers = 0.0, scores.entries[i], scores.answers[h]
    for j in range(len(answers)):
        total += scores.table[np.uint32(entries[j]), np.uint32(answers[j])]
    return total / scores.n_rows[h]


class Contributions(Protocol):
    accuracies: Floats  # of each member

    def to(self, chosen: Ints) -> Scores:
        """One set: `chosen`."""

    def without_each(self, chosen: Ints) -> Scores:
        """Set `i` is `chosen` without its member `i`."""


def contributions(
    measure: Measure,
    votes: Ints,
    y: Ints,
    n_classes: int,
    counted: Bools | None = None,
    weights: Floats | None = None,
) -> Contributions:
    """`votes` is rows by members. `counted`, of the same shape, keeps only some votes: those out of bag."""
    weights = None if weights is None else _whole(weights)
    if measure is cg:
        return Pairs(votes != y[:, None], counted, weights)
    return RowByRow(measure, votes, y, n_classes, counted, np.ones(len(y)) if weights is None else weights)


def _whole(weights: Floats) -> Floats:
    """In the same proportions, summing to about 2**36, so that sums are exact and rounding decides no tie."""
    return np.ldexp(weights, 36 - np.frexp(weights.sum())[1]).round()


class RowByRow:
    """Any measure. A vote that is not counted goes to one more class, which scores nothing."""

    def __init__(
        self, measure: Measure, votes: Ints, y: Ints, n_classes: int, counted: Bools | None, weights: Floats
    ) -> None:
        self.measure, self.n_classes = measure, n_classes
        self.n_rows = np.ones(votes.shape[1])
        if counted is not None:
            votes = np.where(counted, votes, n_classes)
            self.n_rows = np.maximum(np.einsum("r,rm->m", weights, counted), 1.0)
        self.accuracies = np.einsum("r,rm->m", weights, votes == y[:, None]) / self.n_rows
        if counted is None:  # where the pool is unanimous, every member earns the same
            kept = disputed(np.ascontiguousarray(votes, np.int32))
            votes, y, weights = votes[kept], y[kept], weights[kept]
        self.answers, self.y, self.weights = np.ascontiguousarray(votes.T, np.int32), y, weights

    def to(self, chosen: Ints) -> Scores:
        rows = np.arange(len(self.y), dtype=np.int32)
        return self._scores(_tally(self.answers, chosen, self.n_classes + 1), rows, rows[None])

    def without_each(self, chosen: Ints) -> Scores:
        v = _tally(self.answers, chosen, self.n_classes + 1)
        return self._scores(*_less_one_vote(v, self.answers, chosen))

    def _scores(self, v: Ints, rows: Ints, entries: Ints) -> Scores:
        table = np.zeros(v.shape)
        if len(v):
            scores = np.asarray(self.measure(v[:, :-1], self.y[rows]))
            if scores.shape != table[:, :-1].shape or not np.isfinite(scores).all():
                raise ValueError("A measure must give finite numbers, rows by classes.")
            table[:, :-1] = scores * self.weights[rows, None]
        return Scores(table, entries, self.answers, self.n_rows)


@kernel
def _tally(answers: Ints, chosen: Ints, n_classes: int) -> Ints:
    v = np.zeros((answers.shape[1], n_classes), np.int64)
    for h in chosen:
        for row in range(answers.shape[1]):
            v[row, np.uint32(answers[h, row])] += 1
    return v


@kernel
def _less_one_vote(v: Ints, answers: Ints, chosen: Ints) -> tuple[Ints, Ints, Ints]:
    """Each tally that a row can have once a member leaves, its row, and which one each member leaves behind.

    Members that vote alike leave the same tally, so there are far fewer than members times rows.
    """
    size = int(np.count_nonzero(v))
    tallies, rows = np.empty((size, v.shape[1]), np.int64), np.empty(size, np.int32)
    entry_of, size = np.empty(v.shape, np.int32), 0
    for row in range(len(v)):
        for c in range(v.shape[1]):
            if v[row, c]:
                for other in range(v.shape[1]):
                    tallies[size, other] = v[row, other] - (other == c)
                rows[size], entry_of[row, c] = row, size
                size += 1
    entries = np.empty((len(chosen), len(v)), np.int32)
    for i in range(len(chosen)):
        for row in range(len(v)):
            entries[i, row] = entry_of[row, np.uint32(answers[chosen[i], row])]
    return tallies, rows, entries


class Pairs:
    """CG. It sums, over the members `s` of `S`, the rows on which `s` is wrong and `h` is not.

    That is the errors of `s` less the pair's double faults, so the rows are read only once. A swap gains
    the fall in the set's double faults, which is why the search cannot cycle. Out of bag, counts become
    shares of the rows that both members never saw, held as whole numbers.
    """

    def __init__(self, wrong: Bools, counted: Bools | None, weights: Floats | None = None) -> None:
        faults = _both(wrong if counted is None else wrong & counted, weights)
        if counted is not None:
            faults = (faults / np.maximum(_both(counted, weights), 1) * 2**30).round()
        errors = faults.diagonal()
        self.accuracies, self.rescues = -errors, errors[:, None] - faults
        self._answers = np.arange(len(errors), dtype=np.int32)[:, None]
        self._ones = np.ones(len(errors))

    def to(self, chosen: Ints) -> Scores:
        return Scores(self.rescues[chosen].sum(axis=0)[None], self._answers[:1], self._answers, self._ones)

    def without_each(self, chosen: Ints) -> Scores:
        return Scores(_sums_of_others(self.rescues, chosen), self._answers, self._answers, self._ones)


def _both(marks: Bools, weights: Floats | None) -> Floats:
    """Members by members: the rows that both have marked. Single precision is exact within a block."""
    both = np.zeros((marks.shape[1], marks.shape[1]))
    for block in blocks(len(marks), 4096):
        marked = marks[block].any(axis=1)
        numbers = marks[block][marked].astype(np.float32)
        with one_blas_thread:
            both += (numbers.T if weights is None else numbers.T * weights[block][marked]) @ numbers
    return both


@kernel
def _sums_of_others(rescues: Floats, chosen: Ints) -> Floats:
    total, sums = np.zeros(len(rescues)), np.empty((len(chosen), len(rescues)))
    for s in chosen:
        for h in range(len(total)):
            total[h] += rescues[s, h]
    for i in range(len(chosen)):
        for h in range(len(total)):
            sums[i, h] = total[h] - rescues[chosen[i], h]
    return sums
