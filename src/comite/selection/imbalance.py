"""DES-MI (García and others, 2018), for several classes of unequal sizes."""

from dataclasses import KW_ONLY
from numbers import Real

import numpy as np
from scipy.special import log_expit, softmax

from comite.core.arrays import Floats
from comite.core.base import check_share
from comite.selection.competences import sum_over_neighbours
from comite.selection.region import Region
from comite.selection.rules import Rule, best
from comite.selection.selector import Selector


class DESMI(Selector):
    """The locally most accurate members vote, by an accuracy in which neighbours of rare classes weigh most.

    Parameters
    ----------
    share : of each group, that votes.
    alpha : a neighbour whose class has `n` validation rows weighs `1 / (1 + exp(alpha * n))`.

    The others are those of every `Selector`.
    """

    _: KW_ONLY
    share: float = 0.4
    alpha: float = 0.9

    def rule(self) -> Rule:
        if not (isinstance(self.alpha, Real) and 0 < self.alpha < np.inf):
            raise ValueError(f"alpha must be a positive number, not {self.alpha!r}.")
        return Rule(self._competence, best(check_share("share", self.share)), fusion=self.fusion)

    def _competence(self, region: Region) -> Floats:
        group = region.group
        sizes = group.learned("class sizes", lambda: np.bincount(group.y))
        # In logarithms, since the exponential overflows in a class of 800 rows.
        weights = softmax(log_expit(-self.alpha * sizes[region.truth]) + np.log(region.weights), axis=1)
        return sum_over_neighbours(region.neighbours, weights, group.hits)
