"""Give each row its test fold, for each repeat of stratified cross-validation."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from comite.bases.spec import LABEL
from comite.errors import ComiteError
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, study_bases
from comite.study.params import Params
from comite.study.seeds import derive_seed

if TYPE_CHECKING:
    from numpy.typing import NDArray


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        plan = params.folds[study]
        settings = {"repeats": plan.repeats_of(base), "folds": plan.folds, "seed": plan.seed}
        finish = partial(_write, study, base, **settings)
        yield Job(study=study, base=base, inputs=[project.normalised(base)], params=settings, finish=finish)


def _write(study: str, base: str, _results: list, *, repeats: int, folds: int, seed: int) -> Outputs:
    import pandas as pd

    labels = read_parquet(project.normalised(base), [LABEL])[LABEL].cat.codes.to_numpy()
    if len(labels) < folds:
        raise ComiteError(f"{base} has {len(labels)} rows, too few for folds.{study}.folds = {folds}.")
    columns = {
        str(repeat): stratified_folds(labels, folds, derive_seed(seed, base, repeat, 0, "folds"))
        for repeat in range(repeats)
    }
    return {project.folds(study, base): pd.DataFrame(columns)}


def stratified_folds(labels: NDArray, folds: int, seed: int) -> NDArray:
    """Shuffle each class, and deal the rows out in turn, class after class.

    Any two folds then differ by at most one row in size and in each class, however small the class.
    """
    import numpy as np

    shuffled = np.random.default_rng(seed).permutation(len(labels))
    assigned = np.empty(len(labels), np.int16)
    assigned[shuffled[np.argsort(labels[shuffled], kind="stable")]] = np.arange(len(labels)) % folds
    return assigned
