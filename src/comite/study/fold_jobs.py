"""Jobs that call one function on every fold of a base, and stack what it returns."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from comite.study import project
from comite.study.artifacts import read_arrow, read_parquet
from comite.study.jobs import Job, Outputs, Task
from comite.study.methods import Settings
from comite.study.params import Params
from comite.study.seeds import derive_seed


def fold_job(
    params: Params,
    study: str,
    base: str,
    work: tuple[str, str],
    settings: Settings,
    output: Callable[[str], Path],
    stored: dict[str, Path] | None = None,
) -> Job:
    """`work` names a module and its function, which takes a `Fold` and `settings`, and gives named tables.

    Each name's tables are stacked into `output(name)`. A fold gets its own rows of each `stored` file.
    """
    seed, stored = params.folds[study].seed, stored or {}
    return Job(
        study=study,
        base=base,
        inputs=[project.normalised(base), project.folds(study, base), *stored.values()],
        params={"seed": seed, **settings},
        split=partial(_tasks, study, base, seed, work, settings, stored),
        finish=partial(_stack, output),
    )


def _tasks(
    study: str, base: str, seed: int, work: tuple[str, str], settings: Settings, stored: dict[str, Path]
) -> Iterator[Task]:
    import numpy as np

    from comite.study.fold import Base, Fold

    function = getattr(import_module(work[0]), work[1])
    whole = Base.of(read_parquet(project.normalised(base)))
    assignment = read_parquet(project.folds(study, base))
    tables = {name: read_arrow(path) for name, path in stored.items()}
    keys = {name: (table["repeat"].to_numpy(), table["fold"].to_numpy()) for name, table in tables.items()}
    for repeat in range(assignment.shape[1]):
        folds = assignment[str(repeat)].to_numpy()
        for number in np.unique(folds).tolist():
            own = {
                name: tables[name].take(np.flatnonzero((r == repeat) & (f == number)))
                for name, (r, f) in keys.items()
            }
            own_seed = derive_seed(seed, base, repeat, number, "models")
            yield partial(function, Fold(whole, folds == number, repeat, number, own_seed, own), settings)


def _stack(output: Callable[[str], Path], results: Sequence[dict[str, Any]]) -> Outputs:
    import pyarrow as pa

    stacks = {name: pa.concat_tables(result[name] for result in results) for name in results[0]}
    return {output(name): table.combine_chunks() for name, table in stacks.items()}
