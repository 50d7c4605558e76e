"""The figures of docs/auto.md: the time of a fit, and the study `beyond` if it has been run."""

import time
from typing import Any

import numpy as np
import pandas as pd
from comite.study.families.peers import PEERS, Peer
from scipy.stats import gmean, wilcoxon
from threadpoolctl import threadpool_limits

from benchmarks import bases
from benchmarks.clock import ROOT, duration, heading, row
from comite import AutoCommittee
from comite.experiment.statistics import corrected_test, pooled, ranks, wins_ties_losses
from comite.report.scores import score
from comite.study import project

STUDY = bases.PARAMS.folds["beyond"]
NAMES = [name for name in STUDY.bases if name != bases.SEVENTH or bases.HAS_SEVENTH]
SIX = [name for name in bases.PARAMS.folds["dissertation"].bases if name != bases.SEVENTH]
# The only bases of the study that shaped the design. Diabetes is pima again, and breast-w is cancer.
DEVELOPMENT = ["blood", "ionosphere", "pima", "autos", "car", "credit-a", "ecoli", "glass", "heart-c"]
DEVELOPMENT += ["labor", "soybean", "vehicle", "wine"]
SETS = {
    "the six": SIX,
    "the 24": list(bases.PARAMS.folds["pruning"].bases),
    "development": DEVELOPMENT,
    "confirmation": [name for name in NAMES if name not in {*DEVELOPMENT, "diabetes", "breast-w"}],
}


def cpu_seconds(model: Any, base: pd.DataFrame) -> float:
    n = len(base) * 9 // 10
    start = time.process_time()
    model.fit(base.iloc[:n, :-1], base.iloc[:n, -1])
    return time.process_time() - start


def fit_times() -> None:
    heading("CPU time of a fit on nine tenths of a base, on one thread", "base", "auto", "forest", "share")
    models, shares = (AutoCommittee(random_state=0), Peer("random-forest-500", 0)), {}
    with threadpool_limits(1):
        for name in [*NAMES, "letter"]:
            base = bases.frame(name)
            calls = 3 if len(base) < 5000 else 1  # the median hides the first call's compiling
            ours, forest = (np.median([cpu_seconds(model, base) for _ in range(calls)]) for model in models)
            shares[name] = ours / forest
            row(name, duration(ours), duration(forest), f"{shares[name]:.2f}")
    row("geometric mean", "", "", f"{gmean(list(shares.values())):.2f}")


def predictions(base: str) -> dict[str, pd.DataFrame]:
    files = (ROOT / "data/predictions").glob(f"*/beyond/{base}.parquet")
    return {method: rows for file in files for method, rows in pd.read_parquet(file).groupby("method")}


def calibration_error(rows: pd.DataFrame, n_bins: int = 10) -> float:
    """In points: how far the confidence of answers lies from their accuracy, over bins of confidence."""
    confidence = rows.filter(regex=r"^p\d+$").to_numpy().max(axis=1)
    gaps = confidence - (rows["predicted"] == rows["truth"]).to_numpy()
    bins = np.minimum(confidence * n_bins, n_bins - 1).astype(int)
    return 100 * np.abs(np.bincount(bins, gaps)).sum() / len(rows)


def study() -> None:
    answers = {base: predictions(base) for base in NAMES}
    scores = {base: {method: score(rows) for method, rows in answers[base].items()} for base in NAMES}
    table = pd.DataFrame({b: {m: each.accuracy for m, each in scores[b].items()} for b in NAMES}).T

    def test(base: Any, other: Any) -> Any:
        folds = scores[base]["auto"].by_fold, scores[base][other].by_fold
        return corrected_test(*folds, STUDY.folds, answers[base]["auto"]["row"].nunique())

    for title, names in SETS.items():
        part = table.loc[names]
        rivals = part.drop(columns="auto-no-selection")
        places = dict(zip(rivals, ranks(rivals.to_numpy()).mean(axis=0).round(2), strict=True))
        columns = "accuracy", "rank", "auto's W/T/L", "p, corrected", "p, Wilcoxon", "Brier", "calibration"
        heading(f"{title}: {len(names)} bases", "method", *columns)
        for method in part.mean().sort_values(ascending=False).index:
            gaps = (part["auto"] - part[method]).round(9)
            row(
                method,
                f"{part[method].mean():.2f}",
                places.get(method, ""),
                "/".join(map(str, wins_ties_losses(gaps))),
                f"{pooled([test(base, method) for base in names]).p:.2g}",
                f"{wilcoxon(gaps).pvalue:.2g}" if gaps.any() else "",
                f"{np.mean([scores[base][method].others['Brier'] for base in names]):.3f}",
                f"{np.mean([calibration_error(answers[base][method]) for base in names]):.1f}",
            )
    heading("Each base", "base", "auto", "best peer", "p", "best of the rest", "p", "members chosen")
    rest = [method for method in table if method not in PEERS and not method.startswith("auto")]
    for base, own in table.iterrows():
        best = [own[list(methods)].idxmax() for methods in (PEERS, rest)]
        cells = [cell for m in best for cell in (f"{own[m]:.1f} {m}", f"{test(base, m).p:.2g}")]
        row(base, f"{own['auto']:.1f}", *cells, f"{scores[base]['auto'].others['members']:.1f}")


def main() -> None:
    if (ROOT / project.predictions("auto", "beyond", SIX[0])).exists():
        study()
    fit_times()
