"""Members of different kinds, each with calibrated probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from comite.auto.calibration import softmax
from comite.auto.features.view import View
from comite.auto.preprocessing import Axes
from comite.core.arrays import Floats, Ints
from comite.core.rows import Rows
from comite.core.threads import one_blas_thread

GRID = 2.0**-26  # far coarser than a matrix product's rounding, which depends on the batch


@dataclass(frozen=True)
class Member:
    """A model for each of the pool's views or, if it `takes_points`, a single one."""

    name: str
    models: tuple[Any, ...]  # each gives scores on a logarithmic scale, rows by classes
    takes_points: bool = False
    inverse_temperature: float = 1.0


def calibrated(scores: Floats, inverse_temperature: float) -> Floats:
    return np.rint(softmax(inverse_temperature * scores) / GRID) * GRID


@dataclass(frozen=True)
class Mixed:
    members: tuple[Member, ...]
    views: tuple[View, ...]
    axes: Axes | None

    @classmethod
    def of(cls, members: Sequence[Member], views: tuple[View, ...], axes: Axes | None) -> "Mixed":
        """Without the views or the axes, if none of these members needs them."""
        kinds = {member.takes_points for member in members}
        return cls(tuple(members), views if False in kinds else (), axes if True in kinds else None)

    def __len__(self) -> int:
        return len(self.members)

    def votes(self, rows: Rows) -> Ints:
        return self.probabilities(rows).argmax(axis=2).astype(np.int32)

    def probabilities(self, rows: Rows) -> Floats:
        columns, points = [view(rows) for view in self.views], [self.axes(rows)] if self.axes else []
        answers = []
        with one_blas_thread:
            for member in self.members:
                inputs = points if member.takes_points else columns
                scores: Any = sum(model(own) for model, own in zip(member.models, inputs, strict=True))
                answers.append(calibrated(scores / len(inputs), member.inverse_temperature))
        return np.stack(answers, axis=1)

    def take(self, members: Ints) -> "Mixed":
        return Mixed.of([self.members[i] for i in members], self.views, self.axes)
