"""What a stage hands to the runner: one job for each base, or for each base of each study."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comite.study import project
from comite.study.params import Params, RecipeSpec

# A DataFrame or Arrow table becomes Parquet, and a dict becomes JSON. None: the job wrote the file itself.
Outputs = dict[Path, Any]
Task = Callable[[], Any]


@dataclass(frozen=True, kw_only=True)
class Job:
    """Work that is reused while its inputs, parameters, code and libraries stay the same.

    Paths are relative to the project, which is the current folder. Listing jobs must be light:
    `split` and `finish` do the heavy imports and the reading, and run only if the job is stale.
    """

    base: str
    study: str | None = None
    inputs: list[Path]  # every file that it reads
    params: dict[str, Any]  # every setting that shapes its outputs, as JSON or sections of Params
    split: Callable[[], Iterable[Task]] | None = None  # picklable calls for workers, carrying their data
    finish: Callable[[list[Any]], Outputs]  # from the tasks' results, in order

    @property
    def name(self) -> str:
        return job_name(self.study, self.base)


def job_name(study: str | None, base: str) -> str:
    return f"{study}/{base}" if study else base


def study_bases(params: Params) -> Iterator[tuple[str, str]]:
    """Each enabled study with each of its bases, but for a recipe whose exports are absent."""
    for study in params.studies():
        for base in params.folds[study].bases:
            if not isinstance(params.ingest[base], RecipeSpec) or project.normalised(base).exists():
                yield study, base
