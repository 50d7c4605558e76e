"""Fit every method again, to show that nobody forged its predictions along with the records and the lock.

Another processor rounds differently, which moves a probability a little. So this compares values, not bytes.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from comite.experiment.catalogue import Method
from comite.experiment.evaluation import by_fitting, evaluate
from comite.experiment.scores import Predictions
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.folds import read_folds, read_protocol, table_for
from comite.study.jobs import study_bases
from comite.study.methods import methods_of
from comite.study.parallel import run_tasks
from comite.study.params import Params
from comite.study.sources import read_sources

MEAN_SHIFT, LARGEST_SHIFT = 0.005, 0.1  # of a probability
RELABELLED = 0.005  # of the rows; such a shift tips those that were near a tie


def refit_faults(params: Params) -> Iterator[str]:
    """Through `fit` alone, so that a forged pool shows too. Oracles and ablations have no estimator."""
    for study, base in study_bases(params):
        methods = [method for method in methods_of(Path(), params, study).values() if method.estimator]
        for method in methods:
            stored = read_parquet(project.predictions(method.family, study, base))
            stored = stored[stored["method"] == method.name]
            if fault := difference(Predictions.of(stored), Predictions.of(_refit(study, base, method))):
                yield f"evaluate@{method.family}: {study}/{base}/{method.name}, fitted again, {fault}"
        print(f"Fitted the methods of {study}/{base} again.", flush=True)


def _refit(study: str, base: str, method: Method) -> pd.DataFrame:
    goal = read_protocol(Path(), study, base).goal
    work = partial(evaluate, by_fitting, [method], {}, goal, read_sources(Path(), [method]))
    folds = read_folds(study, base, table_for(study, base, method.is_users))
    return pd.concat(
        tables["predictions"].to_pandas() for tables in run_tasks(work, ((fold,) for fold in folds))
    )


def difference(stored: Predictions, fresh: Predictions) -> str | None:
    shifts = np.abs(stored.probabilities - fresh.probabilities).max(axis=1)
    if shifts.mean() > MEAN_SHIFT or shifts.max() > LARGEST_SHIFT:
        return f"moves probabilities by {shifts.mean():.3f} on average, and by up to {shifts.max():.3f}"
    relabelled = stored.predicted != fresh.predicted
    if (relabelled & (shifts == 0)).any() or relabelled.sum() > 1 + RELABELLED * len(shifts):
        return f"gives another label to {relabelled.sum():,} rows"
    return None
