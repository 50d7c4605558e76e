"""Which model labels new rows, and where it comes from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.experiment.seeds import derive_seed
from comite.study import project, versions
from comite.study.artifacts import read_metrics
from comite.study.hashes import file_hash, source_hash
from comite.study.lineage import trace
from comite.study.methods import settings_of
from comite.study.params import FAMILY_OF, Params, hint
from comite.study.records import Record, as_json, read_records

OWN = "own"  # the study that `comite add` fills


@dataclass(frozen=True)
class Choice:
    base: str
    study: str
    method: str
    seed: int
    accuracy: float | None  # in the report; None if the study has not run the method


def choose(root: Path, params: Params, base: str | None, method: str | None, study: str | None) -> Choice:
    """Fill in what the user left open. A study that is off still lends its settings to a named method."""
    if study is not None and study not in params.folds:
        raise ComiteError(f"There is no study {study!r}; {hint(study, params.folds)}")
    base = base or _only_base(params, study)
    if base not in params.ingest:
        raise ComiteError(f"There is no base {base!r}; {hint(base, params.ingest)}")
    studies = [study] if study else dict.fromkeys([*params.studies(), *params.folds])
    offered = {name: _predictors(params, name) for name in studies if base in params.folds[name].bases}
    methods = dict.fromkeys(name for names in offered.values() for name in names)
    if not methods:
        raise ComiteError(f"{base} has no method that can predict in {study or 'any study'}.")
    if method is not None and method not in methods:
        raise ComiteError(f"{base} has no method {method!r} that can predict; {hint(method, methods)}")
    study = next(name for name, names in offered.items() if (method in names if method else names))
    figures = read_metrics(root).get(study, {}).get(base, {})
    if method is None:
        if not figures.keys() >= set(offered[study]):
            raise ComiteError(f"The study {study} has no winner on {base} yet. Run `comite run`.")
        method = max(offered[study], key=figures.__getitem__)
    seed = derive_seed(params.folds[study].seed, base, 0, 0, "predict")
    return Choice(base, study, method, seed, figures.get(method))


def _only_base(params: Params, study: str | None) -> str:
    preferred = params.folds.get(study or OWN)
    bases = preferred.bases if preferred and preferred.bases else list(params.ingest)
    if len(bases) != 1 and study in (None, OWN) and not (preferred and preferred.bases):
        bundled = " Or name a base with --base." * bool(bases)
        raise ComiteError(
            f"No table of yours is here yet: `comite add FILE --target COLUMN` adds one.{bundled}"
        )
    if len(bases) != 1:
        raise ComiteError(f"Say which base to learn from with --base; {hint('', bases)}")
    return bases[0]


def _predictors(params: Params, study: str) -> list[str]:
    """The oracle needs the true class, and an ablation is no estimator."""
    return [name for name in params.methods(study) if name != "oracle" and FAMILY_OF[name] != "ablation"]


def origin(root: Path, params: Params, choice: Choice) -> dict[str, Any]:
    """All that it takes to fit the same model again. Refuses a base or a figure that is out of date."""
    base, study, method = choice.base, choice.study, choice.method
    ingest = _checked_ingest(root, params, base)
    settings = {"seed": params.folds[study].seed, **settings_of(params, FAMILY_OF[method], study)}
    evaluation = None if choice.accuracy is None else trace(root, base, method, study)
    if evaluation:
        steps = evaluation["steps"]
        if steps[0]["params"] != as_json(settings) or steps[-1]["outputs"] != ingest["outputs"]:
            raise ComiteError(f"{base} or its settings have changed since the last run. Run `comite run`.")
    return {
        **vars(choice),
        "settings": as_json(settings),
        "ingest": ingest,
        "versions": versions.installed(root) | {versions.CODE: source_hash([Path()])},
        "evaluation": evaluation,
    }


def _checked_ingest(root: Path, params: Params, base: str) -> Record:
    """How the base was read, provided that it was validated and its files are as they were."""
    path = project.ingested(base).as_posix()
    ingest, validation = (read_records(root, stage).get(base) for stage in ("ingest", "validate"))
    found = file_hash(root / path)
    if not (ingest and validation and found == ingest["outputs"][path] == validation["inputs"][path]):
        raise ComiteError(f"There is no validated {path}. `comite run` or `dvc pull` brings it.")
    edited = any(file_hash(root / name) not in (md5, None) for name, md5 in ingest["inputs"].items())
    if edited or ingest["params"] != as_json(params.ingest[base].model_dump(exclude_defaults=True)):
        raise ComiteError(f"{base} has changed since the last run. Run `comite run`.")
    return ingest
