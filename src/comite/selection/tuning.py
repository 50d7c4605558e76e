"""Choose the number of neighbours without any test row."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from comite.core.arrays import Floats, Ints, blocks
from comite.core.vote import disputed
from comite.selection.groups import Group, Space
from comite.selection.region import Region
from comite.selection.rules import Rule


class Trial(NamedTuple):
    regions: Sequence[Region]  # at the largest `k`
    y: Ints  # of their queries
    weights: Floats | None = None


def share_of(k: int, n_groups: int) -> int:
    """The neighbours that each group gets."""
    return -(-k // n_groups)


def leave_one_out(
    groups: Sequence[Group], k: int, space: Space, max_queries: int, seed: int
) -> Iterator[Trial]:
    """Each validation row is a query for its own group; a seeded sample, if there are over `max_queries`."""
    generator = np.random.default_rng(seed)
    total = sum(len(group.y) for group in groups)
    for group in groups:
        own = np.arange(len(group.y))
        if total > max_queries:
            own = np.sort(generator.choice(own, -(-len(own) * max_queries // total), replace=False))
        own = own[disputed(group.votes[own])]
        for part in blocks(len(own), 2**17 // len(group.members)):
            region = Region.within(group, own[part], share_of(k, len(groups)), space)
            if len(region.answers):
                weights = None if group.weights is None else group.weights[region.own]
                yield Trial([region], group.y[region.own], weights)


def best_ks(rules: Sequence[Rule], trials: Iterable[Trial], ks: Sequence[int], n_groups: int) -> list[int]:
    """For each rule, the `k` that gets the most queries right; the smallest on a tie."""
    ks = sorted(ks)
    if len(ks) == 1:
        return ks * len(rules)
    right = np.zeros((len(rules), len(ks)))
    for regions, truth, weights in trials:
        for j, k in enumerate(ks):
            narrowed = [region.narrowed(share_of(k, n_groups)) for region in regions]
            for i, rule in enumerate(rules):
                hits = rule.decide(rule.judge(narrowed), narrowed).argmax(axis=1) == truth
                right[i, j] += np.count_nonzero(hits) if weights is None else weights[hits].sum()
    return [ks[j] for j in right.argmax(axis=1)]
