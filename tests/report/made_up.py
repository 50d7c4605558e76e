"""A project's artifacts, made up, with skills that a test can set. The folds are the real ones."""

import json
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path
from zlib import crc32

import numpy as np
import pandas as pd
import yaml

from comite.experiment.catalogue import CATALOGUE, FAMILIES, Method
from comite.experiment.planning import Request, plan_base
from comite.experiment.splits import splits_of
from comite.report.stage import main
from comite.study import project
from comite.study.artifacts import write_json, write_parquet
from comite.study.params import BUNDLED_STUDIES, load_params
from comite.study.results import read_studies

DIVERSITY = {"disagreement": 0.25, "double_fault": 0.125, "entropy": 0.5}


@dataclass
class Table:
    rows: int = 200
    attributes: int = 4
    classes: tuple[str, ...] = ("no", "yes")
    pattern: tuple[int, ...] = ()  # of the rows' classes, repeated; by default each in turn
    column: str = "height"
    join: dict | None = None
    spec: dict = field(default_factory=dict)  # its keys under ingest
    roles: dict = field(default_factory=dict)  # group, time or fold: how many rows in turn share one
    about: dict = field(default_factory=dict)  # the roles' columns, and what was left out
    skills: dict[str, float] = field(default_factory=dict)  # where they differ from the study's

    @property
    def truth(self):
        return np.resize(self.pattern or range(len(self.classes)), self.rows)


@dataclass
class Study:
    """`skills` is each method's chance of a right answer. Equal skills give equal labels."""

    bases: dict[str, Table]
    skills: dict[str, float]
    plan: dict = field(default_factory=lambda: {"repeats": 2, "folds": 5})
    noise: float = 0.0  # the share of rows on which a method has its own luck
    settings: dict[str, dict] = field(default_factory=dict)  # by family
    members: int = 36
    users: tuple[Method, ...] = ()

    @property
    def families(self):
        known = CATALOGUE | {method.name: method for method in self.users}
        found = {family: [m for m in self.skills if known[m].family == family] for family in FAMILIES}
        return {family: methods for family, methods in found.items() if methods}


def sweep(entry, title, points):
    return tuple(
        Method(
            f"{entry}-{n}",
            f"{title} ({n})",
            "Mine.",
            "custom",
            "a.B",
            is_users=True,
            sweep=entry,
            point=point,
        )
        for n, point in enumerate(points)
    )


def report(root: Path, studies: dict[str, Study], absent: dict[str, str] | None = None) -> Path:
    """Write the artifacts, run the report stage on them, and return its folder."""
    write_project(root, studies, absent)
    main(root)
    return root / "reports"


def results(root: Path, studies: dict[str, Study]):
    write_project(root, studies)
    return read_studies(root, load_params(root))


def write_project(root: Path, studies: dict[str, Study], absent: dict[str, str] | None = None) -> None:
    write_json(root / project.ABSENT, absent or {})
    (root / project.PARAMS).write_text(yaml.safe_dump(_params(studies), sort_keys=False))
    records: dict[str, dict] = {}
    for name, study in studies.items():
        if study.users:
            write_json(
                root / project.definitions("custom"), {study.users[0].sweep: [*map(asdict, study.users)]}
            )
        for base, table in study.bases.items():
            if base not in (absent or {}):
                _write_base(root, base, table)
                _write_results(root, name, study, base, table)
                _add_records(records, name, study, base)
    for stage, jobs in records.items():
        write_json(root / project.records(stage), {"jobs": jobs})


def write_model(root, study, base, method, importance=None, batches=None, places=None):
    """What the `fit` and `score` stages leave."""
    write_json(root / project.model_card(base), {"study": study, "method": method})
    found = {"method": method, "metric": "accuracy", "rows": 50, "importances": [], "one_column": None}
    write_json(root / project.importance(base), found | (importance or {}))
    (root / project.ROWS).mkdir(parents=True, exist_ok=True)
    (root / project.BATCHES_REPORT).write_text(json.dumps({base: batches or {}}))
    for kind, columns in (places or {}).items():
        pd.DataFrame(columns).to_csv(root / project.rows(base, kind), index=False, encoding="utf-8-sig")


def batch(**found):
    flags = dict.fromkeys(("flagged", "fell", "outside", "predictions_drifted", "rows_drifted"), False)
    figures = {"rows": 90, "score": None, "metric": "accuracy", "expected": 0.9, "interval": [0.8, 0.95]}
    return flags | figures | {"drifted": [], "drift": [], "refused": None, "said": ["All is well."]} | found


