"""A study's stored models: opening one with the trust that params.yaml gives, and telling a stale one."""

from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from comite.errors import ComiteError
from comite.experiment import plugins
from comite.experiment.definitions import paths_in
from comite.models.files import load_model
from comite.models.model import Model
from comite.models.storage.foreign import UntrustedError
from comite.study import project
from comite.study.hashes import file_hash
from comite.study.params import Params
from comite.study.predicting.choice import predictors, wish
from comite.study.predicting.plans import settings_of
from comite.study.sources import origin_of


def open_model(params: Params, base: str) -> Model:
    try:
        try:
            model = load_model(project.model(base))
        except UntrustedError:  # only now are the user's libraries worth importing
            model = load_model(project.model(base), trusted_types(params, base))
    except UntrustedError as error:
        raise UntrustedError(error.types, how_to_trust(base, error.types)) from None
    if not isinstance(model, Model) or model.lineage.get("base") != base:
        raise ComiteError(f"{project.model(base)} is not the model that `comite run` makes of {base}.")
    return model


def how_to_trust(base: str, types: list[str]) -> str:
    return f"add to params.yaml `fit: {{{base}: {{trusted: [{', '.join(types)}]}}}}`"


def trusted_types(params: Params, base: str) -> set[str]:
    """Whatever params.yaml names, since a run imports that anyway. Also makes `methods.*` importable."""
    entries = [entry.model_dump() for entry in params.methods.values()]
    files = {path for entry in entries for path in origin_of(Path(), entry).files}
    plugins.install({path: Path(path).read_bytes() for path in sorted(files)})
    trusted = set(wish(params, base).trusted)
    for path in {*trusted, *(path for entry in entries for path in paths_in(entry))}:
        with suppress(ImportError, AttributeError):  # it may be another base's, and not installed here
            named = resolve_name(path)
            trusted.add(f"{named.__module__}.{named.__qualname__}")
    return trusted


def check_current(params: Params, lineage: dict[str, Any]) -> None:
    """A file that is absent contradicts nothing, so a pull of the model alone is enough to predict."""
    base, study = lineage["base"], lineage["study"]
    files = lineage["ingest"]["inputs"] | lineage["ingest"]["outputs"] | lineage["inputs"]
    files |= lineage["settings"]["files"]
    is_current = all(file_hash(Path(path)) in (md5, None) for path, md5 in files.items())
    if study not in params.folds:
        is_current = False
    elif project.DEFINITIONS.exists() or not params.methods.keys() & params.listed(study).keys():
        method = predictors(Path(), params, study).get(lineage["method"])
        is_current &= method is not None and settings_of(params, base, method).items() <= lineage.items()
    if not is_current:
        raise ComiteError(f"{base} or its settings have changed since the last run. Run `comite run`.")
