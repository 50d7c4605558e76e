"""The region of competence: what one group knows about the neighbours of some queries."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from comite.core.arrays import Bools, Floats, Ints
from comite.core.rows import Rows
from comite.selection.groups import Group, Space

COINCIDENT = 2.0**600
"""Stands for `1/d` at distance zero: more than any other weight, yet finite."""


@dataclass(frozen=True)
class Region:
    """Competences and cuts are functions of this. Neighbours come nearest first; classes are positions."""

    group: Group
    space: Space
    queries: Rows
    answers: Ints  # queries by members: the class that each gives the query
    neighbours: Ints  # queries by neighbours: positions among the group's validation rows
    squares: Floats  # queries by neighbours: d²
    own: Ints | None = None  # the queries' positions, if they are validation rows themselves

    @classmethod
    def around(cls, group: Group, queries: Rows, answers: Ints, k: int, space: Space) -> "Region":
        return cls(group, space, queries, answers, *group.nearest(queries, k, space))

    @classmethod
    def within(cls, group: Group, own: Ints, k: int, space: Space) -> "Region":
        """Validation rows as queries: those of `own` that have enough rows which may judge them."""
        queries = group.rows[own]
        neighbours, squares = group.nearest(queries, k, space, own)
        if not (full := np.isfinite(squares[:, -1])).all():
            own, neighbours, squares = own[full], neighbours[full], squares[full]
            queries = group.rows[own]
        return cls(group, space, queries, group.votes[own], neighbours, squares, own)

    def narrowed(self, k: int) -> "Region":
        if k >= self.neighbours.shape[1]:
            return self
        return replace(self, neighbours=self.neighbours[:, :k].copy(), squares=self.squares[:, :k].copy())

    @cached_property
    def votes(self) -> Ints:
        """Queries by neighbours by members: the class that each gives each neighbour."""
        return self.group.votes.take(self.neighbours, axis=0)

    @cached_property
    def hits(self) -> Bools:
        """Queries by neighbours by members: whether each is right on each neighbour."""
        return self.group.hits.take(self.neighbours, axis=0)

    @cached_property
    def supports(self) -> Floats:
        """Queries by neighbours by members: each one's probability for each neighbour's true class."""
        return self.group.supports.take(self.neighbours, axis=0)

    @cached_property
    def alike(self) -> Bools:
        """Queries by neighbours by members: whether each labels a neighbour as it does the query."""
        return self.votes == self.answers[:, None, :]

    @property
    def truth(self) -> Ints:
        """Queries by neighbours: their true classes."""
        return self.group.y[self.neighbours]

    @property
    def margins(self) -> Floats:
        """Queries by neighbours: the share of members that are right on each."""
        return self.group.margins[self.neighbours]

    @cached_property
    def weights(self) -> Floats:
        """Queries by neighbours: their sample weights, with a mean of one for each query."""
        if self.group.weights is None:
            return np.ones(self.neighbours.shape)
        weights = self.group.weights[self.neighbours]
        return weights / weights.mean(axis=1, keepdims=True)

    @cached_property
    def closeness(self) -> Floats:
        """Queries by neighbours: `weights` times `exp(-d²)`, relative to the nearest lest it underflow."""
        return self._weighted(np.exp(np.maximum(self.squares[:, :1] - self.squares, -700.0)))

    @cached_property
    def inverse_distances(self) -> Floats:
        """Queries by neighbours: `weights` over `d`. Neighbours at distance zero take all the weight."""
        zero = self.squares == 0
        inverses = 1 / np.sqrt(np.where(zero, 1.0, self.squares))
        return self._weighted(np.where(zero[:, :1], zero * COINCIDENT, inverses))

    def _weighted(self, values: Floats) -> Floats:
        return values if self.group.weights is None else values * self.weights
