"""Show a run's results in Prefect. The server gets names and scores, and never a cell or a class's label."""

import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from prefect.artifacts import create_markdown_artifact
from prefect.events import emit_event

from comite.operations.batches import Alert, alerts, kinds, read_batches
from comite.operations.changes import score_text
from comite.operations.server import TEMPORARY
from comite.study.artifacts import replacing
from comite.study.project import ANSWERS

ANNOUNCED = Path(".dvc/tmp/comite-announced.json")
# Of a batch's entry. The others may hold a class's label or a cell.
SHARED = ("rows", "drifted", "metric", "score", "expected", "interval", "method", "model", "md5", "said")


def publish(root: Path) -> None:
    if TEMPORARY in os.environ:  # nobody would see it, and an alert would count as given
        return
    if (root / ANSWERS).exists():
        create_markdown_artifact(_answers(json.loads((root / ANSWERS).read_bytes())), key="results")
    if batches := read_batches(root):
        create_markdown_artifact(_batches(batches), key="batches")
    announced = json.loads((root / ANNOUNCED).read_bytes()) if (root / ANNOUNCED).exists() else []
    if new := [alert for alert in alerts(root) if alert.key not in announced]:
        for alert in new:
            _emit(alert, root)
        with replacing(root / ANNOUNCED) as partial:
            partial.write_text(json.dumps(announced + [alert.key for alert in new]))


def _emit(alert: Alert, root: Path) -> None:
    name = _printable(f"{alert.base}/{alert.batch}")
    resource = {
        "prefect.resource.id": f"comite.batch.{name}",
        "prefect.resource.name": name,
        "comite.base": alert.base,
        "comite.folder": _printable(root.name),
    }
    emit_event(f"comite.batch.{alert.kind}", resource, payload={key: alert.entry.get(key) for key in SHARED})


def _answers(studies: dict[str, dict[str, Any]]) -> str:
    header = ["study", "base", "method", "metric", "expected", "floor", "beats the floor"]
    rows = (
        [
            study,
            base,
            it["method"],
            it["metric"],
            *_scores(it, "score", "floor"),
            "yes" if it["beats_floor"] else "no",
        ]
        for study, bases in studies.items()
        for base, it in bases.items()
    )
    return _table(header, rows)


def _batches(bases: dict[str, dict[str, Any]]) -> str:
    header = ["base", "batch", "rows", "score", "expected", "flags", "findings"]
    rows = (
        [
            base,
            name,
            it["rows"],
            *_scores(it, "score", "expected"),
            ", ".join(kinds(it)),
            " ".join(it["said"]),
        ]
        for base, batches in bases.items()
        for name, it in reversed(batches.items())
    )
    return _table(header, rows)


def _scores(entry: dict[str, Any], *keys: str) -> list[str]:
    return ["" if entry.get(key) is None else score_text(entry["metric"], entry[key]) for key in keys]


def _table(header: list[str], rows: Iterable[list[Any]]) -> str:
    def line(cells: list[Any]) -> str:
        texts = (re.sub(r"([\\|<>\[\]*`])", r"\\\1", _printable(str(cell))) for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))


def _printable(text: str) -> str:
    return "".join(sign if sign.isprintable() else "?" for sign in text)
