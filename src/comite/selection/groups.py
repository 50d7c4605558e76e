"""A group is some members and the validation rows that judge them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from comite.core.arrays import Bools, Floats, Ints, Matrix, blocks
from comite.core.members import Members
from comite.core.rows import Rows
from comite.core.scaling import UnitScale
from comite.selection.editing import adaptive_stretch, wilson_editing
from comite.selection.nearest import Relations, Search
from comite.selection.search import search_among

METRICS = ("euclidean", "manhattan", "outputs")
_BY_ROW = ("rows", "y", "votes", "index", "weights", "related", "times")
Learned = TypeVar("Learned")


class Space(NamedTuple):
    """Where neighbours are sought. An adaptive space is DES-FA's: edited rows, and stretched distances."""

    metric: str = "euclidean"
    adaptive: bool = False
    frienemy: bool = False  # whether only members that can tell the neighbours' classes apart may be chosen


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
    weights: Floats | None = None
    related: Ints | None = None  # the `groups` of `fit`
    times: Ints | None = None
    _learned: dict[Hashable, Any] = field(default_factory=dict, init=False)

    def part(self, kept: Ints) -> "Group":
        """The same members with only some of the validation rows."""
        by_row = {name: getattr(self, name) for name in _BY_ROW}
        return replace(self, **{name: own[kept] for name, own in by_row.items() if own is not None})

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
        return self.from_probabilities(true_class_probabilities)

    def from_probabilities(self, score: Callable[[Floats, Ints], Floats]) -> Floats:
        """Rows by members: a `score` of the members' probabilities and the true classes, block by block."""
        cells = len(self.members) * self.n_classes + self.rows.matrix.shape[1]
        parts = blocks(len(self.y), 2**22 // cells)
        return np.concatenate(
            [score(self.members.probabilities(self.rows[part]), self.y[part]) for part in parts]
        )

    def learned(self, name: Hashable, learn: Callable[[], Learned]) -> Learned:
        if name not in self._learned:
            self._learned[name] = learn()
        return self._learned[name]

    def nearest(self, queries: Rows, k: int, space: Space, own: Ints | None = None) -> tuple[Ints, Floats]:
        """The nearest validation rows and their squared distances.

        Queries that are validation rows give their positions as `own`. Neither the row itself, nor a related
        one, nor one that is not earlier is then its neighbour. If too few remain, the last distances are
        infinite.
        """
        space = Space(space.metric, space.adaptive)
        index, kept = self.learned(space, lambda: self._index(space))
        apart = None if own is None else self._apart(own, kept)
        found, squares = index.nearest(self.points(queries, space), k, apart)
        return found if kept is None else kept[found], squares

    def points(self, rows: Rows, space: Space) -> Matrix:
        if space.metric == "outputs":
            return self.members.probabilities(rows).reshape(len(rows), len(self.members) * self.n_classes)
        return self.scale.sparse_points(rows) if self.rows.is_sparse else self.scale.points(rows)

    def _apart(self, own: Ints, kept: Ints | None = None) -> Relations | None:
        rows = np.zeros((len(self.y), 2), np.int64)
        rows[:, 0] = np.arange(len(self.y)) if self.related is None else self.related
        rows[:, 1] = 0 if self.times is None else self.times
        queries = rows[own]
        queries[:, 1] += self.times is None  # with no times, every row is earlier
        rows = rows if kept is None else rows[kept]
        lone = len(rows) == 1 and self.related is None and self.times is None  # it has only itself
        return None if lone else Relations(rows, queries)

    def _index(self, space: Space) -> tuple[Search, Ints | None]:
        n_categories = None if space.metric == "outputs" else self.scale.n_categories
        index = partial(search_among, n_categories=n_categories, manhattan=space.metric == "manhattan")
        points = self.points(self.rows, space)
        if not space.adaptive:
            return index(points), None
        kept = wilson_editing(
            index(points), points, self.y, self.n_classes, self._apart(np.arange(len(self.y)))
        )
        return index(points[kept], stretch=adaptive_stretch(points[kept], self.y[kept], index)), kept


def true_class_probabilities(probabilities: Floats, y: Ints) -> Floats:
    return probabilities[np.arange(len(y)), :, y]
