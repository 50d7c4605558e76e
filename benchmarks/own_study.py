"""A user's `comite add` and `comite run`, with default settings, on made-up tables of growing size.

COMITE_BEFORE names the src/ folder of another version, to run beside this one. COMITE_ROWS picks the sizes.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification

from benchmarks.clock import ONE_THREAD, duration, heading, row

SHAPES = {1_000: 2, 20_000: 2, 100_000: 2, 3_000: 100}  # rows: classes


def table(n_rows: int, n_classes: int) -> pd.DataFrame:
    """Sixteen numbers, two of them with gaps, and four nominal columns."""
    X, y = make_classification(n_rows, 20, n_informative=12, n_classes=n_classes, flip_y=0.05, random_state=0)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    for name, n_values in zip(frame.columns[:4], (2, 3, 6, 12), strict=True):
        frame[name] = pd.qcut(frame[name], n_values, labels=[f"kind {n}" for n in range(n_values)])
    frame.iloc[:, 4:6] = frame.iloc[:, 4:6].mask(np.random.default_rng(0).random((n_rows, 2)) < 0.05)
    return frame.assign(outcome=[f"class {label}" for label in y])


def cost(file: Path, source: str | None) -> tuple[str, str]:
    """CPU time, and the peak memory of the largest process. On one worker, so that all of it is counted."""
    environment = (
        os.environ | ONE_THREAD | {"COMITE_WORKERS": "1"} | ({"PYTHONPATH": source} if source else {})
    )
    seconds, kilobytes = 0.0, 0
    with tempfile.TemporaryDirectory() as folder:
        for command in (["init", ".", "--no-papers"], ["add", str(file), "--target", "outcome"], ["run"]):
            arguments = [sys.executable, "-m", "comite.cli", *command]
            process = subprocess.Popen(arguments, cwd=folder, env=environment, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                raise ChildProcessError(f"comite {command[0]} failed.")
            if command[0] != "init":
                seconds, kilobytes = (
                    seconds + usage.ru_utime + usage.ru_stime,
                    max(kilobytes, usage.ru_maxrss),
                )
    return duration(seconds), f"{kilobytes / 1024:.0f} MB"


def main() -> None:
    before = os.environ.get("COMITE_BEFORE")
    heading("`add` and `run`", "table", "CPU", "memory", *["CPU before", "memory before"] * bool(before))
    with tempfile.TemporaryDirectory() as scratch:
        for n_rows in [*map(int, os.environ.get("COMITE_ROWS", "").split())] or SHAPES:
            file, n_classes = Path(scratch, "table.csv"), SHAPES.get(n_rows, 2)
            table(n_rows, n_classes).to_csv(file, index=False)
            row(
                f"{n_rows:,} rows, {n_classes} classes",
                *cost(file, None),
                *(cost(file, before) if before else ()),
            )
