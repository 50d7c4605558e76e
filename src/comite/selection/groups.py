"""A group is some members and the validation rows that judge them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from comite.core.arrays import Bools, Floats, Ints, blocks
from comite.core.members import Members
from comite.core.rows import Rows
from comite.core.scaling import UnitScale
from comite.selection.editing import adaptive_stretch, wilson_editing
from comite.selection.neighbours import Index

METRICS = ("euclidean", "manhattan", "outputs")
Learned = TypeVar("Learned")


class Space(NamedTuple):
    """Where neighbours are sought. An adaptive space is DES-FA's: edited rows, and stretched distances."""

    metric: str = "euclidean"
    adaptive: bool = False


@dataclass(frozen=True, eq=False)
class Group:
    """Whatever several methods need from the validation rows is computed once, when the first one asks."""

    members: Members
    rows: Rows
    y: Ints
    votes: Ints  # rows by members
    index: Ints  # of the validation rows among those given to `fit`
    scale: UnitScale
    n_classes: int
    _learned: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def part(self, kept: Ints) -> "Group":
        """The same members with only some of the validation rows."""
        return replace(
            self, rows=self.rows[kept], y=self.y[kept], votes=self.votes[kept], index=self.index[kept]
        )

    @cached_property
    def hits(self) -> Bools:
        return self.votes == self.y[:, None]

    @cached_property
    def margins(self) -> Floats:
        """The share of members that are right on each row."""
        return self.hits.mean(axis=1)

    @cached_property
    def supports(self) -> Floats:
        """Rows by members: the probability that each gives to the true class."""
        parts = blocks(len(self.y), 2**22 // (len(self.members) * self.n_classes))
        return np.concatenate(
            [
                self.members.probabilities(self.rows[part])[np.arange(len(self.y[part])), :, self.y[part]]
                for part in parts
            ]
        )

    def learned(self, name: Hashable, learn: Callable[[], Learned]) -> Learned:
        if name not in self._learned:
            self._learned[name] = learn()
        return self._learned[name]

    def nearest(self, queries: Rows, k: int, space: Space, own: Ints | None = None) -> tuple[Ints, Floats]:
        """The nearest validation rows and their squared distances. `own` leaves each query's own row out."""
        index, kept = self.learned(space, lambda: self._index(space))
        points = self._points(queries, space)
        if kept is None:
            return index.nearest(points, k, own)
        if own is not None:
            at = np.searchsorted(kept, own).clip(max=len(kept) - 1)
            own = np.where(kept[at] == own, at, -1)
        found, squares = index.nearest(points, k, own)
        return kept[found], squares

    def _points(self, rows: Rows, space: Space) -> Floats:
        if space.metric == "outputs":
            return self.members.probabilities(rows).reshape(len(rows), len(self.members) * self.n_classes)
        return self.scale.points(rows)

    def _index(self, space: Space) -> tuple[Index, Ints | None]:
        n_categories = None if space.metric == "outputs" else self.scale.n_categories

        def index(points: Floats, stretch: Floats | None = None) -> Index:
            return Index(points, n_categories, space.metric == "manhattan", stretch)

        points = self._points(self.rows, space)
        if not space.adaptive:
            return index(points), None
        kept = wilson_editing(index(points), self.y, self.n_classes)
        return index(points[kept], adaptive_stretch(points[kept], self.y[kept], index)), kept
