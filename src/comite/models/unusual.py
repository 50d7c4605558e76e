"""Check new rows against a model's training rows, and against its base's expectations.

The world moves, so an unusual cell is marked and still answered. Only a column that is more likely in other
units or another language, or is empty, is refused.
"""

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.models.model import Model
from comite.tables.drift import kolmogorov_smirnov
from comite.tables.expectations import meets
from comite.tables.profile import Counts, Spread
from comite.tables.suite import Attribute, Suite

EVIDENCE = 5  # rows that it takes to refuse a column
_MORE_EVIDENCE = 20  # where some of its values are usual
_ANY_UNIT, _FAR_UNIT = 1.5, 8.0  # factors, such as from miles to kilometres, and from grams to kilograms


def unusual_cells(rows: pd.DataFrame, model: Model, suite: Suite | None) -> pd.DataFrame:
    unusual = {}
    for name, column in rows.items():
        if column.dtype == float and np.isinf(column).any():
            raise ComiteError(f"Column {name!r} is infinite in row {np.isinf(column).idxmax() + 1}.")
        attribute = suite.attributes.get(str(name)) if suite else None
        usual = _seen(column, model) if attribute is None else _seen(column, model) & meets(column, attribute)
        unusual[name] = ~usual
    return pd.DataFrame(unusual, index=rows.index, dtype=bool)


def refuse_other_units(rows: pd.DataFrame, model: Model, suite: Suite | None) -> None:
    base = model.lineage["base"]
    for name, column in rows.items():
        attribute = suite.attributes.get(str(name)) if suite else None
        if len(rows) < EVIDENCE or attribute is None or not (fault := _fault(column, model, attribute)):
            continue
        raise ComiteError(
            f"{fault} column {name!r} is as {base} expects ({_expected(attribute)}): it "
            + (f"has {column.dropna().tolist()[0]!r}" if column.count() else "is empty")
            + f". If it is right, and in the base's units, allow for it in expectations/{base}.yaml."
        )


def _seen(column: pd.Series, model: Model) -> pd.Series:
    """Any date and any text is usual."""
    known = model.profile.columns[str(column.name)]
    if isinstance(known, Counts):
        return column.isin(model.columns.categories[str(column.name)]) | (
            column.isna() & (known.shares[-1] > 0)
        )
    seen = column.between(*known.span) if known.kind == "numeric" else column.notna()
    return seen | (column.isna() & (known.missing > 0))


def _fault(column: pd.Series, model: Model, attribute: Attribute) -> str | None:
    known, cells = model.profile.columns[str(column.name)], column.dropna()
    if cells.empty:
        is_wrong = attribute.missing < 1 and not _seen(column, model).all()
    elif isinstance(known, Counts):
        listed = [*model.columns.categories[str(column.name)], *(attribute.values or ())]
        # In a wide column, a few rows may well have only rare values.
        rare = max(1 - known.shares.sum(), known.unseen) / max(1 - known.shares[-1], 1e-9)
        is_unlikely = rare ** (len(cells) / model.profile.group_size) < 1e-5
        is_wrong = attribute.values is not None and is_unlikely and not cells.isin(listed).any()
    elif known.kind != "numeric":
        return None
    elif not meets(cells, attribute).any():
        is_wrong = True
    elif attribute.median is None or attribute.median[0] <= cells.median() <= attribute.median[1]:
        return None
    elif cells.between(*known.span).any():
        is_rescaled = len(cells) >= _MORE_EVIDENCE and _is_rescaled(cells, known, _FAR_UNIT, model)
        return "Hardly a value of" if is_rescaled else None
    else:
        is_wrong = _factor(cells, known) >= _FAR_UNIT or _is_rescaled(cells, known, _ANY_UNIT, model)
    return "No value of" if is_wrong else None


def _ratio(cells: pd.Series, known: Spread) -> float:
    """Of the typical sizes, zeros aside. 1 if there is none to compare."""
    new, old = (np.abs(own[own != 0]) for own in (cells.to_numpy(), known.quantiles))
    return float(np.median(new) / np.median(old)) if len(new) and len(old) else 1.0


def _factor(cells: pd.Series, known: Spread) -> float:
    return max(_ratio(cells, known), 1 / _ratio(cells, known))


def _is_rescaled(cells: pd.Series, known: Spread, least: float, model: Model) -> bool:
    """Other units keep a column's shape: divided by one factor, it is like the base's."""
    if _factor(cells, known) < least:
        return False
    restored, n_base = np.sort(cells.to_numpy()) / _ratio(cells, known), min(model.profile.n_rows, 200)
    return kolmogorov_smirnov(known, restored, n_base, min(len(restored), 200)) > 0.01


def _expected(attribute: Attribute) -> str:
    if attribute.type == "numeric":
        return "a median of " * bool(attribute.median) + "{:.15g} to {:.15g}".format(
            *attribute.median or attribute.range
        )
    return f"such as {', '.join(map(repr, attribute.values[:3]))}" if attribute.values else "some values"
