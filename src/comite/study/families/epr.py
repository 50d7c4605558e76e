"""The pruners. A fold's pool votes once on the pruning rows, for all of them."""

import numpy as np

from comite.core.vote import answer, ballot
from comite.pruning.pruners import EPR, GreedySelection, Pruner, SingleBest
from comite.study.fold import Answers, Fold, Tables
from comite.study.fold_pools import bagging, stored
from comite.study.methods import Settings


def estimator(method: str, settings: Settings, seed: int) -> Pruner:
    pool, size = bagging(settings, "bagged"), settings["evaluate"].size
    shared = {"pruning_rows": settings["evaluate"].rows, "random_state": seed}
    if method == "single-best":
        return SingleBest(pool, **shared)
    if method == "greedy":
        return GreedySelection(pool, size, **shared)
    search, measure = method.split("-")
    return EPR(pool, size, measure, search="replacement" if search == "epr" else search, **shared)


def evaluate(fold: Fold, settings: Settings) -> Tables:
    pruners = {method: estimator(method, settings, fold.seed) for method in settings["methods"]}
    first = next(iter(pruners.values()))
    # The stored pool has seen every training row, so a hold-out needs a pool of its own.
    held_out = first.pruning_rows == "hold-out"
    members = first.build(fold.encoded, first.seeds()) if held_out else stored(fold, "bagged")[0]
    evidence, votes = first.evidence(members, fold.encoded, first.seeds()), members.votes(fold.queries)
    answers, searches = {}, []
    for method, pruner in pruners.items():
        chosen, stopped, passes = pruner.choose(evidence)
        own = votes.take(chosen, axis=1)
        answers[method] = Answers(answer(ballot(own), evidence.n_classes), len(np.unique(chosen)))
        searches.append({"method": method, "passes": passes, "stopped": stopped, **fold.diversity(own)})
    return {"predictions": fold.predictions(answers), "searches": fold.table(searches)}
