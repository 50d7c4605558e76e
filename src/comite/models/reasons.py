"""Which attributes moved a row's probability, for any method: Shapley values, from sampled orders."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints, blocks
from comite.tables.profile import Profile

DRAWS = 16  # so a row costs that many predictions for each attribute
TOP = 3
_LEAST = 0.0005  # less would be written as 0.000
_CELLS, _ROWS = 2**23, 2**17  # of the mixed rows in memory


def contributions(
    probabilities: Callable[[pd.DataFrame], Floats], rows: pd.DataFrame, classes: Ints, profile: Profile
) -> Floats:
    """Rows by attributes. A row's add up to its probability of its class in `classes`, less a usual row's.

    A usual row is turned into this one, an attribute at a time, and each is credited with the change that it
    makes. Every row meets the same usual rows and orders, so its reasons do not depend on its batch.
    """
    n_columns, rng = rows.shape[1], np.random.default_rng(0)
    usual = profile.usual_rows(DRAWS, rng)
    turns = np.array([rng.permutation(n_columns) for _ in range(DRAWS // 2)])
    turns = np.concatenate([turns, n_columns - 1 - turns])  # each order and its reverse, which cancels noise
    table = _stacked(usual, rows)
    columns = {name: column.array for name, column in table.items()}
    start, moved = probabilities(table.iloc[:DRAWS]), np.zeros(rows.shape)
    for block in blocks(len(rows) * DRAWS, max(min(_CELLS // n_columns, _ROWS) // n_columns, 1)):
        row, draw = np.divmod(np.arange(block.start, block.stop), DRAWS)
        own, other = DRAWS + row[:, None], draw[:, None]
        mixed = {  # walks by steps
            name: cells.take(np.where(turn[other] <= np.arange(n_columns), own, other).ravel())
            for (name, cells), turn in zip(columns.items(), turns.T, strict=True)
        }
        answers = probabilities(pd.DataFrame(mixed, copy=False))
        walks = answers.reshape(len(row), n_columns, -1)[np.arange(len(row)), :, classes[row]]
        steps = np.diff(walks, prepend=start[draw, classes[row], None])
        np.add.at(moved, row, np.take_along_axis(steps, turns[draw], axis=1) / DRAWS)
    return moved


def top_reasons(rows: pd.DataFrame, moved: Floats, count: int = TOP) -> dict[str, list[str]]:
    """Columns of cells such as `age = 71 (+0.214)`, the largest move first. Empty where nothing moved."""
    order = np.argsort(-np.abs(moved).round(9), axis=1, kind="stable")[:, :count]
    cells, names = rows.to_numpy(object), list(rows)
    reasons = {f"reason {place + 1}": [""] * len(rows) for place in range(count)}
    for (row, place), column in np.ndenumerate(order):
        if abs(move := moved[row, column]) >= _LEAST:
            reasons[f"reason {place + 1}"][row] = (
                f"{names[column]} = {shown(cells[row, column])} ({move:+.3f})"
            )
    return reasons


def shown(cell: object) -> str:
    if pd.isna(cell):
        return "missing"
    if isinstance(cell, float):
        return f"{cell:.6g}" if abs(cell) < 1e5 else f"{round(cell, 1):.15g}"
    text = " ".join(str(cell).split()).removesuffix(" 00:00:00")
    return text if len(text) <= 40 else f"{text[:39]}…"


def _stacked(usual: pd.DataFrame, rows: pd.DataFrame) -> pd.DataFrame:
    def column(own: pd.Series) -> pd.Series:
        if isinstance(own.dtype, pd.CategoricalDtype):
            own = own.cat.add_categories(sorted(set(usual[own.name].dropna()) - set(own.cat.categories)))
        return pd.concat([usual[own.name].astype(own.dtype), own], ignore_index=True)

    return pd.DataFrame({name: column(own) for name, own in rows.items()})
