"""Pools against scikit-learn's and one fold against DESlib's, on many tables, the worst first.

`make bench TABLES=FOLDER` takes its Parquet and ARFF tables, as they are and one-hot. The label is `class`,
or the last column, and a column `fold` is left out. Without a folder it takes the 24 bases and letter.
"""

import os
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks import bases
from benchmarks.clock import DESLIB, duration, heading, measure_each, ratio, remembered, row
from comite import read_table

# The kernels were profiled on these. Every other table is reported apart.
TUNED = {
    *("Amazon_employee_access", "bank-marketing", "churn", "cmc", "cnae-9", "eucalyptus", "jm1", "MIC"),
    *("HR_Analytics_Job_Change_of_Data_Scientists", "mfeat-factors", "PhishingWebsites", "phoneme", "yeast"),
    *("polish_companies_bankruptcy", *bases.WIDE),
}


class Target(NamedTuple):
    title: str
    function: str
    kind: str
    least: float  # on every table


TARGETS = [
    Target("36 bagged trees against scikit-learn's", "train", "Bagging", 6),
    Target("RandomForest against scikit-learn's", "train", "RandomForest", 4),
    Target("ExtraTrees against scikit-learn's", "train", "ExtraTrees", 4),
    Target("One fold of KNORAU against DESlib's", "fold", "KNORAU", 6),
]


def tables() -> dict[tuple[str, str], Path]:
    """Each table's saved forms, by its name and theirs."""
    if not os.environ.get("TABLES"):
        return {(name, "as it is"): bases.saved(name) for name in bases.WIDE}
    saved = {("letter", "as it is"): bases.saved("letter")}
    for file in sorted(Path(os.environ["TABLES"]).iterdir()):
        if file.suffix not in {".parquet", ".arff"}:
            continue
        table = read_table(file).drop(columns="fold", errors="ignore")
        y = table.pop("class" if "class" in table else table.columns[-1])
        table = table.assign(label_=y.astype("category")).sample(frac=1, random_state=0)
        saved[file.stem, "as it is"] = bases.save(file.stem, table)
        if any(dtype.kind not in "fiu" for dtype in table.dtypes[:-1]):
            saved[file.stem, "one-hot"] = bases.save(f"{file.stem}-one-hot", bases.one_hot(table))
    return saved


def report(target: Target, times: dict[tuple[str, str], tuple[float, float]]) -> None:
    ratios = {key: peer / ours for key, (ours, peer) in times.items()}
    for group, tuned in ("tables kept out of tuning", False), ("tables used in tuning", True):
        own = sorted((key for key in ratios if (key[0] in TUNED) == tuned), key=ratios.__getitem__)
        if not own:
            continue
        heading(f"{target.title}: {group}", "table", "form", "comite", "peer", "ratio")
        for key in own:
            row(key[0][:18], key[1], *map(duration, times[key]), ratio(ratios[key], 1))
        mean, under = (
            geometric_mean(ratios[key] for key in own),
            sum(ratios[key] < target.least for key in own),
        )
        print(f"\nGeometric mean {mean:.1f}x; {under} of {len(own)} under {target.least}x.")


def main() -> None:
    saved = tables()
    for target in TARGETS:
        paths = list(saved.values())
        ours = measure_each("benchmarks.ours", target.function, [(path, target.kind) for path in paths])
        if target.function == "fold":
            peers = remembered("benchmarks.peers.des", "fold", [(path,) for path in paths], DESLIB)
        else:
            peers = remembered("benchmarks.peers.scikit", "train", [(path, target.kind) for path in paths])
        report(target, dict(zip(saved, zip(ours, peers, strict=True), strict=True)))
