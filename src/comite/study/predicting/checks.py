"""Check new rows against a base's expectations.

New rows may well go beyond the base, so an unusual cell is marked and still answered. A column with no
usual cell at all is more likely in other units, or another column altogether, and is refused.
"""

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables.suite import Attribute, Suite

EVIDENCE = 5  # rows that it takes to refuse a column


def unusual_cells(rows: pd.DataFrame, known: pd.DataFrame, suite: Suite, base: str) -> pd.DataFrame:
    """Whether each cell goes beyond the `known` rows of the base, or beyond its expectations."""
    unusual = {}
    for name, column in rows.items():
        if column.dtype == float and np.isinf(column).any():
            raise ComiteError(f"Column {name!r} is infinite in row {np.isinf(column).argmax() + 1}.")
        if (attribute := suite.attributes.get(str(name))) is None:
            continue
        unusual[name] = ~(_usual(column, attribute) & _seen(column, known[name]))
        strange = (unusual[name] | column.isna()).all() and unusual[name].any()
        if len(rows) >= EVIDENCE and strange and not _allowed_for(column, attribute):
            found = f"has {column.dropna().tolist()[0]!r}" if column.count() else "is empty"
            raise ComiteError(
                f"No value of column {name!r} is as {base} expects ({_expected(attribute)}): it {found}. "
                f"If the column is right, allow for it in expectations/{base}.yaml."
            )
    return pd.DataFrame(unusual, index=rows.index, dtype=bool)


def _seen(column: pd.Series, known: pd.Series) -> pd.Series:
    seen = column.between(known.min(), known.max()) if column.dtype == float else column.isin(known.dropna())
    return seen | (column.isna() & known.hasnans)


def _allowed_for(column: pd.Series, attribute: Attribute) -> bool:
    """Whether the expectations admit a column that is wholly unlike the base's."""
    if not column.count():
        return attribute.missing >= 1
    if attribute.median and not attribute.median[0] <= column.median() <= attribute.median[1]:
        return False
    return bool(_usual(column.dropna(), attribute).any())


def _usual(column: pd.Series, attribute: Attribute) -> pd.Series:
    if column.dtype == float:
        usual = column.between(*attribute.range)
    else:
        usual = column.notna() if attribute.values is None else column.isin(attribute.values)
    return usual | (column.isna() & (attribute.missing > 0))


def _expected(attribute: Attribute) -> str:
    if attribute.type == "numeric":
        return "a median of " * bool(attribute.median) + "{:.15g} to {:.15g}".format(
            *attribute.median or attribute.range
        )
    return f"such as {', '.join(map(repr, attribute.values[:3]))}" if attribute.values else "any category"
