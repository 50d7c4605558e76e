"""Read the pipeline's artifacts, one base at a time, and keep only what the report shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from comite.experiment.metrics import ACCURACY
from comite.experiment.results import BaseResult, StudyResult
from comite.experiment.statistics import DECIMALS, Difference, corrected_test, paired_test
from comite.papers.published import DISSERTATION, PRUNING
from comite.report.glossary import CEILINGS
from comite.report.margins import margin_scores, mean_curves
from comite.report.scores import Scored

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
    overlap: float = 0.0

    @property
    def repeats(self) -> int:
        return len(next(iter(self.scores.values())).by_repeat)

    def gap(self, first: str, second: str) -> float:
        return self.scores[first].accuracy - self.scores[second].accuracy

    def corrected(self, first: str, second: str) -> Difference:
        a, b = self.scores[first], self.scores[second]
        return corrected_test(a.by_fold, b.by_fold, self.overlap)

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


def load_studies(results: list[StudyResult]) -> list[Study]:
    return [
        Study(
            s.name,
            s.alpha,
            s.settings,
            {m: own.family for m, own in s.methods.items()},
            [*map(_base, s.bases)],
        )
        for s in results
    ]


def _base(base: BaseResult) -> Base:
    scores = {}
    for name, own in base.predictions.items():
        accuracy = base.scores(name, ACCURACY)
        others = {"members": float(own.sizes.mean())}
        scores[name] = Scored(
            base.accuracy(name),
            100 * accuracy.by_repeat,
            100 * accuracy.by_part,
            others,
            base.confusion(name),
        )
    counts = base.curves
    return Base(
        base.study,
        base.name,
        base.validation,
        base.protocol.folds,
        scores if counts is None else scores | margin_scores(counts),
        base.tuned,
        base.diversity,
        base.searches,
        None if counts is None else mean_curves(counts),
        base.dropped,
        base.tested.parts(ACCURACY).overlap,
    )
