"""A study's folds of one base, read from its artifacts. Heavy libraries load on first use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from comite.errors import ComiteError
from comite.experiment.protocol import Protocol
from comite.experiment.seeds import derive_seed
from comite.study import project
from comite.study.artifacts import read_arrow, read_json, read_parquet, read_row_groups
from comite.study.jobs import Task, Tasks
from comite.study.params import BUNDLED_STUDIES

if TYPE_CHECKING:
    from comite.experiment.dataset import Dataset
    from comite.experiment.fold import Fold

_FEWEST_TRIPS, _TRIP_BYTES = 12, 2**20


def table_for(study: str, base: str, is_users_method: bool = False) -> Path:
    """Only the papers' methods, in the papers' studies, get ranges that come from all the rows."""
    as_published = study in BUNDLED_STUDIES and not is_users_method
    return project.normalised(base) if as_published else project.ingested(base)


def read_protocol(root: Path, study: str, base: str) -> Protocol:
    try:
        return Protocol.from_json(read_json(root / project.protocol(study, base)))
    except FileNotFoundError:
        raise ComiteError(
            f"There is no {project.protocol(study, base)}. `comite run` or `dvc pull` brings it."
        ) from None


def fold_tasks(study: str, base: str, calls: Iterable[Task], rounds: int = 1) -> Tasks:
    """`rounds` calls a fold. Sending a small one takes a third as long as its work, so some share a trip."""
    n_folds = read_protocol(Path(), study, base).n_splits
    together = min(n_folds // _FEWEST_TRIPS, _TRIP_BYTES // project.ingested(base).stat().st_size)
    return Tasks(rounds * n_folds, calls, max(together, 1))


def read_dataset(table: Path, folds: Path) -> Dataset:
    from comite.experiment.dataset import Dataset

    return Dataset.of(read_parquet(table), read_parquet(folds))


def read_folds(
    study: str, base: str, table: Path, pools: dict[str, Path] | None = None, tuned: Path | None = None
) -> Iterator[Fold]:
    """Each fold with its own rows of the stored files. One fold's pools are read at a time."""
    from comite.experiment.fold import Fold
    from comite.experiment.splits import splits_of

    data = read_dataset(table, project.folds(study, base)).anonymous()
    assignment = read_parquet(project.folds(study, base))
    readers = {name: read_row_groups(path) for name, path in (pools or {}).items()}
    if tuned:
        ks = read_arrow(tuned)
        places = ks["repeat"].to_numpy(), ks["fold"].to_numpy()
    for split in splits_of(assignment):
        stored = {name: next(reader) for name, reader in readers.items()}
        if tuned:
            stored["tuned"] = ks.filter((places[0] == split.repeat) & (places[1] == split.fold))
        seed = derive_seed(assignment.attrs["seed"], base, split.repeat, split.fold, "models")
        yield Fold(data, split, seed, stored)
