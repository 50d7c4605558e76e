"""Which attributes moved a row's probability, for any method: Shapley values, from sampled orders."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints, blocks
from comite.models.cuts import Cuts, kinds
from comite.tables.profile import Profile

DRAWS = 16  # so a row costs at most that many predictions for each attribute
TOP = 3
_LEAST = 0.0005  # less would be written as 0.000
_CELLS, _ROWS = 2**23, 2**17  # of the mixed rows in memory


def contributions(
    probabilities: Callable[[pd.DataFrame], Floats],
    rows: pd.DataFrame,
    classes: Ints,
    profile: Profile,
    cuts: Cuts | None = None,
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
    codes = np.column_stack([kinds(column, (cuts or {}).get(str(name))) for name, column in table.items()])
    orders, most_steps = np.argsort(turns), int((codes != codes[0]).any(axis=0).sum()) or 1
    for block in blocks(len(rows) * DRAWS, max(min(_CELLS // n_columns, _ROWS) // most_steps, 1)):
        row, draw = np.divmod(np.arange(block.start, block.stop), DRAWS)
        # Of each walk, only the steps that the model can notice.
        walk, step = np.nonzero(np.take_along_axis(codes[DRAWS + row] != codes[draw], orders[draw], axis=1))
        if not len(walk):
            continue
        row, draw = row[walk], draw[walk]
        mixed = {
            name: cells.take(np.where(turn[draw] <= step, DRAWS + row, draw))
            for (name, cells), turn in zip(columns.items(), turns.T, strict=True)
        }
        after = probabilities(pd.DataFrame(mixed, copy=False))[np.arange(len(row)), classes[row]]
        before = np.where(np.diff(walk, prepend=-1), start[draw, classes[row]], np.roll(after, 1))
        np.add.at(moved, (row, orders[draw, step]), (after - before) / DRAWS)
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
