"""Read a study's artifacts into its results."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from comite.experiment.catalogue import Method
from comite.experiment.metrics import METRICS
from comite.experiment.results import BaseResult, StudyResult
from comite.experiment.scores import Predictions, TestRows
from comite.experiment.splits import splits_of
from comite.study import project
from comite.study.artifacts import read_json, read_parquet
from comite.study.folds import read_protocol
from comite.study.methods import methods_of
from comite.study.params import BUNDLED_STUDIES, Params
from comite.tables.spec import TableSpec

_ORDER = {"beyond": 1, "dissertation": 2, "pruning": 3}  # a user's own studies come first


def read_studies(root: Path, params: Params) -> list[StudyResult]:
    """Every enabled study, in the order of the report. One with nothing to show has no bases."""
    absent, studies = read_json(root / project.ABSENT), []
    for name in sorted(params.studies(), key=lambda name: _ORDER.get(name, 0)):
        methods, plan = methods_of(root, params, name), params.folds[name]
        bases = [read_base(root, params, name, base, methods) for base in plan.bases if base not in absent]
        shared = {base.metric.name for base in bases}
        metric = METRICS[plan.metric or (shared.pop() if len(shared) == 1 else "accuracy")]
        is_users = name not in BUNDLED_STUDIES
        studies.append(
            StudyResult(name, params.report.alpha, metric, is_users, _settings(params, name), methods, bases)
        )
    return studies


def read_base(root: Path, params: Params, study: str, base: str, methods: dict[str, Method]) -> BaseResult:
    def optional(path: Path) -> pd.DataFrame | None:
        return read_parquet(root / path) if (root / path).exists() else None

    tables: dict[str, pd.DataFrame] = {}
    for family in dict.fromkeys(method.family for method in methods.values()):
        tables |= dict(iter(read_parquet(root / project.predictions(family, study, base)).groupby("method")))
    protocol, folds = read_protocol(root, study, base), read_parquet(root / project.folds(study, base))
    row, repeat, fold, truth = (
        tables[next(iter(methods))][c].to_numpy() for c in ("row", "repeat", "fold", "truth")
    )
    n_training = sum(len(split.training) for split in splits_of(folds)) / protocol.n_splits
    groups, times = (folds[name].to_numpy()[row] if name in folds else None for name in ("group", "time"))
    spec = params.ingest[base]
    return BaseResult(
        study,
        base,
        protocol,
        read_json(root / project.validated(base)),
        TestRows(row, repeat, fold, truth, protocol.goal, n_training, groups, times),
        {name: Predictions.of(tables[name]) for name in methods},
        tuned=optional(project.tuned(study, base)),
        diversity=optional(project.pools(study, base, "diversity")),
        searches=optional(project.predictions("epr", study, base, "searches")),
        curves=optional(project.predictions("ablation", study, base, "curves")),
        dropped=tuple(filter(None, (spec.id, *spec.drop))) if isinstance(spec, TableSpec) else (),
    )


def _settings(params: Params, study: str) -> dict[str, Any]:
    tree = params.model_dump(mode="json", exclude={"ingest"})
    evaluations = {family: studies.get(study) for family, studies in tree["evaluate"].items()}
    own = {stage: tree[stage][study] for stage in ("folds", "pools", "tune")}
    methods = {name: entry for name, entry in tree["methods"].items() if name in params.listed(study)}
    return dict(_flattened(own | {"evaluate": evaluations, "methods": methods}))


def _flattened(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is set, by its dotted key."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, value
