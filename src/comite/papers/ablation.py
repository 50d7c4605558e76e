"""The dissertation's ablations, on the rotated pool's first group alone."""

from collections.abc import Sequence

import numpy as np

from comite.core.arrays import Floats, blocks
from comite.core.training import TrainingSet
from comite.core.vote import Ballot, answer, disputed
from comite.experiment.catalogue import Method, Settings
from comite.experiment.fold import Answers, Fold, Tables
from comite.experiment.shared_selection import groups_of
from comite.experiment.stored_pools import rotation
from comite.selection.competence_cut import CompetenceCut
from comite.selection.cuts import rank, top
from comite.selection.groups import Group, Space
from comite.selection.region import Region
from comite.selection.tuning import best_ks, leave_one_out

_STATIC_FOLDS = 10


def ablate(fold: Fold, _methods: Sequence[Method], settings: Settings) -> tuple[dict[str, Answers], Tables]:
    seed, rule = rotation(settings, fold.seed).tuning_seed, CompetenceCut().rule()
    ks, max_queries = settings["tune"]["k"], settings["tune"]["max_queries"]
    group = groups_of(fold, settings)[0]
    [k] = best_ks([rule], leave_one_out([group], max(ks), Space(), max_queries, seed), ks, 1)
    region = Region.around(group, fold.queries, group.members.votes(fold.queries), k, Space())

    ballot, prefixes = rule.judge([region]), _prefixes(region, "margin")
    size = _static_size(group, fold.encoded.part(group.index), k, max_queries, seed)
    answers = {
        "dynamic-cut": fold.answers(rule.decide(ballot, [region]), np.count_nonzero(ballot.weights, axis=1)),
        "static-cut": fold.answers(prefixes[:, size - 1], size),
        "prefix-oracle": fold.ceiling(prefixes.argmax(axis=2)),
    }
    curves = [
        {"margin": margin, "size": size, "right": right, "rows": len(fold.queries)}
        for margin, own in ((True, prefixes), (False, _prefixes(region, "sign")))
        for size, right in enumerate(fold.hits(own.argmax(axis=2)).sum(axis=0).tolist(), start=1)
    ]
    return answers, {"curves": fold.table(curves)}


def _prefixes(region: Region, competence: str) -> Floats:
    """Queries by sizes by classes: the answer of each prefix of the ranking."""
    votes, _, competences = CompetenceCut(competence=competence, cut=1).rule().judge([region])
    assert competences is not None
    n_members, parts = votes.shape[1], []
    for block in blocks(len(votes), 2**20 // n_members**2):
        each_votes, each_competences = (
            votes[block].repeat(n_members, 0),
            competences[block].repeat(n_members, 0),
        )
        ranking = rank(competences[block]).repeat(n_members, 0)
        weights = top(ranking, np.arange(len(ranking)) % n_members + 1)
        parts.append(answer(Ballot(each_votes, weights, each_competences), region.group.n_classes))
    return np.concatenate(parts).reshape(len(votes), n_members, -1)


def _static_size(group: Group, validation: TrainingSet, k: int, max_queries: int, seed: int) -> int:
    """The prefix that does best in a cross-validation within the validation rows; the shortest on a tie."""
    right, is_disputed = np.zeros(len(group.members), int), disputed(group.votes)
    for rest, held in validation.folds(_STATIC_FOLDS, seed) if len(group.y) > 1 else ():
        if len(asked := held[is_disputed[held]][: max_queries // _STATIC_FOLDS + 1]):
            region = Region.around(group.part(rest), group.rows[asked], group.votes[asked], k, Space())
            right += (_prefixes(region, "margin").argmax(axis=2) == group.y[asked, None]).sum(axis=0)
    return int(right.argmax()) + 1
