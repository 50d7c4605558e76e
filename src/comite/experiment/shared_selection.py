"""The selectors' fast path: a fold's votes and neighbours are found once, for all of them."""

from collections.abc import Sequence

import numpy as np

from comite.core.arrays import blocks
from comite.core.members import Joined
from comite.experiment.catalogue import Method, Settings
from comite.experiment.definitions import estimator_of
from comite.experiment.fold import Answers, Fold, Tables
from comite.experiment.stored_pools import rotation, stored
from comite.selection.groups import Group, Space
from comite.selection.selector import Selector, make_groups, regions_of
from comite.selection.tuning import best_ks, share_of


def groups_of(fold: Fold, settings: Settings) -> list[Group]:
    validation = rotation(settings, fold.seed).validation(fold.encoded)
    return make_groups(stored(fold, "rotated"), validation, fold.encoded)


def tune(methods: Sequence[Method], settings: Settings, fold: Fold) -> Tables:
    """Each method's `k`."""
    groups, rows = groups_of(fold, settings), []
    for selectors in _by_space(fold, methods).values():
        first, rules = next(iter(selectors.values())), [selector.rule() for selector in selectors.values()]
        trials = first.trials(groups, fold.encoded, rotation(settings, fold.seed))
        ks = best_ks(rules, trials, first.candidates(), len(groups))
        rows += [{"method": method, "k": k} for method, k in zip(selectors, ks, strict=True)]
    return {"tuned": fold.table(rows)}


def select(fold: Fold, methods: Sequence[Method], settings: Settings) -> tuple[dict[str, Answers], Tables]:
    groups, spaces = groups_of(fold, settings), _by_space(fold, methods)
    ks = {row["method"]: row["k"] for row in fold.stored["tuned"].to_pylist()} if spaces else {}
    parts: dict[str, list[Answers]] = {}
    for block in blocks(len(fold.queries), 4096):
        for space, selectors in spaces.items():
            widest = regions_of(groups, fold.queries[block], max(ks[method] for method in selectors), space)
            for method, selector in selectors.items():
                regions = [own.narrowed(share_of(ks[method], len(groups))) for own in widest]
                rule = selector.rule()
                ballot = rule.judge(regions)
                own = fold.answers(rule.decide(ballot, regions), np.count_nonzero(ballot.weights, axis=1))
                parts.setdefault(method, []).append(own)
    answers = {method: Answers(*map(np.concatenate, zip(*own, strict=True))) for method, own in parts.items()}
    for ceiling in (method for method in methods if method.role == "ceiling"):
        answers[ceiling.name] = fold.ceiling(Joined([group.members for group in groups]).votes(fold.queries))
    return answers, {}


def _by_space(fold: Fold, methods: Sequence[Method]) -> dict[Space, dict[str, Selector]]:
    spaces: dict[Space, dict[str, Selector]] = {}
    for method in methods:
        if method.is_tuned:
            selector = estimator_of(method, fold.seed)
            spaces.setdefault(selector.space(), {})[method.name] = selector
    return spaces
