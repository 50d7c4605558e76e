"""Where each base and each figure came from: validation, the join of its exports, and lineage."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import Any

from comite.experiment.results import StudyResult
from comite.study import project
from comite.study.artifacts import read_json
from comite.study.lineage import Reader, lineage
from comite.study.records import read_records


@dataclass(frozen=True)
class Trail:
    """The steps behind one study's figures for one base, from the raw files on."""

    raw: dict[str, str]
    seeds: dict[str, Any]
    steps: list[dict[str, Any]]


@dataclass(frozen=True)
class Provenance:
    validation: dict[str, Any]
    join: dict[str, Any] | None
    trails: dict[str, Trail] = field(default_factory=dict)  # by study


def provenances(root: Path, studies: Sequence[StudyResult]) -> dict[str, Provenance]:
    """By base, in the order in which the studies name them."""
    found: dict[str, Provenance] = {}
    records = cache(partial(read_records, root))
    for study in studies:
        for base in study.bases:
            if base.name not in found:
                join = (root / project.ingested(base.name)).with_suffix(".join.json")
                found[base.name] = Provenance(base.validation, read_json(join) if join.exists() else None)
            found[base.name].trails[study.name] = _trail(root, study, base.name, records)
    return found


def _trail(root: Path, study: StudyResult, base: str, records: Reader) -> Trail:
    # A family's built-in methods come out of one job, so one of them speaks for all.
    one_each = {name if own.is_users else own.family: name for name, own in study.methods.items()}
    traces = [lineage(root, study.name, base, method, records) for method in one_each.values()]
    steps = {step["stage"]: step for trace in traces for step in reversed(trace["steps"])}
    ordered = sorted(steps.values(), key=lambda step: step["stage"].startswith("evaluate"))
    raw = {path: md5 for trace in traces for path, md5 in trace["raw"].items()}
    return Trail(raw, traces[0]["seeds"], ordered)
