"""The chain from predictions to their batch and their model, and from a model to the raw files."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from comite.errors import ComiteError, hint
from comite.study import project
from comite.study.artifacts import read_json, read_metrics
from comite.study.hashes import file_hash
from comite.study.lineage import trace
from comite.study.records import read_records


def lineage_path(output: Path) -> Path:
    return output.with_suffix(".lineage.json")


def file_meant(root: Path, first: str, second: str | None) -> Path | None:
    """A file by its path, or a batch's predictions by its base and name. A method's name comes first."""
    if second is None:
        return Path(first) if Path(first).suffix else None
    scored = root / project.scored(first, second)
    if not lineage_path(scored).exists():
        return None
    return None if any(second in bases.get(first, ()) for bases in read_metrics(root).values()) else scored


def trace_file(root: Path, file: Path) -> dict[str, Any]:
    """A file of predictions carries its model's lineage, so it can be traced after that model has gone."""
    inside = file.resolve().is_relative_to(root)
    name = file.resolve().relative_to(root) if inside else file
    if name.is_relative_to(project.BATCHES):
        name = _output_of(root, name)
    if name.suffix == project.model("any").suffix:
        lineage, steps = _of_model(root, name), []
    else:
        lineage = _of_predictions(root / name if inside else name)
        read = [lineage["input"], *filter(None, [lineage["model"]])]
        inputs = {own["file"]: own["md5"] for own in read}
        inputs[project.expectations(lineage["base"]).as_posix()] = lineage["expectations"]
        steps = [{"stage": "score", "outputs": {name.as_posix(): lineage["output"]["md5"]}, "inputs": inputs}]
    outputs = {own["file"]: own["md5"] for own in filter(None, [lineage["model"]])}
    steps.append(
        {"stage": "fit", "outputs": outputs, "inputs": lineage["inputs"] | lineage["settings"]["files"]}
    )
    return {
        "file": name.as_posix(),
        **{
            key: lineage[key]
            for key in ("base", "study", "method", "settings", "decision", "seed", "versions")
        },
        "steps": steps,
        "raw": lineage["ingest"]["inputs"],
        "evaluation": lineage.get("evaluation") or _evaluation(root, lineage),
    }


def _of_model(root: Path, name: Path) -> dict[str, Any]:
    records = {job: own for job, own in read_records(root, "fit").items() if "/" not in job}
    if (record := records.get(name.stem)) is None:
        raise ComiteError(f"No run has made a model of {name.stem!r}; {hint(name.stem, records)}")
    md5 = record["outputs"].get(project.model(name.stem).as_posix())
    if md5 is None or md5 != file_hash(root / name):
        raise ComiteError(f"{name} is not as the last run wrote it. `dvc pull` or `comite run` brings it.")
    return record["params"] | {"model": {"file": name.as_posix(), "md5": md5}}


def _output_of(root: Path, batch: Path) -> Path:
    wanted = {"file": batch.as_posix(), "md5": file_hash(root / batch)}
    for job, record in read_records(root, "score").items():
        if record["params"].get("batch") == wanted:
            return project.scored(*job.split("/", 1))
    raise ComiteError(f"{batch} has not been scored as it is now. Run `comite run`.")


def _of_predictions(file: Path) -> dict[str, Any]:
    if not lineage_path(file).is_file():
        raise ComiteError(f"There is no {lineage_path(file)}, so {file.name} cannot be traced.")
    lineage = read_json(lineage_path(file))
    if "refused" in lineage:
        raise ComiteError(f"{lineage['input']['file']} was refused. {lineage['refused']}")
    if lineage.get("output", {}).get("md5", "") != file_hash(file):
        raise ComiteError(f"{file} is not as comite wrote it.")
    if "inputs" not in lineage:
        raise ComiteError(f"{file.name} comes from no stored model. Its lineage is {lineage_path(file)}.")
    return lineage


def _evaluation(root: Path, lineage: dict[str, Any]) -> dict[str, Any] | None:
    """Today's figure speaks only of today's model."""
    record = read_records(root, "fit").get(lineage["base"], {"outputs": {}})
    if lineage["model"] and lineage["model"]["md5"] in record["outputs"].values():
        with suppress(ComiteError):
            return trace(root, lineage["base"], lineage["method"], lineage["study"])
    return None
