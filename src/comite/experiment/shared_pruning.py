"""The pruners' fast path: a fold's pool votes once on the pruning rows, for all of them."""

from collections.abc import Sequence

import numpy as np

from comite.core.vote import answer, ballot
from comite.experiment.catalogue import Method, Settings
from comite.experiment.definitions import estimator_of
from comite.experiment.fold import Answers, Fold, Tables
from comite.experiment.stored_pools import stored


def prune(fold: Fold, methods: Sequence[Method], _settings: Settings) -> tuple[dict[str, Answers], Tables]:
    pruners = {method.name: estimator_of(method, fold.seed) for method in methods}
    first = next(iter(pruners.values()))
    # The stored pool has seen every training row, so a hold-out needs a pool of its own.
    held_out = first.holds_out(fold.encoded)
    members = first.build(fold.encoded, first.seeds()) if held_out else stored(fold, "bagged")[0]
    evidence, votes = first.evidence(members, fold.encoded, first.seeds()), members.votes(fold.queries)
    answers, searches = {}, []
    for method, pruner in pruners.items():
        chosen, stopped, passes = pruner.choose(evidence)
        own = votes.take(chosen, axis=1)
        answers[method] = fold.answers(answer(ballot(own), evidence.n_classes), len(np.unique(chosen)))
        searches.append({"method": method, "passes": passes, "stopped": stopped, **fold.diversity(own)})
    return answers, {"searches": fold.table(searches)}
