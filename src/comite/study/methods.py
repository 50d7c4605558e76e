"""From a method's name to its settings and its estimator. Nothing heavy loads until an estimator is made."""

from importlib import import_module
from typing import Any

from comite.study.params import FAMILY_OF, POOL_OF, Params

TUNED = ("proposed", "knora", "selectors")
Settings = dict[str, Any]


def module_of(family: str) -> str:
    return f"comite.study.families.{'selection' if family in TUNED else family}"


def settings_of(params: Params, family: str, study: str) -> Settings:
    """The sections of params.yaml that shape a family's results in a study, and no others."""
    chosen, pools = params.evaluate[family][study], params.pools[study]
    settings = {"methods": list(chosen.methods), "evaluate": chosen}
    if family != "auto":
        settings["tree"] = pools.tree
    if family in (*TUNED, "ablation"):
        settings["tune"] = params.tune[study]
    return settings | {pool: getattr(pools, pool) for pool in pools_of(chosen.methods)}


def tuned_families(params: Params, study: str) -> list[str]:
    """The families that have a `k` to tune in a study. The oracle has none."""
    chosen = ((family, params.evaluate[family].get(study)) for family in TUNED)
    return [family for family, own in chosen if own and set(own.methods) - {"oracle"}]


def pools_of(methods: tuple[str, ...]) -> list[str]:
    return sorted({POOL_OF[method] for method in methods if method in POOL_OF})


def make_estimator(params: Params, study: str, method: str, seed: int) -> Any:
    """The unfitted estimator that a study evaluates under the name `method`."""
    family = FAMILY_OF[method]
    return import_module(module_of(family)).estimator(method, settings_of(params, family, study), seed)
