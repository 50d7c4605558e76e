"""A small made-up table, and ways to write it down."""

from pathlib import Path

import numpy as np
import pandas as pd


def people(rows: int = 40) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "city": rng.choice(["São Paulo", "Maceió", "Rio, RJ"], rows),
            "age": rng.integers(18, 50, rows).astype(float),
            "income": rng.uniform(500, 90_000, rows).round(2),
            "score": rng.normal(size=rows).round(3),
            "outcome": rng.choice(["yes", "no", "maybe"], rows),
        }
    )
    table.loc[[3, 9], "score"] = np.nan
    table.loc[5, "city"] = np.nan
    return table


def write(folder: Path, content: str | bytes, name: str = "table.csv") -> Path:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
