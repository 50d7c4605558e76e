"""Where each base and each figure came from: validation, the join of its exports, and lineage."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from comite.report.results import Study
from comite.study import project
from comite.study.artifacts import read_json
from comite.study.lineage import lineage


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


def provenances(root: Path, studies: list[Study]) -> dict[str, Provenance]:
    """By base, in the order in which the studies name them."""
    found: dict[str, Provenance] = {}
    for study in studies:
        for base in study.bases:
            if base.name not in found:
                join = (root / project.ingested(base.name)).with_suffix(".join.json")
                found[base.name] = Provenance(base.validation, read_json(join) if join.exists() else None)
            found[base.name].trails[study.name] = _trail(root, study, base.name)
    return found


def _trail(root: Path, study: Study, base: str) -> Trail:
    # A family's methods come out of one job, so one of them speaks for all.
    one_each = {family: method for method, family in study.families.items()}
    traces = [lineage(root, study.name, base, method) for method in one_each.values()]
    steps = {step["stage"]: step for trace in traces for step in reversed(trace["steps"])}
    ordered = sorted(steps.values(), key=lambda step: step["stage"].startswith("evaluate"))
    return Trail(traces[0]["raw"], traces[0]["seeds"], ordered)
