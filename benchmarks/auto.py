"""AutoCommittee on the classic bases, on the folds of the study `beyond`, and on large tables."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification
from sklearn.metrics import brier_score_loss

from benchmarks import bases
from benchmarks.arena import calibration_error
from benchmarks.clock import ROOT, duration, heading, megabytes, row
from comite import AutoCommittee
from comite.core.splits import stratified_folds
from comite.experiment.seeds import derive_seed
from comite.tables.load import load_base
from comite.tables.spec import TableSpec

STUDY = bases.PARAMS.folds["beyond"]
N_FOLDS = 10
SETS = {"the six": bases.SIX, "the 24": list(bases.PARAMS.folds["pruning"].bases)}
LARGE = [(100_000, 30, 2), (1_000_000, 30, 2), (5_000, 3_000, 2), (20_000, 30, 100)]  # rows, columns, classes


def cross_validate(name: str) -> dict[str, float]:
    spec = bases.PARAMS.ingest[name]
    assert isinstance(spec, TableSpec)
    base = load_base(spec, ROOT).reset_index(drop=True)
    X, y = base.iloc[:, :-1], base.iloc[:, -1].cat.codes.to_numpy()
    repeats = STUDY.repeats_by_base.get(name, 1)
    answers, fitting = np.zeros((2, repeats, len(y), y.max() + 1)), []
    for repeat in range(repeats):
        folds = stratified_folds(y, N_FOLDS, derive_seed(STUDY.seed, name, repeat, 0, "folds"))
        for fold in range(N_FOLDS):
            test, start = np.flatnonzero(folds == fold), time.process_time()
            model = AutoCommittee(random_state=derive_seed(STUDY.seed, name, repeat, fold, "auto"))
            model.fit(X.drop(index=test), np.delete(y, test))
            fitting.append(time.process_time() - start)
            for selection, own in zip((model.selection, not model.selection), answers, strict=True):
                model.set_params(selection=selection)
                own[repeat, test[:, None], model.classes_] = model.predict_proba(X.iloc[test])
    truth, (default, other) = np.tile(y, repeats), answers.reshape(2, repeats * len(y), -1)
    return {
        "accuracy": 100 * np.mean(default.argmax(axis=1) == truth),
        "selection switched": 100 * np.mean(other.argmax(axis=1) == truth),
        "Brier": brier_score_loss(truth, default, labels=range(y.max() + 1), scale_by_half=False),
        "calibration": calibration_error(default, truth),
        "fit, s": float(np.median(fitting)),
    }


def classic() -> None:
    found: dict[str, dict[str, float]] = {}
    for name in dict.fromkeys(name for names in SETS.values() for name in names):
        found[name] = cross_validate(name)
        if len(found) == 1:
            heading("Ten-fold cross-validation", "base", *found[name])
        row(name, *(f"{value:.3f}" for value in found[name].values()))
    for title, names in SETS.items():
        row(title, *(f"{value:.3f}" for value in pd.DataFrame(found)[names].mean(axis=1)))


def fit_large(n_rows: int, n_columns: int, n_classes: int) -> list[str]:
    X, y = make_classification(
        n_rows + 5000, n_columns, n_informative=12, n_classes=n_classes, flip_y=0.05, random_state=0
    )
    start = time.process_time()
    model = AutoCommittee(random_state=0).fit(X[:n_rows], y[:n_rows])
    fitted = time.process_time()
    accuracy = model.score(X[n_rows:], y[n_rows:])
    times = fitted - start, (time.process_time() - fitted) / 5000
    return [*map(duration, times), f"{megabytes():.0f} MB", f"{accuracy:.1%}"]


def large() -> None:
    heading("CPU time on one thread", "rows, columns, classes", "fit", "a query", "peak memory", "accuracy")
    for shape in LARGE:
        with ProcessPoolExecutor(1, get_context("fork")) as process:  # each has its own peak
            row(shape, *process.submit(fit_large, *shape).result())


def main() -> None:
    classic()
    large()
