"""A project's artifacts, made up, with accuracies that a test can set."""

from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import yaml

from comite.report.stage import main
from comite.study import project
from comite.study.artifacts import write_json, write_parquet
from comite.study.params import FAMILY_OF, METHODS

DIVERSITY = {"disagreement": 0.25, "double_fault": 0.125, "entropy": 0.5}


@dataclass
class Table:
    rows: int = 200
    attributes: int = 4
    classes: tuple[str, ...] = ("no", "yes")
    column: str = "height"
    join: dict | None = None


@dataclass
class Study:
    """`skills` is each method's chance of a right answer. Equal skills give equal answers."""

    bases: dict[str, Table]
    skills: dict[str, float]
    repeats: int = 3
    folds: int = 5
    noise: float = 0.0  # the share of rows on which a method has its own luck
    settings: dict[str, dict] = field(default_factory=dict)  # by family
    members: int = 36


def report(root: Path, studies: dict[str, Study], absent: dict[str, str] | None = None) -> Path:
    """Write the artifacts, run the report stage on them, and return its folder."""
    write_project(root, studies, absent or {})
    main(root)
    return root / "reports"


def write_project(root: Path, studies: dict[str, Study], absent: dict[str, str]) -> None:
    write_json(root / project.ABSENT, absent)
    (root / project.PARAMS).write_text(yaml.safe_dump(_params(studies), sort_keys=False))
    records: dict[str, dict] = {}
    for name, study in studies.items():
        for base, table in study.bases.items():
            if base not in absent:
                _write_base(root, base, table)
                _write_results(root, name, study, base, table)
                _add_records(records, name, study, base)
    for stage, jobs in records.items():
        write_json(root / project.records(stage), {"jobs": jobs})


def _families(study: Study) -> dict[str, list[str]]:
    found = {family: [m for m in study.skills if FAMILY_OF[m] == family] for family in METHODS}
    return {family: methods for family, methods in found.items() if methods}


def _params(studies: dict[str, Study]) -> dict:
    evaluate: dict[str, dict] = {family: {} for family in METHODS}
    for name, study in studies.items():
        for family, methods in _families(study).items():
            evaluate[family][name] = {"methods": methods, **study.settings.get(family, {})}
    return {
        "ingest": {base: {"file": f"data/raw/{base}.csv"} for s in studies.values() for base in s.bases},
        "folds": {
            n: {"bases": [*s.bases], "repeats": s.repeats, "folds": s.folds} for n, s in studies.items()
        },
        "pools": {n: {"rotated": {}, "bagged": {"n_members": s.members}} for n, s in studies.items()},
        "tune": {},
        "evaluate": evaluate,
        "report": {},
    }


def _write_base(root: Path, base: str, table: Table) -> None:
    counts = np.bincount(np.arange(table.rows) % len(table.classes)).tolist()
    checks = [(None, f"{table.rows} rows"), (table.column, "numeric values")]
    validation = {
        "base": base,
        "success": True,
        "rows": table.rows,
        "attributes": table.attributes,
        "classes": dict(zip(table.classes, counts, strict=True)),
        "missing_cells": 0,
        "checks": [{"expectation": "expect", "column": c, "success": True, "detail": d} for c, d in checks],
    }
    write_json(root / project.validated(base), validation)
    if table.join:
        write_json(root / project.INGESTED / f"{base}.join.json", table.join)


def predictions(study: Study, base: str, table: Table, method: str) -> pd.DataFrame:
    n_classes = len(table.classes)
    row, repeat = np.tile(np.arange(table.rows), study.repeats), np.arange(study.repeats).repeat(table.rows)
    shared, own = (np.random.default_rng(crc32(key.encode())) for key in (base, base + method))
    fold = np.concatenate([shared.permutation(table.rows) % study.folds for _ in range(study.repeats)])
    luck = np.where(own.random(len(row)) < study.noise, own.random(len(row)), shared.random(len(row)))
    truth = row % n_classes
    predicted = np.where(luck < study.skills[method], truth, (truth + 1) % n_classes)
    votes = own.integers(0, 10, (len(row), n_classes)) + 10 * np.eye(n_classes)[predicted]
    shares = (votes / votes.sum(axis=1, keepdims=True)).astype(np.float32)
    columns = {"repeat": repeat, "fold": fold, "row": row, "truth": truth, "predicted": predicted}
    size = 1 + crc32(method.encode()) % study.members
    return pd.DataFrame(
        {"method": method, **columns, "size": size, **{f"p{c}": p for c, p in enumerate(shares.T)}}
    )


def _write_results(root: Path, name: str, study: Study, base: str, table: Table) -> None:
    def by_fold(key: str, values: list, **figures: object) -> pd.DataFrame:
        rows = product(values, range(study.repeats), range(study.folds))
        return pd.DataFrame(rows, columns=[key, "repeat", "fold"]).assign(**figures)

    families = _families(study)
    for family, methods in families.items():
        frame = pd.concat([predictions(study, base, table, method) for method in methods], ignore_index=True)
        write_parquet(root / project.predictions(family, name, base), frame.astype({"method": "category"}))
    write_parquet(root / project.pools(name, base, "diversity"), by_fold("pool", ["bagged"], **DIVERSITY))
    if tuned := [*families.get("proposed", ()), *families.get("knora", ())]:
        chosen = by_fold("method", tuned, k=lambda frame: np.where(frame["fold"] == 0, 5, 15))
        write_parquet(root / project.tuned(name, base), chosen)
    if "epr" in families:
        searches = by_fold("method", families["epr"], passes=2, stopped="converged", **DIVERSITY)
        write_parquet(root / project.predictions("epr", name, base, "searches"), searches)
    if "ablation" in families:
        sides = by_fold("margin", [True, False], rows=100)
        curves = sides.merge(pd.DataFrame({"size": range(1, 19)}), how="cross")
        curves["right"] = 80 - (18 - (9 + curves["repeat"] % 2) * curves["margin"]) // curves["size"]
        write_parquet(root / project.predictions("ablation", name, base, "curves"), curves)


def _add_records(records: dict[str, dict], name: str, study: Study, base: str) -> None:
    def add(stage: str, of: str | None, read: Path, written: Path, **params: object) -> None:
        files = ({path.as_posix(): f"{crc32(bytes(path)):08x}" * 4} for path in (read, written))
        record = dict(zip(("inputs", "outputs"), files, strict=True))
        record |= {"study": of, "base": base, "params": params, "code": "c0de" * 8, "libraries": {}}
        records.setdefault(stage, {})[f"{of}/{base}" if of else base] = record

    folds, pool = project.folds(name, base), project.pools(name, base, "bagged")
    add("ingest", None, Path(f"data/raw/{base}.csv"), project.ingested(base), target=study.bases[base].column)
    add("validate", None, project.ingested(base), project.validated(base))
    add("normalise", None, project.validated(base), project.normalised(base))
    add("folds", name, project.normalised(base), folds, seed=2013, repeats=study.repeats)
    add("pools", name, folds, pool, bagged={"n_members": study.members})
    for family, methods in _families(study).items():
        add(f"evaluate@{family}", name, pool, project.predictions(family, name, base), methods=methods)
