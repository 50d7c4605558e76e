"""The dynamic selectors. A fold's votes and neighbours are found once, for all of them."""

from collections.abc import Callable
from functools import partial

import numpy as np

from comite.core.arrays import blocks
from comite.core.members import Joined
from comite.errors import ComiteError
from comite.selection import selectors as others
from comite.selection.competence_cut import CompetenceCut
from comite.selection.groups import Group, Space
from comite.selection.selector import Selector, make_groups, regions_of
from comite.selection.tuning import best_ks, share_of
from comite.study.fold import Answers, Fold, Tables
from comite.study.fold_pools import bagging, rotation, stored
from comite.study.methods import Settings

SELECTORS: dict[str, Callable[..., Selector]] = {
    "proposed": CompetenceCut,
    "knora-u": others.KNORAU,
    "knora-u-w": partial(others.KNORAU, weighted=True),
    "knora-e": others.KNORAE,
    "knora-e-w": partial(others.KNORAE, weighted=True),
    "ola": others.OLA,
    "lca": others.LCA,
    "a-priori": others.APriori,
    "a-posteriori": others.APosteriori,
    "mcb": others.MCB,
    "des-fa": others.DESFA,
    "des-p": others.DESP,
    "des-knn": others.DESKNN,
    "knop": others.KNOP,
    "meta-des": others.METADES,
}


def estimator(method: str, settings: Settings, seed: int) -> Selector:
    if method not in SELECTORS:
        raise ComiteError(f"{method} needs the true classes, so it cannot label new rows.")
    return SELECTORS[method](
        bagging(settings, "rotated"),
        **settings["rotated"].model_dump(exclude={"n_members"}),
        **settings["tune"].model_dump(),
        **settings["evaluate"].model_dump(exclude={"methods"}),
        random_state=seed,
    )


def groups_of(fold: Fold, settings: Settings) -> list[Group]:
    validation = rotation(settings, fold.seed).validation(fold.encoded)
    return make_groups(stored(fold, "rotated"), validation, fold.encoded)


def tune(fold: Fold, families: Settings) -> Tables:
    """Each method's `k`. `families` holds the settings of each family, which all share the pool."""
    shared = next(iter(families.values()))
    groups, rows = groups_of(fold, shared), []
    for selectors in _by_space(fold, *families.values()).values():
        first, rules = next(iter(selectors.values())), [selector.rule() for selector in selectors.values()]
        trials = first.trials(groups, fold.encoded, rotation(shared, fold.seed))
        ks = best_ks(rules, trials, first.candidates(), len(groups))
        rows += [{"method": method, "k": k} for method, k in zip(selectors, ks, strict=True)]
    return {"tuned": fold.table(rows)}


def evaluate(fold: Fold, settings: Settings) -> Tables:
    groups = groups_of(fold, settings)
    ks = (
        {row["method"]: row["k"] for row in fold.stored["tuned"].to_pylist()}
        if "tuned" in fold.stored
        else {}
    )
    parts: dict[str, list[Answers]] = {method: [] for method in settings["methods"]}
    for block in blocks(len(fold.queries), 4096):
        for space, selectors in _by_space(fold, settings).items():
            widest = regions_of(groups, fold.queries[block], max(ks[method] for method in selectors), space)
            for method, selector in selectors.items():
                rule, regions = (
                    selector.rule(),
                    [own.narrowed(share_of(ks[method], len(groups))) for own in widest],
                )
                ballot = rule.judge(regions)
                parts[method].append(
                    Answers(rule.decide(ballot, regions), np.count_nonzero(ballot.weights, axis=1))
                )
    answers = {
        method: Answers(*map(np.concatenate, zip(*own, strict=True))) for method, own in parts.items() if own
    }
    if "oracle" in parts:
        answers["oracle"] = fold.ceiling(Joined([group.members for group in groups]).votes(fold.queries))
    return {"predictions": fold.predictions(answers)}


def _by_space(fold: Fold, *families: Settings) -> dict[Space, dict[str, Selector]]:
    spaces: dict[Space, dict[str, Selector]] = {}
    for settings in families:
        for method in settings["methods"]:
            if method in SELECTORS:
                selector = estimator(method, settings, fold.seed)
                spaces.setdefault(selector.space(), {})[method] = selector
    return spaces
