"""What reports/batches.json says that calls for attention."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comite.study.project import BATCHES_REPORT


@dataclass(frozen=True)
class Alert:
    kind: str  # fell, drifted or refused
    base: str
    batch: str
    entry: dict[str, Any]

    @property
    def key(self) -> str:
        """Stays the same when another model scores the batch again."""
        return f"{self.kind} {self.base}/{self.batch} {self.entry['md5']}"


def read_batches(root: Path) -> dict[str, dict[str, Any]]:
    try:
        return dict(json.loads((root / BATCHES_REPORT).read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def kinds(entry: dict[str, Any]) -> list[str]:
    drifted = entry["drifted"] or entry.get("predictions_drifted") or entry.get("rows_drifted")
    found = {"fell": entry.get("fell"), "drifted": drifted, "refused": entry.get("refused")}
    return [kind for kind, holds in found.items() if holds]


def alerts(root: Path) -> list[Alert]:
    return [
        Alert(kind, base, name, entry)
        for base, batches in read_batches(root).items()
        for name, entry in batches.items()
        for kind in kinds(entry)
    ]
