"""Selectors that score each member's probabilities on each validation row, and spread that to the queries.

A source takes probabilities, rows by members by classes, and the true classes. It gives rows by members.
"""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np
from scipy.special import betainc, entr

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel
from comite.selection.competences import sum_over_neighbours
from comite.selection.groups import true_class_probabilities
from comite.selection.region import Region
from comite.selection.rules import Rule, above
from comite.selection.selector import Selector

_POINTS = 20  # at which RRC's integral is taken


class RRC(Selector):
    """Randomised reference classifier: the members that are likelier to be right than a guess vote."""

    def rule(self) -> Rule:
        return Rule(partial(_spread, chance_of_winning), _above_guessing, fusion=self.fusion)


class DESKL(Selector):
    """The members whose hits and entropy on the neighbours add up to more than their misses vote."""

    def rule(self) -> Rule:
        return Rule(_signed_entropy, above(0.0), fusion=self.fusion)


class Exponential(Selector):
    """The members with a positive mean of `1 - 2^(1 - (classes - 1) p / (1 - p))` on the neighbours vote."""

    def rule(self) -> Rule:
        return Rule(partial(_spread, exponential), above(0.0), fusion=self.fusion)


class Logarithmic(Selector):
    """The members whose mean of `2 p^(log 2 / log classes) - 1` passes `1 / classes` vote."""

    def rule(self) -> Rule:
        return Rule(partial(_spread, logarithmic), _above_guessing, fusion=self.fusion)


class MinimumDifference(Selector):
    """The members that on average put a neighbour's true class above its closest rival vote."""

    def rule(self) -> Rule:
        return Rule(partial(_spread, minimum_difference), above(0.0), fusion=self.fusion)


def _spread(source: Callable[[Floats, Ints], Floats], region: Region) -> Floats:
    group = region.group
    return _gaussian_mean(region, group.learned(source.__name__, lambda: group.from_probabilities(source)))


def _gaussian_mean(region: Region, values: Array) -> Floats:
    weights = region.closeness / region.closeness.sum(axis=1, keepdims=True)
    return sum_over_neighbours(region.neighbours, weights, values)


def _above_guessing(region: Region, competences: Floats) -> Floats:
    return above(1 / region.group.n_classes)(region, competences)


def _signed_entropy(region: Region) -> Floats:
    signs = 2 * _gaussian_mean(region, region.group.hits) - 1
    return signs + _spread(entropy, region)


def entropy(probabilities: Floats, y: Ints) -> Floats:
    return entr(probabilities).sum(axis=2) / np.log(max(probabilities.shape[2], 2))


def exponential(probabilities: Floats, y: Ints) -> Floats:
    true, rivals = true_class_probabilities(probabilities, y), probabilities.shape[2] - 1
    return 1 - np.exp2(1 - rivals * true / np.maximum(1 - true, 1e-100))


def logarithmic(probabilities: Floats, y: Ints) -> Floats:
    return 2 * true_class_probabilities(probabilities, y) ** (1 / np.log2(max(probabilities.shape[2], 2))) - 1


def minimum_difference(probabilities: Floats, y: Ints) -> Floats:
    rivals = (np.arange(probabilities.shape[2]) != y[:, None])[:, None]
    return true_class_probabilities(probabilities, y) - probabilities.max(axis=2, where=rivals, initial=0.0)


def chance_of_winning(probabilities: Floats, y: Ints) -> Floats:
    """How often the true class is highest, if each draws from a beta distribution around its probability."""
    return _chance_of_winning(probabilities, y, _beta_table(probabilities.shape[2]))


@lru_cache(maxsize=2)
def _beta_table(n_classes: int) -> Floats:
    """Evenly spaced probabilities by points: each beta distribution's mass up to the point.

    Interpolating in it spares a call of `betainc` for every row, member, class and point.
    """
    shapes = np.linspace(0, n_classes, min(max(128 * n_classes, 512), 2**14) + 1)[:, None]
    return betainc(
        np.maximum(shapes, 1e-20), np.maximum(n_classes - shapes, 1e-20), np.linspace(0, 1, _POINTS)
    )


@kernel
def _chance_of_winning(probabilities: Floats, y: Ints, table: Floats) -> Floats:
    n_rows, n_members, n_classes = probabilities.shape
    chances, mass, terms = np.empty((n_rows, n_members)), np.empty(_POINTS), np.empty(_POINTS - 1)
    for row in range(n_rows):
        for m in range(n_members):
            terms[:] = 1.0
            for c in range(n_classes):
                position = min(max(probabilities[row, m, c], 0.0), 1.0) * (len(table) - 1)
                at = min(max(int(position), 1), len(table) - 3)
                t = position - at
                # Lagrange's cubic through four entries.
                a, b = -t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2
                d, e = -(t + 1) * t * (t - 2) / 2, (t + 1) * t * (t - 1) / 6
                for i in range(_POINTS):
                    mass[i] = (
                        a * table[at - 1, i] + b * table[at, i] + d * table[at + 1, i] + e * table[at + 2, i]
                    )
                for i in range(_POINTS - 1):
                    terms[i] *= mass[i + 1] - mass[i] if c == y[row] else (mass[i + 1] + mass[i]) / 2
            chances[row, m] = terms.sum()
    return chances
