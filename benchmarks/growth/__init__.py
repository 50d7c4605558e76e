"""Each feature at its usual size and at ten times that, the worst growth first.

COMITE_GROWING names the scenarios to run, if not all.
"""

import os
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir, suppress

import psutil

from benchmarks.clock import ONE_THREAD, Steps, duration, heading, ratio, row
from benchmarks.growth import commands, library

Scenario = Callable[[int], Steps]
"""In an empty folder, it prepares each feature's work at a size. That work is done before it goes on."""

SCENARIOS: dict[Scenario, tuple[int, str]] = {
    library.files: (5_000, "rows"),
    library.long_table: (10_000, "rows"),
    library.wide_table: (200, "columns"),
    library.models: (500, "rows"),
    library.comparisons: (20, "bases"),
    commands.rows: (2_000, "rows"),
    commands.columns: (50, "columns"),
    commands.classes: (5, "classes"),
    commands.tables: (2, "tables"),
    commands.batches: (10, "batches"),
    commands.methods: (5, "methods"),
    commands.exports: (1, "MB a file"),
}


def cpu_times(scenario: Scenario, size: int) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        for feature, work in scenario(size):
            start = _clock()
            work()
            seconds[feature] = _clock() - start
    return seconds


def _clock() -> float:
    """Of this process and all that it started, whether they have ended or, as a server, still run."""
    seconds = time.process_time() + sum(os.times()[2:4])
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(child.cpu_times()[:4])
    return seconds


def main() -> None:
    os.environ.update(ONE_THREAD, COMITE_WORKERS="1")
    wanted, found = os.environ.get("COMITE_GROWING", "").split(), []
    for scenario, (size, unit) in SCENARIOS.items():
        if not wanted or scenario.__name__ in wanted:
            if scenario.__module__ == library.__name__:  # to load the libraries and the kernels
                cpu_times(scenario, size // 5)
            usual, large = cpu_times(scenario, size), cpu_times(scenario, 10 * size)
            found += [(feature, f"{size:,} {unit}", usual[feature], large[feature]) for feature in usual]
    heading("CPU time on one worker", "feature", "usual size", "time", "at ten times that", "growth")
    for feature, size_told, small, big in sorted(found, key=lambda own: own[2] / own[3]):
        row(feature, size_told, duration(small), duration(big), ratio(big, small))
