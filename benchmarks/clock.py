"""Time one piece of work in a process of its own: `python -m benchmarks.clock MODULE FUNCTION JSON`.

The function prepares the work and returns it as a callable. Only the standard library is imported here,
so that DESlib's environment can run it too.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).parents[1]
DESLIB = ROOT / ".venv-deslib/bin/python"
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
Work = Callable[[], object]


class Timing(NamedTuple):
    seconds: float  # the median
    megabytes: float  # the peak of the whole process

    def __str__(self) -> str:
        return f"{duration(self.seconds)}, {self.megabytes:.0f} MB"


def duration(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1e3:.3g} ms"
        if seconds >= 1e-3
        else f"{seconds * 1e6:.3g} µs"
    )


def measure(module: str, function: str, *arguments: Any, python: str | Path = sys.executable) -> Timing:
    command = [python, "-m", "benchmarks.clock", module, function, json.dumps(arguments, default=str)]
    return Timing(*json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | ONE_THREAD)))


def median_seconds(work: Work, least: float = 1.0) -> float:
    """After one call to warm up: at least three calls, and as many more as fit in `least` seconds."""
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < least:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def megabytes(field: str = "VmHWM") -> float:
    """This process's peak memory, or with "VmRSS" its present memory. Linux only."""
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) / 1024


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell!s:18}" for cell in cells) + " |", flush=True)


def ratio(peer: float, ours: float) -> str:
    return f"{peer / ours:.1f}x"


if __name__ == "__main__":
    prepare = getattr(import_module(sys.argv[1]), sys.argv[2])
    print(json.dumps([median_seconds(prepare(*json.loads(sys.argv[3]))), megabytes()]))
