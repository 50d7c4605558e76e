"""Whether the answer keeps its promises, through the real stages, with four quick methods.

Tables with random labels must not beat the floor. On the tables in ARENA, Parquet files with the columns
`fold` and `class`, the interval must hold the score on rows that the study never saw.
"""

import io
import os
import tempfile
from collections.abc import Iterator
from contextlib import chdir, redirect_stdout
from pathlib import Path

import numpy as np
import pandas as pd
from ruamel.yaml import YAML

from benchmarks.clock import heading, row
from comite.experiment.answer import Answer, answer
from comite.experiment.decisions import decision_rule
from comite.experiment.fitting import fit
from comite.experiment.metrics import Answered
from comite.experiment.results import BaseResult, StudyResult
from comite.operations.create import create_study
from comite.study import project
from comite.study.folds import read_dataset
from comite.study.graph import read_stages
from comite.study.params import load_params
from comite.study.results import read_studies
from comite.study.runner import run_stage
from comite.tables.matching import read_like
from comite.tables.reading import Reading

SEEDS, ROWS = 40, 1000
METHODS = ["majority", "logistic", "random-forest", "c45"]


def random_labels(trap: str, seed: int) -> pd.DataFrame:
    """Nothing predicts the label of a new row, but a naive comparison would say that something does."""
    rng, size = np.random.default_rng(seed), 1 if trap == "late" else 4
    units = np.arange(400) // size
    X, y = rng.normal(size=(400, 5))[units], (rng.random(400) < rng.uniform(0.15, 0.5))[units]
    table = pd.DataFrame(
        (X + rng.normal(0, 0.1 * (trap == "groups"), X.shape)).round(3), columns=list("abcde")
    )
    if trap == "groups":
        table["patient_id"] = units + 5000
    if trap == "late":
        table["discharge"] = np.where(y & (rng.random(400) < 0.9), rng.integers(1, 30, 400), np.nan)
    return table.assign(**{"class": np.where(y, "yes", "no")}).sample(frac=1, random_state=seed)


def samples(folder: Path) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """For each fold of each table: rows of the other folds, and half as many of its own."""
    for number, path in enumerate(sorted(folder.glob("*.parquet"))):
        table = pd.read_parquet(path).sample(frac=1, random_state=0)
        for fold, fresh in table.groupby("fold"):
            known = (
                table[table["fold"] != fold].sample(frac=1, random_state=fold).head(ROWS).drop(columns="fold")
            )
            fresh = fresh[fresh["class"].isin(known["class"])].tail(len(known) // 2)
            yield f"t{number}-{fold}", known, fresh.drop(columns="fold")


def run_study(tables: dict[str, pd.DataFrame]) -> StudyResult:
    """In the current folder, which is empty."""
    create_study(Path.cwd(), papers=False)
    for name, table in tables.items():
        table.astype({"class": str}).to_parquet(f"data/raw/{name}.parquet", index=False)
        classes = {str(label): [1, "null"] for label in table["class"].unique()}
        suite = {"rows": len(table), "classes": classes, "exact_columns": False}
        YAML().dump(suite, Path(f"expectations/{name}.yaml"))
    params = YAML(typ="safe").load(project.PARAMS)
    params["ingest"] = {name: {"file": f"data/raw/{name}.parquet", "target": "class"} for name in tables}
    params["folds"]["own"]["bases"], params["pools"] = list(tables), {}
    params["evaluate"] = dict.fromkeys(params["evaluate"]) | {"baselines": {"own": {"methods": METHODS}}}
    YAML().dump(params, project.PARAMS)
    with redirect_stdout(io.StringIO()):
        for name, stage in read_stages(Path()).items():
            if name not in ("fit", "score", "report"):
                run_stage(stage)
    return read_studies(Path(), load_params(Path()))[0]


def fresh_score(study: StudyResult, base: BaseResult, found: Answer, fresh: pd.DataFrame) -> float:
    data, goal = (
        read_dataset(project.ingested(base.name), project.folds("own", base.name)),
        base.protocol.goal,
    )
    fresh.drop(columns="class").to_parquet("fresh.parquet", index=False)
    _, rows = read_like(Path("fresh.parquet"), data.attributes.head(0), Reading())
    method, held_out = study.methods[found.method], base.predictions[found.method].probabilities
    rule = decision_rule(goal, data.labels, method.calibrated, lambda: (held_out, base.tested.truth))
    probabilities = fit(method, data, 0).probabilities(rows)
    truth = pd.Index(data.classes).get_indexer(fresh["class"].astype(str))
    costs = np.array(goal.class_costs)
    return base.metric.function(Answered(truth, rule(probabilities), probabilities, goal.position, costs))


def main() -> None:
    folder = Path(os.environ["ARENA"]).resolve() if os.environ.get("ARENA") else None
    heading("The answer's promises, at a level of 5%", "tables", "number", "outcome")
    for trap in ("groups", "copies", "late"):
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            study = run_study({f"t{seed}": random_labels(trap, seed) for seed in range(SEEDS)})
            alarms = sum(answer(base, study.ranked, study.alpha).beats_floor for base in study.bases)
            row(f"random labels, {trap}", SEEDS, f"{alarms} beat the floor")
    if folder:
        with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
            drawn = {name: pair for name, *pair in samples(folder)}
            study, below, above = run_study({name: pair[0] for name, pair in drawn.items()}), 0, 0
            for base in study.bases:
                found, fresh = answer(base, study.ranked, study.alpha), drawn[base.name][1]
                score, (low, high) = fresh_score(study, base, found, fresh), found.interval(len(fresh))
                below, above = below + (score < low), above + (score > high)
            row("real", len(drawn), f"{below} below the interval, and {above} above")
