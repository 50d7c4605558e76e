"""All that it takes to fit one model. The `fit` stage and `comite predict` both start from this."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from comite.errors import ComiteError
from comite.experiment import plugins
from comite.experiment.catalogue import Method
from comite.experiment.goals import Goal
from comite.experiment.seeds import derive_seed
from comite.study import project, versions
from comite.study.artifacts import read_parquet
from comite.study.folds import read_dataset, read_protocol
from comite.study.params import BUNDLED_STUDIES, Params
from comite.study.predicting.cards import Card, rivals_of
from comite.study.records import as_json, hashes, read_records
from comite.study.sources import read_sources

if TYPE_CHECKING:
    from comite.experiment.dataset import Dataset
    from comite.experiment.results import BaseResult
    from comite.experiment.splits import Split
    from comite.models.model import Model


@dataclass(frozen=True)
class Plan:
    """Paths are relative to the project, which is the current folder."""

    params: Params
    base: str
    card: Card

    @property
    def study(self) -> str:
        return self.card["study"]

    @property
    def goal(self) -> Goal:
        return Goal(**self.card["goal"])

    @property
    def is_evaluated(self) -> bool:
        return self.card["answer"] is not None

    @cached_property
    def method(self) -> Method:
        return rivals_of(self.params, self.study, self.base, name := self.card["method"])[name]

    @cached_property
    def result(self) -> BaseResult:
        """The study's predictions by this method alone."""
        from comite.study.results import read_base

        return read_base(Path(), self.params, self.study, self.base, {self.method.name: self.method})

    @property
    def seed(self) -> int:
        return derive_seed(self.params.folds[self.study].seed, self.base, 0, 0, "predict")

    @property
    def inputs(self) -> list[Path]:
        """New rows are never normalised, so neither is the base. Without folds, its roles tie its rows."""
        ties = project.folds(self.study, self.base) if self.is_evaluated else project.roles(self.base)
        guarded = self.is_evaluated or (ties.exists() and self.study not in BUNDLED_STUDIES)
        return [project.ingested(self.base), *[ties] * bool(guarded)]

    def dataset(self) -> Dataset:
        import pandas as pd

        from comite.experiment.dataset import Dataset

        if len(self.inputs) > 1:
            return read_dataset(*self.inputs).anonymous()
        return Dataset.of(read_parquet(self.inputs[0]), pd.DataFrame()).anonymous()

    def splits(self) -> list[Split]:
        from comite.experiment.splits import splits_of

        return list(splits_of(read_parquet(project.folds(self.study, self.base))))

    @cached_property
    def lineage(self) -> dict[str, Any]:
        """Only what shapes the model, so that nothing else makes it stale."""
        ingest, installed = read_records(Path(), "ingest").get(self.base), versions.written(Path())
        if ingest is None:
            raise ComiteError(f"ingest has no record of {self.base}. `dvc pull` or `comite run` brings it.")
        return as_json(
            {
                "base": self.base,
                "study": self.study,
                "method": self.method.name,
                "seed": self.seed,
                **settings_of(self.params, self.base, self.method),
                "decision": self.goal.aim,
                "ingest": {key: ingest[key] for key in ("inputs", "outputs")},
                "inputs": hashes(self.inputs),
                "held_out": self.card["held_out"],
                "time": read_protocol(Path(), self.study, self.base).time if self.is_evaluated else None,
                "versions": {name: installed.get(name) for name in versions.LIBRARIES["fit"]},
            }
        )

    def task(self, function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        """A picklable call of `function(method, *arguments)`, for any worker."""
        return partial(_with_method, self.method, read_sources(Path(), [self.method]), function, *arguments)

    def fitting(self, data: Dataset) -> tuple[Any, ...]:
        """The arguments of `fit_model`, after the method."""
        from comite.experiment.importance import out_of_fold

        held_out = out_of_fold(self.result, self.method.name) if self.is_evaluated else None
        words = self.params.ingest[self.base].model_dump(
            include={"target", "missing", "literal", "date_order"}
        )
        return data, self.goal, self.seed, held_out, words, self.lineage

    def fit(self) -> Model:
        from comite.models.model import fit_model

        return self.task(fit_model, *self.fitting(self.dataset()))()


def settings_of(params: Params, base: str, method: Method) -> dict[str, Any]:
    """The part of a model's lineage that params.yaml decides."""
    spec = params.ingest[base].model_dump(exclude_defaults=True, exclude={"metric"})
    return as_json({"settings": method.fingerprint, "reading": spec})


def _with_method(
    method: Method, sources: plugins.Sources, function: Callable[..., Any], *arguments: Any
) -> Any:
    from comite.experiment.evaluation import check_libraries, naming_failures

    plugins.install(sources)
    with naming_failures([method], "as the base's model"):
        check_libraries(method)
        return function(method, *arguments)
