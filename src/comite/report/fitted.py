"""What the `fit` and `score` stages found about a base's stored model. Any of it may be absent."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from comite.experiment.results import BaseResult
from comite.prose import counted, quoted, some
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

    @property
    def batches_to_see(self) -> dict[str, dict[str, Any]]:
        """Those that were flagged or refused, the latest first."""
        return {name: own for name, own in reversed(self.batches.items()) if own["flagged"] or own["refused"]}

    @property
    def news(self) -> list[str]:
        """A sentence for each of the last few batches that need a look, and a count."""
        odd, told = self.batches_to_see, []
        for name, batch in [*odd.items()][:3]:
            drift = f"Drift in {some(batch['drifted'])}." if batch["drifted"] else ""
            fall = batch["said"][0] if batch["fell"] and name != self.fall else ""
            other = "" if batch["fell"] else batch["said"][0]
            if said := batch["refused"] or f"{fall} {drift}".strip() or other:
                told.append(f"Batch {quoted(name)}{' was refused' * bool(batch['refused'])}: {said}")
        if not odd and self.batches:
            name, batch = [*self.batches.items()][-1]
            told.append(f"Batch {quoted(name)}: {' '.join(batch['said'])}")
        return [*told, self.tally] if len(self.batches) > 1 else told

    @property
    def tally(self) -> str:
        odd = f"{len(self.batches_to_see):,} flagged or refused" if self.batches_to_see else "none flagged"
        return f"{counted(len(self.batches), 'batch')} so far, {odd}."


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
