"""Score one batch into data/scored/, and keep whatever an earlier model or an earlier file gave."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from comite.errors import ComiteError, hint
from comite.experiment.goals import Goal
from comite.study import project
from comite.study.artifacts import read_json, replacing, write_json
from comite.study.hashes import file_hash
from comite.study.params import Params
from comite.study.predicting.cards import read_card
from comite.study.predicting.choice import modelled, wish
from comite.study.predicting.inbox import Batch
from comite.study.predicting.lineage import lineage_path
from comite.study.predicting.scoring import Scoring, score_file
from comite.study.predicting.stored import open_model
from comite.tables.suite import load_suite


def score_batch(params: Params, batch: Batch, md5: str | None, say: Callable[[str], None]) -> list[Path]:
    """The files that now hold its results. A batch that is refused has only a record of why."""
    output, model = project.scored(batch.base, batch.name), project.model(batch.base)
    origin: dict[str, Any] = {
        "input": {"file": batch.path.as_posix(), "md5": md5},
        "model": {"file": model.as_posix(), "md5": file_hash(model)},
        "expectations": file_hash(project.expectations(batch.base)),
    }
    _set_aside(output, origin)
    copies: list[Path] = []
    try:
        batch.keep(md5)
        copies.append(batch.copy)
        found = _score(params, batch, output, say)
    except Exception as error:  # of any kind, since a user's estimator may raise it
        if isinstance(error, OSError) and not isinstance(error, PermissionError | FileNotFoundError):
            raise  # such as a full disk, which is no fault of the batch
        output.unlink(missing_ok=True)
        why = str(error) if isinstance(error, ComiteError) else f"{type(error).__name__}: {error}"
        found = {"refused": why}
        print(f"  {batch.path} is refused. {why}", flush=True)  # it may quote cells, so not through `say`
    write_json(lineage_path(output), origin | found)
    return [
        *copies,
        *[output] * output.exists(),
        lineage_path(output),
        *project.files_under(_earlier(output)),
    ]


def earlier_results(output: Path) -> list[tuple[Path, dict[str, Any]]]:
    """Each earlier file of predictions with its lineage, the oldest first."""
    files = sorted(_earlier(output).glob("*.csv"), key=lambda file: (len(file.name), file.name))
    return [(file, read_json(lineage_path(file))) for file in files if lineage_path(file).exists()]


def _earlier(output: Path) -> Path:
    return output.parent / "earlier" / output.stem


def _set_aside(output: Path, origin: dict[str, Any]) -> None:
    try:
        old = read_json(lineage_path(output))
    except (FileNotFoundError, ComiteError):
        return
    is_same = all(old.get(key, {}).get("md5") == origin[key]["md5"] for key in ("input", "model"))
    earlier = earlier_results(output)
    if is_same or "output" not in old or old["output"]["md5"] != file_hash(output):
        return
    if not earlier or earlier[-1][1] != old:  # as after a run that was killed just here
        kept = _earlier(output) / f"{max((int(file.stem) for file, _ in earlier), default=0) + 1}.csv"
        with replacing(kept) as partial:
            shutil.copyfile(output, partial)
        write_json(lineage_path(kept), old)


def _score(params: Params, batch: Batch, output: Path, say: Callable[[str], None]) -> dict[str, Any]:
    if not project.model(batch.base).exists() or not (card := read_card(batch.base)):
        if batch.base in params.ingest:
            raise ComiteError(
                f"{batch.base} has no model. Ask for one in params.yaml: `fit: {{{batch.base}: {{}}}}`."
            )
        raise ComiteError(f"A batch goes in the folder of its base; {hint(batch.base, modelled(params))}")
    model = open_model(params, batch.base)
    suite = load_suite(project.expectations(batch.base))
    with replacing(output) as partial, partial.open("wb") as file:
        reasons = wish(params, batch.base).reasons
        scoring = score_file(lambda: Scoring(model, suite, reasons), batch.copy, {}, file, say)
    for note in scoring.notes:
        print(f"  In {batch.path}: {note}")
    return {
        "output": {"file": output.name, "md5": file_hash(output), "rows": scoring.n_rows},
        **model.lineage,
        "notes": scoring.notes,
        "result": scoring.findings(Goal(**card["goal"])),
    }
