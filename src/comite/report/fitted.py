"""What the `fit` and `score` stages found about a base's stored model. Any of it may be absent."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from comite.experiment.results import BaseResult
from comite.study import project
from comite.study.artifacts import read_json

PLACES = ("risk", "surprises", "states")
_RECENT = 3  # batches with labels; a fall that this many have followed is old news


@dataclass(frozen=True)
class Fitted:
    card: dict[str, Any] = field(default_factory=dict)
    importance: dict[str, Any] = field(default_factory=dict)
    batches: dict[str, dict[str, Any]] = field(default_factory=dict)  # in order of arrival
    places: dict[str, pd.DataFrame] = field(default_factory=dict)  # the municipalities' tables
    has_rows: bool = False  # each row's held-out probability

    @property
    def fall(self) -> str | None:
        """The latest of the recent batches that scored worse than its interval allows."""
        labelled = [name for name, batch in self.batches.items() if batch["score"] is not None]
        return next((name for name in labelled[::-1][:_RECENT] if self.batches[name]["fell"]), None)


def read_fitted(root: Path, base: BaseResult) -> Fitted:
    """A base has one model, which belongs to one of its studies."""

    def optional(path: Path) -> dict[str, Any]:
        return read_json(root / path) if (root / path).exists() else {}

    card = optional(project.model_card(base.name))
    if card.get("study") != base.study:
        return Fitted()
    report = root / project.BATCHES_REPORT
    places = {kind: root / project.rows(base.name, kind) for kind in PLACES}
    return Fitted(
        card,
        optional(project.importance(base.name)),
        json.loads(report.read_bytes()).get(base.name, {}) if report.exists() else {},
        {kind: pd.read_csv(path, encoding="utf-8-sig") for kind, path in places.items() if path.exists()},
        (root / project.rows(base.name)).exists(),
    )
