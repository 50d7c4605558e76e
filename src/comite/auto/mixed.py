"""Members of different kinds, each with calibrated probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from comite.auto.calibration import fit_inverse_temperature, softmax
from comite.auto.candidates import Candidate, FitContext
from comite.auto.preprocessing import Axes
from comite.core.arrays import Floats, Ints
from comite.core.rows import Rows
from comite.core.threads import one_blas_thread

GRID = 2.0**-26  # far coarser than a matrix product's rounding, which depends on the batch


@dataclass(frozen=True)
class Member:
    name: str
    score: Callable[[Rows], Floats]
    takes_points: bool
    inverse_temperature: float

    def calibrated(self, scores: Floats) -> Floats:
        return np.rint(softmax(self.inverse_temperature * scores) / GRID) * GRID


@dataclass(frozen=True)
class Mixed:
    members: Sequence[Member]
    axes: Axes

    @classmethod
    def calibrate(cls, candidates: Sequence[Candidate], context: FitContext) -> tuple["Mixed", Floats]:
        """The pool, and its held-out probabilities: judged rows by members by classes."""
        y, members, held_out = context.sample.y[: context.n_judged], [], []
        for name, score, scores, takes_points in candidates:
            members.append(Member(name, score, takes_points, fit_inverse_temperature(scores, y)))
            held_out.append(members[-1].calibrated(scores))
        return cls(members, context.axes), np.stack(held_out, axis=1)

    def __len__(self) -> int:
        return len(self.members)

    def votes(self, rows: Rows) -> Ints:
        return self.probabilities(rows).argmax(axis=2).astype(np.int32)

    def probabilities(self, rows: Rows) -> Floats:
        points = self.axes(rows)
        with one_blas_thread:
            scores = [each.score(points if each.takes_points else rows) for each in self.members]
        answers = [each.calibrated(own) for each, own in zip(self.members, scores, strict=True)]
        return np.stack(answers, axis=1)

    def take(self, members: Ints) -> "Mixed":
        return replace(self, members=[self.members[i] for i in members])
