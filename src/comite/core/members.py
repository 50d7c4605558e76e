"""What a method needs from a pool, whoever built it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.rows import Rows


class Members(Protocol):
    def __len__(self) -> int: ...

    def votes(self, rows: Rows) -> Ints:
        """Rows by members: positions among the committee's classes, as 32-bit integers."""

    def probabilities(self, rows: Rows) -> Floats:
        """Rows by members by classes."""

    def take(self, members: Ints, /) -> "Members":
        """Only these members, whose positions rise."""


@dataclass(frozen=True)
class Joined:
    """Several sets of members, one after another."""

    parts: Sequence[Members]

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def votes(self, rows: Rows) -> Ints:
        return np.concatenate([part.votes(rows) for part in self.parts], axis=1)

    def probabilities(self, rows: Rows) -> Floats:
        return np.concatenate([part.probabilities(rows) for part in self.parts], axis=1)

    def take(self, members: Ints) -> "Joined":
        kept, start = [], 0
        for part in self.parts:
            own = members[(start <= members) & (members < start + len(part))] - start
            kept += [part.take(own)] if len(own) else []
            start += len(part)
        return Joined(kept)
