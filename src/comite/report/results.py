"""Read the pipeline's artifacts, one base at a time, and keep only what the report shows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from comite.experiment.statistics import DECIMALS, Difference, corrected_test, paired_test
from comite.papers.published import DISSERTATION, PRUNING
from comite.report.glossary import CEILINGS
from comite.report.margins import margin_scores, mean_curves
from comite.report.scores import Scored, score
from comite.study import project
from comite.study.artifacts import read_json, read_parquet
from comite.study.params import FAMILY_OF, Params

# A user's own studies come before the ones that ship with the project.
_ORDER = {"beyond": 1, DISSERTATION: 2, PRUNING: 3}


@dataclass(frozen=True)
class Base:
    """One base's results in one study. A frame is None where the study has no such stage."""

    study: str
    name: str
    validation: dict[str, Any]
    n_folds: int
    scores: dict[str, Scored]  # of each method, and of each side of the margin ablation
    tuned: pd.DataFrame | None
    diversity: pd.DataFrame | None
    searches: pd.DataFrame | None
    curves: pd.DataFrame | None
    left_out: tuple[str, ...] = ()  # columns of its file

    @property
    def repeats(self) -> int:
        return len(next(iter(self.scores.values())).by_repeat)

    def gap(self, first: str, second: str) -> float:
        return self.scores[first].accuracy - self.scores[second].accuracy

    def corrected(self, first: str, second: str) -> Difference:
        a, b = self.scores[first], self.scores[second]
        return corrected_test(a.by_fold, b.by_fold, self.n_folds, self.validation["rows"])

    def paired(self, first: str, second: str) -> Difference:
        return paired_test(self.scores[first].by_repeat, self.scores[second].by_repeat)


@dataclass(frozen=True)
class Study:
    name: str
    alpha: float
    settings: dict[str, Any]  # its part of params.yaml, by dotted key
    families: dict[str, str]  # of each method
    bases: list[Base]

    @property
    def is_users(self) -> bool:
        return self.name not in _ORDER

    @cached_property
    def ranked(self) -> list[str]:
        """The methods that compete: no ceiling and no ablation."""
        return [m for m, family in self.families.items() if family != "ablation" and m not in CEILINGS]

    @cached_property
    def accuracies(self) -> pd.DataFrame:
        """Bases by methods."""
        rows = {base.name: {m: base.scores[m].accuracy for m in self.families} for base in self.bases}
        return pd.DataFrame.from_dict(rows, orient="index")

    @cached_property
    def ordered(self) -> list[str]:
        """Every method by falling mean accuracy, the ranked ones first."""
        means = self.accuracies.mean().round(DECIMALS)
        return sorted(self.families, key=lambda method: (method not in self.ranked, -means[method]))


def load_studies(root: Path, params: Params, absent: dict[str, str]) -> list[Study]:
    """Every enabled study, in the order of the report. One with nothing to show has no bases."""
    studies = []
    for name in sorted(params.studies(), key=lambda name: _ORDER.get(name, 0)):
        families = {method: FAMILY_OF[method] for method in params.methods(name)}
        folds = params.folds[name]
        bases = [_base(root, params, name, base, families) for base in folds.bases if base not in absent]
        studies.append(Study(name, params.report.alpha, _settings(params, name), families, bases))
    return studies


def _settings(params: Params, study: str) -> dict[str, Any]:
    tree = params.model_dump(mode="json", exclude={"ingest"})
    evaluations = {family: studies.get(study) for family, studies in tree["evaluate"].items()}
    own = {stage: tree[stage][study] for stage in ("folds", "pools", "tune")}
    return dict(_flattened(own | {"evaluate": evaluations}))


def _flattened(tree: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value that is set, by its dotted key."""
    for key, value in tree.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, value


def _base(root: Path, params: Params, study: str, name: str, families: dict[str, str]) -> Base:
    def optional(path: Path) -> pd.DataFrame | None:
        return read_parquet(root / path) if (root / path).exists() else None

    scores: dict[str, Scored] = {}
    for family in dict.fromkeys(families.values()):
        predictions = read_parquet(root / project.predictions(family, study, name))
        scores |= {method: score(rows) for method, rows in predictions.groupby("method", observed=True)}
    spec = params.ingest[name]
    counts = optional(project.predictions("ablation", study, name, "curves"))
    return Base(
        study,
        name,
        read_json(root / project.validated(name)),
        params.folds[study].folds,
        scores if counts is None else scores | margin_scores(counts),
        tuned=optional(project.tuned(study, name)),
        diversity=optional(project.pools(study, name, "diversity")),
        searches=optional(project.predictions("epr", study, name, "searches")),
        curves=None if counts is None else mean_curves(counts),
        left_out=tuple(filter(None, (getattr(spec, "id", None), *getattr(spec, "drop", ())))),
    )
