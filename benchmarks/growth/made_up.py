"""Made-up tables of any shape."""

import numpy as np
import pandas as pd


def plain(n_rows: int, n_columns: int = 20, n_classes: int = 2, seed: int = 0) -> pd.DataFrame:
    """Numbers, a few with gaps, and words in every fifth column. The first three columns tell the class."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(rng.normal(size=(n_rows, n_columns)).round(3)).add_prefix("x")
    risk = table.iloc[:, :3].sum(axis=1) + rng.normal(size=n_rows)
    words = {name: rng.choice(["red", "green", "blue"], n_rows) for name in table.columns[4::5]}
    gaps = {name: table[name].mask(rng.random(n_rows) < 0.05) for name in table.columns[3::10]}
    outcome = "class " + pd.qcut(risk, n_classes, labels=False).astype(str)
    return pd.DataFrame({**table, **words, **gaps, "outcome": outcome})


def visits(n_rows: int) -> pd.DataFrame:
    """With an id, a group, a date and free text, which a review must each recognise."""
    rng, table = np.random.default_rng(1), plain(n_rows)
    words = rng.choice([f"word{n}" for n in range(500)], (n_rows, 8))
    return table.assign(
        visit_id=np.arange(n_rows) + 1000,
        patient_id=rng.integers(n_rows // 4, size=n_rows) + 1000,
        seen=np.datetime64("2020-01-01") + rng.integers(1000, size=n_rows),
        remarks=[" ".join(own) for own in words],
    )