def _params(studies: dict[str, Study]) -> dict:
    evaluate: dict[str, dict] = {family: {} for family in FAMILIES}
    for name, study in studies.items():
        for family, methods in study.families.items():
            listed = [study.users[0].sweep] if family == "custom" else methods
            evaluate[family][name] = {"methods": listed, **study.settings.get(family, {})}
    tables = {base: table for study in studies.values() for base, table in study.bases.items()}
    return {
        "ingest": {base: {"file": f"data/raw/{base}.csv", **table.spec} for base, table in tables.items()},
        "methods": {method.sweep: {"estimator": "a.B"} for s in studies.values() for method in s.users},
        "folds": {name: {"bases": [*study.bases], **study.plan} for name, study in studies.items()},
        "pools": {n: {"rotated": {}, "bagged": {"n_members": s.members}} for n, s in studies.items()},
        "tune": {},
        "evaluate": evaluate,
        "report": {},
    }


def _write_base(root: Path, base: str, table: Table) -> None:
    checks = [(None, f"{table.rows} rows"), (table.column, "numeric values")]
    validation = {
        "base": base,
        "success": True,
        "rows": table.rows,
        "attributes": table.attributes,
        "classes": dict(zip(table.classes, np.bincount(table.truth).tolist(), strict=True)),
        "missing_cells": 0,
        "checks": [{"expectation": "expect", "column": c, "success": True, "detail": d} for c, d in checks],
    }
    write_json(root / project.validated(base), validation)
    if table.join:
        write_json(root / project.INGESTED / f"{base}.join.json", table.join)


def _write_folds(root: Path, name: str, study: Study, base: str, table: Table) -> pd.DataFrame:
    """Returns each time that a row is tested."""
    roles = pd.DataFrame({role: np.arange(table.rows) // size for role, size in table.roles.items()})
    roles.attrs = table.about
    labels = pd.Series(pd.Categorical.from_codes(table.truth, table.classes))
    asked = {key: value for key, value in study.plan.items() if key != "metric"}
    wish = {"metric": study.plan.get("metric")} | {
        key: value for key, value in table.spec.items() if key in ("metric", "positive", "costs", "recall")
    }
    protocol, folds = plan_base(base, labels, roles, Request(2013, **asked), wish, name in BUNDLED_STUDIES)
    write_parquet(root / project.folds(name, base), folds)
    write_json(root / project.protocol(name, base), asdict(protocol))
    rows = [(split.repeat, split.fold, row) for split in splits_of(folds) for row in split.test]
    return pd.DataFrame(rows, columns=["repeat", "fold", "row"])


def _predictions(study: Study, base: str, table: Table, method: str, tested: pd.DataFrame) -> pd.DataFrame:
    n, n_classes, truth = len(tested), len(table.classes), table.truth[tested["row"]]
    shared, own = (np.random.default_rng(crc32(key.encode())) for key in (base, base + method))
    luck = np.where(own.random(n) < study.noise, own.random(n), shared.random(n))
    predicted = np.where(luck < (study.skills | table.skills)[method], truth, (truth + 1) % n_classes)
    votes = own.integers(1, 10, (n, n_classes)) + 10 * np.eye(n_classes)[predicted]
    shares = (votes / votes.sum(axis=1, keepdims=True)).astype(np.float32)
    size = 1 + crc32(method.encode()) % study.members
    columns = {"method": method, "truth": truth, "predicted": predicted, "size": size}
    return tested.assign(**columns, **{f"p{c}": p for c, p in enumerate(shares.T)})


def _write_results(root: Path, name: str, study: Study, base: str, table: Table) -> None:
    tested, families = _write_folds(root, name, study, base, table), study.families

    def by_fold(key: str, values: list, **figures: object) -> pd.DataFrame:
        rows = product(values, tested["repeat"].unique(), tested["fold"].unique())
        return pd.DataFrame(rows, columns=[key, "repeat", "fold"]).assign(**figures)

    for family, methods in families.items():
        frame = pd.concat([_predictions(study, base, table, m, tested) for m in methods], ignore_index=True)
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
    add("folds", name, project.normalised(base), folds, seed=2013, repeats=study.plan.get("repeats", 1))
    add("pools", name, folds, pool, bagged={"n_members": study.members})
    for family, methods in study.families.items():
        add(f"evaluate@{family}", name, pool, project.predictions(family, name, base), methods=methods)
