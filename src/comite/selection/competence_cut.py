"""The dissertation's method."""

from dataclasses import KW_ONLY
from functools import partial

import numpy as np

from comite.core.arrays import Ints
from comite.core.base import check_choice, check_count
from comite.selection.competences import COMPETENCES, Competence
from comite.selection.cuts import Cut, dynamic
from comite.selection.region import Region
from comite.selection.rules import Rule, above_cut
from comite.selection.selector import Selector


class CompetenceCut(Selector):
    """Ranks each group's members by competence near the query, and cuts the ranking where it did best there.

    The members above the cuts have one vote each, and the most competent voter decides a tie.

    Parameters
    ----------
    competence : "margin", "sign", "ola", "lca", "a-priori", "a-posteriori", "mcb", or a function from a
        `Region` to an array of queries by members.
    cut : "dynamic", a number of members for each group, or a function from a `Region` and the ranking,
        queries by positions, to that number for each query.

    The others are those of every `Selector`.
    """

    _: KW_ONLY
    competence: str | Competence = "margin"
    cut: str | int | Cut = "dynamic"

    def rule(self) -> Rule:
        competence, cut = self.competence, self.cut
        if not callable(competence):
            competence = COMPETENCES[check_choice("competence", competence, COMPETENCES)]
        if callable(cut):
            cut = partial(_checked, cut)
        else:
            cut = (
                dynamic if cut == "dynamic" else partial(_static, check_count("cut, unless 'dynamic',", cut))
            )
        return Rule(competence, above_cut(cut), True, self.fusion)


def _static(size: int, region: Region, ranking: Ints) -> Ints:
    return np.full(len(ranking), size)


def _checked(cut: Cut, region: Region, ranking: Ints) -> Ints:
    sizes = np.asarray(cut(region, ranking.copy()))
    if sizes.shape not in {(), (len(ranking),)} or not np.all(sizes >= 0):
        raise ValueError("A cut must give one number of members for each query, and no negative one.")
    return np.full(len(ranking), np.ceil(np.minimum(sizes, ranking.shape[1])), np.int64)
