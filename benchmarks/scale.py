"""Time and memory as a table of 30 features grows, on two threads. Each size runs in its own process."""

import subprocess
import sys
import time

import numpy as np

import comite
from benchmarks.clock import ROOT, duration, heading, megabytes, row

QUERIES = 100_000


def table(n: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Ten features matter, some through products, and about a tenth of the labels are noise."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(n, 30))
    signal = X[:, :6] @ np.linspace(1, 0.3, 6) + X[:, 6] * X[:, 7] + np.sin(2 * X[:, 8]) * X[:, 9]
    return X, (signal + generator.normal(0, 0.6, n) > 0).astype(np.int8)


def one(kind: str, n: int) -> None:
    model = getattr(comite, kind)(random_state=0, n_jobs=2)
    model.fit(*table(300, 0)).predict(table(10, 1)[0])  # loads the kernels
    before = megabytes("VmRSS")
    (X, y), (queries, truth) = table(n, 0), table(QUERIES, 1)
    start = time.perf_counter()
    model.fit(X, y)
    fitted = time.perf_counter()
    accuracy = model.score(queries, truth)
    times = duration(fitted - start), duration(time.perf_counter() - fitted)
    row(
        kind,
        f"{n:,}",
        *times,
        f"{X.nbytes / 2**20:.0f} MB",
        f"{megabytes() - before:.0f} MB",
        f"{accuracy:.1%}",
    )


def main() -> None:
    heading(
        "Scale",
        "estimator",
        "rows",
        "fit",
        f"{QUERIES:,} queries",
        "table",
        "peak, less libraries",
        "accuracy",
    )
    for kind in ("CompetenceCut", "Bagging", "RandomForest"):
        for n in (10_000, 100_000, 1_000_000):
            subprocess.run([sys.executable, "-m", "benchmarks.scale", kind, str(n)], cwd=ROOT, check=True)


if __name__ == "__main__":
    one(sys.argv[1], int(sys.argv[2]))
