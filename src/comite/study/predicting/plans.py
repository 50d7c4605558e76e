"""All that it takes to fit one model. The `fit` stage and `comite predict` both start from this."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from comite.errors import ComiteError, hint
from comite.experiment import plugins
from comite.experiment.catalogue import Method
from comite.experiment.goals import Goal, default_goal
from comite.experiment.seeds import derive_seed
from comite.study import project, versions
from comite.study.artifacts import read_parquet
from comite.study.folds import read_dataset
from comite.study.hashes import bytes_hash
from comite.study.params import BUNDLED_STUDIES, Params
from comite.study.predicting.choice import predictors
from comite.study.records import as_json, hashes, read_records
from comite.study.sources import read_sources
from comite.tables.spec import GOAL_KEYS

if TYPE_CHECKING:
    from comite.experiment.dataset import Dataset
    from comite.experiment.results import BaseResult
    from comite.experiment.splits import Split
    from comite.models.model import Model


@dataclass(frozen=True)
class Plan:
    """Paths are relative to the project, which is the current folder."""

    params: Params
    study: str
    base: str
    method: Method
    result: BaseResult | None  # None if the study has not evaluated the method
    rivals: list[str]  # the methods that it was picked among, itself included

    @classmethod
    def of(cls, params: Params, study: str, base: str, pinned: str | None) -> Plan:
        from comite.experiment.answer import answer
        from comite.study.results import read_base

        methods = predictors(Path(), params, study)
        if pinned is not None and pinned not in methods:
            raise ComiteError(f"{base} has no method {pinned!r} that can predict; {hint(pinned, methods)}")
        rivals = {pinned: methods[pinned]} if pinned else methods
        if not (
            params.folds[study].enabled and all(_is_evaluated(own, study, base) for own in rivals.values())
        ):
            if pinned is None:
                raise ComiteError(f"The study {study} has no winner on {base} yet. Run `comite run`.")
            return cls(params, study, base, methods[pinned], None, [pinned])
        result = read_base(Path(), params, study, base, rivals)
        name = pinned or answer(result, list(rivals), params.report.alpha).method
        return cls(params, study, base, methods[name], result, list(rivals))

    @property
    def seed(self) -> int:
        return derive_seed(self.params.folds[self.study].seed, self.base, 0, 0, "predict")

    @property
    def inputs(self) -> list[Path]:
        """New rows are never normalised, so neither is the base. Without folds, its roles tie its rows."""
        ties = project.folds(self.study, self.base) if self.result else project.roles(self.base)
        guarded = self.result or (ties.exists() and self.study not in BUNDLED_STUDIES)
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
    def goal(self) -> Goal:
        if self.result:
            return self.result.protocol.goal
        data, wish = self.dataset(), self.params.ingest[self.base].model_dump(include=GOAL_KEYS)
        counts = {label: int((data.labels == code).sum()) for code, label in enumerate(data.classes)}
        usual = self.params.folds[self.study].metric or (
            "accuracy" if self.study in BUNDLED_STUDIES else None
        )
        return default_goal(counts, wish.pop("metric", None) or usual, **wish)

    @cached_property
    def lineage(self) -> dict[str, Any]:
        """Only what shapes the model, so that nothing else makes it stale."""
        ingest, installed = read_records(Path(), "ingest")[self.base], versions.written(Path())
        held_out = self.result.predictions[self.method.name].probabilities if self.result else None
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
                "held_out": None if held_out is None else bytes_hash(held_out.tobytes()),
                "time": self.result and self.result.protocol.time,
                "versions": {name: installed.get(name) for name in versions.LIBRARIES["fit"]},
            }
        )

    def card(self) -> dict[str, Any]:
        """What to expect of the model. It lives beside it, since a rival that loses changes this too."""
        from comite.experiment.answer import answer

        expected = self.result and asdict(answer(self.result, self.rivals, self.params.report.alpha))
        return {
            "study": self.study,
            "method": self.method.name,
            "pinned": len(self.rivals) < len(predictors(Path(), self.params, self.study)),
            "goal": asdict(self.goal),
            "labels": self.result
            and {
                "accuracy": round(self.result.accuracy(self.method.name) / 100, 6),
                "rows": len(self.result.tested.row) // self.result.protocol.repeats,
            },
            "answer": expected and {key: own if own == own else None for key, own in expected.items()},
        }

    def task(self, function: Callable[..., Any], *arguments: Any) -> Callable[[], Any]:
        """A picklable call of `function(method, *arguments)`, for any worker."""
        return partial(_with_method, self.method, read_sources(Path(), [self.method]), function, *arguments)

    def fitting(self, data: Dataset) -> tuple[Any, ...]:
        """The arguments of `fit_model`, after the method."""
        from comite.experiment.importance import out_of_fold

        held_out = self.result and out_of_fold(self.result, self.method.name)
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


def _is_evaluated(method: Method, study: str, base: str) -> bool:
    path = project.predictions(method.family, study, base)
    return path.exists() and method.name in read_parquet(path, ["method"])["method"].unique()


def _with_method(
    method: Method, sources: plugins.Sources, function: Callable[..., Any], *arguments: Any
) -> Any:
    from comite.experiment.evaluation import check_libraries, naming_failures

    plugins.install(sources)
    with naming_failures([method], "as the base's model"):
        check_libraries(method)
        return function(method, *arguments)
