"""CPU time to read and validate tables. The figures are in docs/tables.md."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite import read_table
from comite.study.params import load_params
from comite.tables.expectations import validate
from comite.tables.load import load_base
from comite.tables.review import review
from comite.tables.spec import TableSpec
from comite.tables.suite import draft_suite

ROOT = Path(__file__).parents[1]
ROWS = 1_000_000


def timed(job: str, function: Callable[..., Any], *arguments: Any) -> Any:
    start = time.process_time()
    result = function(*arguments)
    print(f"| {job} | {time.process_time() - start:.1f} |", flush=True)
    return result


def large_table() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    numbers = {f"x{n}": rng.normal(size=ROWS).round(4) for n in range(25)}
    return pd.DataFrame(numbers | {f"w{n}": rng.choice(["red", "green", "blue"], ROWS) for n in range(6)})


def measure(folder: Path) -> None:
    specs = {name: spec for name, spec in load_params(ROOT).ingest.items() if isinstance(spec, TableSpec)}
    bases = timed(
        f"read {len(specs)} bundled bases", lambda: {n: load_base(s, ROOT) for n, s in specs.items()}
    )
    timed(
        "validate them", lambda: [validate(b, ROOT / f"expectations/{n}.yaml", n) for n, b in bases.items()]
    )

    table = large_table()
    table.to_parquet(folder / "large.parquet")
    table.to_csv(folder / "large.csv", index=False)
    timed("read 1,000,000 x 31 from Parquet", read_table, folder / "large.parquet")
    timed("read it from CSV", read_table, folder / "large.csv")
    found = timed("read and check it for `comite add`", review, TableSpec(file=str(folder / "large.csv")), 10)
    (folder / "large.yaml").write_text(draft_suite(found.base))
    timed("validate it", validate, found.base, folder / "large.yaml", "large")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch))
