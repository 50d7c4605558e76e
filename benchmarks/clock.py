"""Time pieces of work in a process of their own: `python -m benchmarks.clock MODULE FUNCTION JSON`.

The function prepares the work and returns it as a callable. Only the standard library is imported here,
so that DESlib's environment can run it too.
"""

import hashlib
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[1]
DESLIB = ROOT / ".venv-deslib/bin/python"
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
Work = Callable[[], object]
Steps = Iterator[tuple[str, Work]]  # each with its name


def duration(seconds: float) -> str:
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1e3:.3g} ms"
        if seconds >= 1e-3
        else f"{seconds * 1e6:.3g} µs"
    )


def measure_each(
    module: str, function: str, cases: Sequence[Sequence[Any]], python: str | Path = sys.executable
) -> list[float]:
    """The seconds of CPU that each case takes on one thread."""
    command = [python, "-m", "benchmarks.clock", module, function, json.dumps(cases, default=str)]
    return list(json.loads(subprocess.check_output(command, cwd=ROOT, env=os.environ | ONE_THREAD)))


def remembered(
    module: str, function: str, cases: Sequence[Sequence[Any]], python: str | Path = sys.executable
) -> list[float]:
    """As `measure_each`, for the peers, which are slow. A folder in `PEER_TIMES` keeps their times."""
    if not os.environ.get("PEER_TIMES"):
        return measure_each(module, function, cases, python)
    files = []
    for path, *more in cases:
        key = Path(f"{path}.npz").read_bytes() + repr((module, function, more)).encode()
        files.append(Path(os.environ["PEER_TIMES"], hashlib.sha256(key).hexdigest()))
    new = {file: case for file, case in zip(files, cases, strict=True) if not file.exists()}
    for file, seconds in zip(new, measure_each(module, function, list(new.values()), python), strict=True):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(str(seconds))
    return [float(file.read_text()) for file in files]


def median_seconds(work: Work, least: float = 1.0) -> float:
    """After one call to warm up: at least three calls, and as many more as fit in `least` seconds."""
    work()
    times: list[float] = []
    while len(times) < 3 or sum(times) < least:
        times.append(_seconds(work, time.perf_counter))
    return statistics.median(times)


def cpu_seconds(work: Work) -> float:
    """Work that takes over half a second is timed once, so its caller loads any kernels first."""
    first = _seconds(work, time.process_time)
    return first if first > 0.5 else statistics.median(_seconds(work, time.process_time) for _ in range(3))


def _seconds(work: Work, clock: Callable[[], float]) -> float:
    start = clock()
    work()
    return clock() - start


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
    print(json.dumps([cpu_seconds(prepare(*case)) for case in json.loads(sys.argv[3])]))
