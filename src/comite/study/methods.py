"""A study's methods, each with all its settings. Loads no heavy library."""

from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.experiment.catalogue import CATALOGUE, TUNED, Method, Settings
from comite.experiment.protocol import TEST_SIZE
from comite.study import project
from comite.study.artifacts import read_json
from comite.study.params import Params


def methods_of(root: Path, params: Params, study: str, family: str | None = None) -> dict[str, Method]:
    """In the order listed, family by family. Each point of a sweep is a method."""
    methods = []
    for name, own_family in params.listed(study).items():
        if family in (None, own_family):
            settings = settings_of(params, own_family, study)
            found = [CATALOGUE[name]] if name in CATALOGUE else _users_methods(root, name, own_family)
            methods += [method.under(settings) for method in found]
    return {method.name: method for method in methods}


def _users_methods(root: Path, entry: str, family: str) -> list[Method]:
    """As the `methods` stage defined them."""
    try:
        return [Method(**fields) for fields in read_json(root / project.definitions(family))[entry]]
    except (FileNotFoundError, KeyError):
        raise ComiteError(f"The method {entry} has not been run yet. Run `comite run`.") from None


def settings_of(params: Params, family: str, study: str) -> Settings:
    """The sections of params.yaml that shape a family's results in a study, and no others."""
    chosen = params.evaluate[family][study]
    options = chosen.model_dump(mode="json")
    settings: dict[str, Any] = {
        "methods": options["methods"],
        "evaluate": options,
        **pool_settings(params, study),
    }
    for pool in {"rotated", "bagged"} - {
        CATALOGUE[name].pool for name in chosen.methods if name in CATALOGUE
    }:
        settings.pop(pool, None)
    if family in (*TUNED, "ablation"):
        settings["tune"] = params.tune[study].model_dump(mode="json")
    if family == "epr" and "validation_size" in settings and "rows" not in chosen.model_fields_set:
        options["rows"] = "hold-out"
    return settings


def pool_settings(params: Params, study: str) -> Settings:
    """Here `validation_size` is a share of the training rows, as estimators take it."""
    settings, plan = params.pools[study].model_dump(mode="json", exclude_none=True), params.folds[study]
    if plan.validation_size:
        settings["validation_size"] = plan.validation_size / (1 - (plan.test_size or TEST_SIZE))
    return settings
