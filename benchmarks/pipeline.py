"""Whole runs in scratch study folders: against a plain script, on one core and two, and idle."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from ruamel.yaml import YAML

from benchmarks import bases
from benchmarks.clock import DESLIB, ROOT, duration, heading, median_seconds, ratio, row
from comite.core.rows import Schema
from comite.core.scaling import Indicators

BIN = Path(sys.executable).parent
ONE_CORE = ("taskset", "--cpu-list", "0") if shutil.which("taskset") else ()
COLUMNS = {"proposed": ["proposed"], "knora": ["knora-u-w"], "baselines": ["bagging", "random-forest"]}


def seconds(folder: Path, *command: str | Path, **environment: str) -> float:
    start = time.perf_counter()
    subprocess.run(command, cwd=folder, env=os.environ | environment, check=True, capture_output=True)
    return time.perf_counter() - start


def study_folder(folder: Path, only_columns: bool = False) -> Path:
    seconds(ROOT, BIN / "comite", "init", folder)
    if bases.HAS_SEVENTH:
        shutil.copytree(ROOT / "data/raw/brazil", folder / "data/raw/brazil")
    if only_columns:
        params = YAML(typ="safe").load(folder / "params.yaml")
        for stage in ("folds", "pools", "tune"):
            params[stage] = {"dissertation": params[stage]["dissertation"]}
        params["ingest"] = {base: params["ingest"][base] for base in params["folds"]["dissertation"]["bases"]}
        params["evaluate"] = {family: {} for family in params["evaluate"]}
        params["evaluate"] |= {family: {"dissertation": {"methods": own}} for family, own in COLUMNS.items()}
        YAML().dump(params, folder / "params.yaml")
    return folder


def plain_script(scratch: Path) -> float:
    files = []
    for name in bases.DISSERTATION:
        base = bases.frame(name)
        rows = Schema.learn(base.iloc[:, :-1])[1]
        files.append(scratch / f"{name}.npz")
        np.savez(files[-1], X=Indicators.learn(rows)(rows), y=base.iloc[:, -1].cat.codes)
    return seconds(ROOT, DESLIB, "-m", "benchmarks.peers.plain_study", *files)


def main() -> None:
    heading("Whole runs, on all cores unless it says otherwise", "run", "time", "against", "time", "ratio")
    with tempfile.TemporaryDirectory() as name:
        scratch, run, repro = Path(name), (BIN / "comite", "run"), (BIN / "dvc", "repro")
        cached = {"NUMBA_CACHE_DIR": str(scratch / "kernels")}
        first = seconds(study_folder(scratch / "first"), *run, **cached)
        two = seconds(whole := study_folder(scratch / "whole"), *run, **cached, COMITE_WORKERS="2")
        one = seconds(study_folder(scratch / "one"), *ONE_CORE, *run, **cached, COMITE_WORKERS="1")
        row("default, two cores", duration(two), "one core", duration(one), ratio(one, two))
        row("the same, compiling", duration(first), "", "", "")
        alone = seconds(study_folder(scratch / "alone"), *repro, **cached, COMITE_WORKERS="2")
        row("the same, dvc repro", duration(alone), "", "", "")

        ours, plain = (
            seconds(study_folder(scratch / "columns", True), *repro, **cached),
            plain_script(scratch),
        )
        row("four columns", duration(ours), "a plain script", duration(plain), ratio(plain, ours))

        idle, status = (
            median_seconds(partial(seconds, whole, BIN / "dvc", verb)) for verb in ("repro", "status")
        )
        row("idle dvc repro", duration(idle), "dvc status", duration(status), ratio(idle, status))
        for command in (["--help"], ["run"], ["audit"], ["lineage", "pima", "proposed"]):
            row(
                f"comite {command[0]}",
                duration(median_seconds(partial(seconds, whole, BIN / "comite", *command))),
                "",
                "",
                "",
            )
