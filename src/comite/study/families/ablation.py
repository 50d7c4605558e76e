"""The dissertation's ablations, on the rotated pool's first group alone."""

from typing import NoReturn

import numpy as np

from comite.core.arrays import Floats, Ints, blocks
from comite.core.splits import stratified_folds
from comite.core.vote import Ballot, answer, disputed
from comite.errors import ComiteError
from comite.selection.competence_cut import CompetenceCut
from comite.selection.cuts import rank, top
from comite.selection.groups import Group, Space
from comite.selection.region import Region
from comite.selection.selector import make_groups
from comite.selection.tuning import best_ks, leave_one_out
from comite.study.fold import Answers, Fold, Tables
from comite.study.fold_pools import rotation, stored
from comite.study.methods import Settings

_STATIC_FOLDS = 10


def estimator(method: str, settings: Settings, seed: int) -> NoReturn:
    raise ComiteError(f"{method} is an ablation of the proposed method. Use that to label new rows.")


def evaluate(fold: Fold, settings: Settings) -> Tables:
    turn, tune, rule = rotation(settings, fold.seed), settings["tune"], CompetenceCut().rule()
    [group] = make_groups(stored(fold, "rotated")[:1], turn.validation(fold.encoded)[:1], fold.encoded)
    trials = leave_one_out([group], max(tune.k), Space(), tune.max_queries, turn.tuning_seed)
    [k] = best_ks([rule], trials, tune.k, 1)
    region = Region.around(group, fold.queries, group.members.votes(fold.queries), k, Space())

    ballot, prefixes = rule.judge([region]), _prefixes(region, "margin")
    size = _static_size(group, k, tune.max_queries, turn.tuning_seed)
    answers = {
        "dynamic-cut": Answers(rule.decide(ballot, [region]), np.count_nonzero(ballot.weights, axis=1)),
        "static-cut": Answers(prefixes[:, size - 1], size),
        "prefix-oracle": fold.ceiling(prefixes.argmax(axis=2)),
    }
    curves = [
        {"margin": margin, "size": size, "right": right, "rows": len(fold.queries)}
        for margin, own in ((True, prefixes), (False, _prefixes(region, "sign")))
        for size, right in enumerate(fold.hits(own.argmax(axis=2)).sum(axis=0).tolist(), start=1)
    ]
    wanted = {method: answers[method] for method in settings["methods"]}
    return {"predictions": fold.predictions(wanted), "curves": fold.table(curves)}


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


def _static_size(group: Group, k: int, max_queries: int, seed: int) -> int:
    """The prefix that does best in a cross-validation within the validation rows; the shortest on a tie."""
    folds, right = stratified_folds(group.y, _STATIC_FOLDS, seed), np.zeros(len(group.members), int)
    for number in range(_STATIC_FOLDS):
        asked: Ints = np.flatnonzero((folds == number) & disputed(group.votes))[
            : max_queries // _STATIC_FOLDS + 1
        ]
        rest = np.flatnonzero(folds != number)
        if len(asked) and len(rest):
            region = Region.around(group.part(rest), group.rows[asked], group.votes[asked], k, Space())
            right += (_prefixes(region, "margin").argmax(axis=2) == group.y[asked, None]).sum(axis=0)
    return int(right.argmax()) + 1
