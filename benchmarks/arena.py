"""AutoCommittee on real tables, against published errors and peers run here.

`ARENA` names the folder. Each Parquet file in it has `fold`, the attributes and `class`, and fold 0 is the
test set. An optional `published.csv` has the columns `table`, `system` and `error`.
"""

import os
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import gmean
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import log_loss, roc_auc_score
from threadpoolctl import threadpool_limits

from benchmarks.clock import duration, heading, row
from comite import AutoCommittee

CATBOOST_SECONDS = 100  # after which it is stopped: many classes and nominal columns would take it very long
System = Callable[[pd.DataFrame], tuple[Any, pd.DataFrame]]  # a model, and the table as that takes it


def auto(X: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    return AutoCommittee(random_state=0), X


def forest(X: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    return RandomForestClassifier(300, random_state=0), _as_codes(X)


def lightgbm(X: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    from lightgbm import LGBMClassifier

    return LGBMClassifier(n_jobs=1, random_state=0, verbose=-1), X.set_axis(range(X.shape[1]), axis=1)


def catboost(X: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
    from catboost import CatBoostClassifier

    quiet = {"verbose": 0, "allow_writing_files": False}
    nominal = list(X.select_dtypes("category"))
    model = CatBoostClassifier(thread_count=1, random_seed=0, cat_features=nominal, **quiet)
    end = time.process_time() + CATBOOST_SECONDS
    timer = SimpleNamespace(after_iteration=lambda _: time.process_time() < end)
    model.fit = partial(model.fit, callbacks=[timer])
    return model, _as_codes(X)


def _as_codes(X: pd.DataFrame) -> pd.DataFrame:
    return X.apply(lambda column: column.cat.codes if column.dtype == "category" else column)


def calibration_error(probabilities: np.ndarray, y: np.ndarray, n_bins: int = 10) -> float:
    """In points: how far the confidence of answers lies from their accuracy, over bins of confidence."""
    confidence = probabilities.max(axis=1)
    gaps = confidence - (probabilities.argmax(axis=1) == y)
    return (
        100
        * np.abs(np.bincount(np.minimum(confidence * n_bins, n_bins - 1).astype(int), gaps)).sum()
        / len(y)
    )


def _seconds(function: Callable[[Any], Any], argument: Any) -> float:
    start = time.process_time()
    function(argument)
    return time.process_time() - start


def measure(system: System, file: Path) -> dict[str, float]:
    """The error is 1 - ROC AUC for two classes, and else the log loss. Times are of the CPU."""
    table = pd.read_parquet(file)
    test, y = table.pop("fold").to_numpy() == 0, pd.factorize(table.pop("class"), sort=True)[0]
    model, X = system(table.astype(dict.fromkeys(table.select_dtypes(exclude="number"), "category")))
    queries = X[test]
    with threadpool_limits(1):
        start = time.process_time()
        model.fit(X[~test], y[~test])
        fitted = time.process_time()
        answers = model.predict_proba(queries)
        answered = time.process_time()
        alone = median(_seconds(model.predict_proba, queries[i : i + 1]) for i in range(11))
    binary = answers.shape[1] == 2
    return {
        "error": 1 - roc_auc_score(y[test], answers[:, 1])
        if binary
        else log_loss(y[test], answers, labels=model.classes_),
        "calibration": calibration_error(answers, y[test]),
        "fit": fitted - start,
        "batch": (answered - fitted) / len(queries),
        "one row": alone,
    }


def win_rate(errors: pd.Series, published: pd.DataFrame) -> float:
    """The share of (table, published system) pairs in which `errors`, by table, are lower. A tie is half."""
    return float((np.sign(published["error"] - published["table"].map(errors)).mean() + 1) / 2)


def summarise(results: dict[str, pd.DataFrame], published: pd.DataFrame) -> None:
    """`results` has, for each system, the measures by table."""
    published = published[published["table"].isin(results["auto"].index)]
    rates = np.array(
        [win_rate(own.set_index("table")["error"], published) for _, own in published.groupby("system")]
    )
    columns = "win rate", "place", "below the forest", "calibration", "fit", "a row in a batch", "one row"
    heading(f"{published['table'].nunique()} ranked tables; times are geometric means", "system", *columns)
    for name, own in results.items():
        rate = win_rate(own["error"], published)
        ranking = (
            [f"{rate:.3f}", f"{1 + np.sum(rates > rate)} of {len(rates) + 1}"] if len(rates) else ["", ""]
        )
        gain = f"{1 - (own['error'] / results['forest']['error']).mean():.1%}"
        times = (duration(gmean(own[measure])) for measure in ("fit", "batch", "one row"))
        row(name, *ranking, gain, f"{own['calibration'].mean():.1f}", *times)
    if "catboost" in results:
        shares = results["auto"]["fit"] / results["catboost"]["fit"]
        print(f"\nFit time against CatBoost's: {gmean(shares):.2f}, and at worst {shares.max():.2f}")
        stopped = shares.index[results["catboost"]["fit"] > CATBOOST_SECONDS - 1]
        print(f"CatBoost was stopped after {CATBOOST_SECONDS} s on: {', '.join(stopped) or 'no table'}")


def main() -> None:
    folder = Path(os.environ.get("ARENA") or Path(os.environ.get("COMITE_SHARED_DATA", "."), "arena"))
    if not (files := sorted(folder.glob("*.parquet"))):
        sys.exit(f"{folder} has no Parquet file. Name a folder of tables with ARENA=FOLDER.")
    systems = {"auto": auto, "forest": forest}
    for peer in (catboost, lightgbm):
        if find_spec(peer.__name__):
            systems[peer.__name__] = peer
        else:
            print(f"{peer.__name__} is left out, since it is not installed.")
    listed = folder / "published.csv"
    published = pd.read_csv(listed) if listed.exists() else pd.DataFrame(columns=["table", "system", "error"])
    measure(auto, min(files, key=lambda file: file.stat().st_size))  # compiles the kernels
    heading("Error, and CPU time of the fit on one thread", "table", *systems, "auto's place")
    found: dict[str, dict[str, Any]] = {name: {} for name in systems}
    for file in files:
        for name, system in systems.items():
            found[name][file.stem] = measure(system, file)
        cells = (
            f"{own[file.stem]['error']:.4f}, {duration(own[file.stem]['fit'])}" for own in found.values()
        )
        others = published["error"][published["table"] == file.stem]
        place = f"{1 + (others < found['auto'][file.stem]['error']).sum()} of {len(others) + 1}"
        row(file.stem[:18], *cells, place if len(others) else "")
    summarise({name: pd.DataFrame(own).T for name, own in found.items()}, published)
