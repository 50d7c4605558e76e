"""What a stage hands to the runner: one job for each base, or for each base of each study."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from comite.study import project
from comite.study.params import Params
from comite.study.params.sections import RecipeSpec

# A DataFrame, an Arrow table or an iterator of those becomes Parquet, and a dict becomes JSON.
# None: the job wrote the file itself.
Outputs = dict[Path, Any]
Task = Callable[[], Any]


class Tasks(NamedTuple):
    """Picklable calls for workers, which carry their data. `calls` is lazy, so few are in memory at once."""

    total: int
    calls: Iterable[Task]
    together: int = 1  # how many go to a worker at once; the data that they share is then sent once


class Part(NamedTuple):
    """One method's share of a job: only what shapes that method's rows of the outputs."""

    inputs: list[Path]
    params: dict[str, Any]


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
    split: Callable[[], Tasks] | None = None
    finish: Callable[[Sequence[Any]], Outputs]  # from the tasks' results, in order
    parts: dict[str, Part] = field(default_factory=dict)
    keeping: "Callable[[Collection[str]], Job] | None" = (
        None  # the job, taking these parts from its old outputs
    )

    @property
    def name(self) -> str:
        return job_name(self.study, self.base)


class Work(NamedTuple):
    """What a stage does. Its module under `stages` states this as `WORK`."""

    # Each lists jobs from the parameters, once those of the round before it have written their outputs.
    rounds: Sequence[Callable[..., Iterable[Job]]]
    prepare: Callable[[], object] = list  # comes before the stage looks at its inputs
    unsettled: Callable[[], list[Path]] = list  # the inputs that may change while it runs
    apart: bool = False  # jobs without tasks may finish side by side, as none reads what another writes


def work_of(stage: str) -> Work:
    """For `evaluate@epr`, that of `evaluate` on the family `epr`."""
    module, _, family = stage.partition("@")
    work = import_module(f"comite.study.stages.{module}").WORK
    return work._replace(rounds=[partial(own, family=family) for own in work.rounds]) if family else work


def job_name(study: str | None, base: str) -> str:
    return f"{study}/{base}" if study else base


def study_bases(params: Params) -> Iterator[tuple[str, str]]:
    """Each enabled study with each of its bases, but for a recipe whose exports are absent."""
    for study in params.studies():
        for base in params.folds[study].bases:
            if not isinstance(params.ingest[base], RecipeSpec) or project.normalised(base).exists():
                yield study, base
