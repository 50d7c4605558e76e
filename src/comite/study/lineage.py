"""The chain from a reported figure back to the raw files, as the stages recorded it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from comite.errors import ComiteError, hint
from comite.experiment.catalogue import FAMILIES
from comite.experiment.protocol import Protocol
from comite.experiment.seeds import RULE, derive_seed
from comite.study import project
from comite.study.artifacts import read_json, read_metrics
from comite.study.jobs import job_name
from comite.study.records import Record, read_records

UPSTREAM = ("tune", "pools", "folds", "normalise", "validate", "ingest")

Reader = Callable[[str], dict[str, Record]]  # a stage's records


def lineage(root: Path, study: str, base: str, method: str, records: Reader | None = None) -> dict[str, Any]:
    """The jobs behind a method's predictions, last first. Hashes nothing: that is the audit's work.

    It goes by the records alone, so it serves any revision, whichever comite made it.
    """
    records = records or partial(read_records, root)
    family, evaluation = _evaluation(records, study, base, method)
    definition = evaluation["params"].get("definitions", {}).get(method)
    unexplained: dict[str, tuple[str, str]] = {}  # path: its hash as read, and the stage that read it
    _follow(f"evaluate@{family}", evaluation, unexplained)
    steps = {"evaluate": {"stage": f"evaluate@{family}", "job": job_name(study, base), **evaluation}}
    for stage in ["methods"] * bool(definition) + [*UPSTREAM]:
        found = records(stage)
        record = (
            found.get("all") if stage == "methods" else found.get(job_name(study, base)) or found.get(base)
        )
        if record is None and stage in ("tune", "pools"):
            continue
        if record is None:
            raise _no_record(stage, study, base)
        if unexplained.keys() & record["outputs"].keys():
            record = {key: value for key, value in record.items() if key != "parts"}
            if stage == "methods":
                record |= {
                    "inputs": definition["files"],
                    "outputs": {path: md5 for path, md5 in record["outputs"].items() if path in unexplained},
                    "params": {},
                    "libraries": record["libraries"] | definition["libraries"],
                }
            _follow(stage, record, unexplained)
            steps[stage] = {"stage": stage, "job": job_name(record["study"], record["base"]), **record}
    seed, path = steps["folds"]["params"]["seed"], project.protocol(study, base)
    protocol = read_json(root / path) if path.as_posix() in steps["folds"]["outputs"] else None
    repeats = (protocol or steps["folds"]["params"])["repeats"]
    return {
        "study": study,
        "base": base,
        "method": method,
        "family": family,
        "steps": list(steps.values()),
        "raw": {path: md5 for path, (md5, _) in sorted(unexplained.items())},
        "split": Protocol.from_json(protocol).describe() if protocol else "stratified folds",
        "protocol": protocol,
        "seeds": {
            "study": seed,
            "rule": RULE,
            "folds": [derive_seed(seed, base, repeat, 0, "folds") for repeat in range(repeats)],
        },
        "validation": read_json(root / project.validated(base)),
    }


def _evaluation(records: Reader, study: str, base: str, method: str) -> tuple[str, Record]:
    """The method's family, and that family's record without what only its other methods read."""
    for family in FAMILIES:
        record = records(f"evaluate@{family}").get(job_name(study, base))
        if record and method in (record.get("parts") or record["params"]["methods"]):
            parts, params = record.get("parts", {}), dict(record["params"])
            others = {path for part in parts.values() for path in part["inputs"]}
            others -= set(parts[method]["inputs"]) if parts else set()
            if definition := params.pop("definitions", {}).get(method):
                params["definitions"] = {method: definition}
            else:
                others.add(project.definitions(family).as_posix())
            inputs = {path: md5 for path, md5 in record["inputs"].items() if path not in others}
            return family, {key: own for key, own in record.items() if key != "parts"} | {
                "inputs": inputs,
                "params": params,
            }
    raise _no_record("evaluate", study, base)


def _no_record(stage: str, study: str, base: str) -> ComiteError:
    return ComiteError(f"{stage} has no record of {study}/{base}. `dvc pull` or `comite run` brings it.")


def _follow(stage: str, record: Record, unexplained: dict[str, tuple[str, str]]) -> None:
    """Step back through one job: it explains its outputs, and leaves its inputs to be explained."""
    links = [(path, md5, unexplained.pop(path, None)) for path, md5 in record["outputs"].items()]
    links += [
        (path, md5, unexplained.setdefault(path, (md5, stage))) for path, md5 in record["inputs"].items()
    ]
    for path, md5, later in links:
        if later and later[0] != md5:
            raise ComiteError(f"{later[1]} and {stage} saw different versions of {path}. Run `comite run`.")


def trace(root: Path, base: str, method: str, study: str | None = None) -> dict[str, Any]:
    """The lineage of a figure in the report, with the figure. By default, in the first study that has it."""
    metrics = read_metrics(root)
    studies = _studies_with(metrics, base, method, study)
    chain = lineage(root, studies[0], base, method)
    path = project.predictions(chain["family"], studies[0], base).as_posix()
    reported = read_records(root, "report").get("all", {}).get("inputs", {}).get(path)
    if reported != chain["steps"][0]["outputs"][path]:
        raise ComiteError(f"The report was not made from the present {path}. Run `comite run`.")
    return {"accuracy": metrics[studies[0]][base][method], "other_studies": studies[1:], **chain}


def _studies_with(metrics: dict[str, Any], base: str, method: str, study: str | None) -> list[str]:
    if study is not None and study not in metrics:
        raise ComiteError(f"The report has no study {study!r}; {hint(study, metrics)}")
    studies = [study] if study else list(metrics)
    bases = dict.fromkeys(name for each in studies for name in metrics[each])
    if base not in bases:
        raise ComiteError(f"{study or 'The report'} has no base {base!r}; {hint(base, bases)}")
    methods = dict.fromkeys(name for each in studies for name in metrics[each].get(base, ()))
    if method not in methods:
        raise ComiteError(f"{base} has no figure for {method!r}; {hint(method, methods)}")
    return [each for each in studies if method in metrics[each].get(base, ())]


def trace_at(root: Path, revision: str, base: str, method: str, study: str | None = None) -> dict[str, Any]:
    """The same for a Git revision, from DVC's cache or remote. The workspace is left alone."""
    from dvc.api import DVCFileSystem
    from dvc.exceptions import DvcException
    from dvc_data.index.index import DataIndexDirError

    with TemporaryDirectory() as scratch:
        try:
            files = DVCFileSystem(str(root), rev=revision)
            wanted = [project.METRICS.as_posix(), project.records("report").as_posix()]
            wanted += files.find(project.RECORDS.as_posix()) + files.find(project.VALIDATED.as_posix())
            wanted += [path for path in files.find(project.FOLDS.as_posix()) if path.endswith(".json")]
            for path in wanted:
                copy = Path(scratch, path.lstrip("/"))
                copy.parent.mkdir(parents=True, exist_ok=True)
                copy.write_bytes(files.read_bytes(path))
        except (DvcException, DataIndexDirError, FileNotFoundError) as error:
            raise ComiteError(
                f"Cannot read the results of {revision!r} ({error}). It needs a committed dvc.lock, "
                "and its results in DVC's cache or on the remote."
            ) from None
        return {"revision": revision, **trace(Path(scratch), base, method, study)}
