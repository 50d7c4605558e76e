"""Check new rows against a base's expectations.

New rows may well go beyond the base, so an unusual cell is marked and still answered. A column with no
usual cell at all is more likely in other units, or another column altogether, and is refused.
"""

import numpy as np
import pandas as pd

from comite.bases.suite import Attribute, Suite
from comite.errors import ComiteError

EVIDENCE = 5  # rows that it takes to refuse a column


def unusual_cells(rows: pd.DataFrame, suite: Suite, base: str) -> pd.DataFrame:
    """Whether each cell is out of range, an unlisted category, or a gap in a column that had none."""
    unusual = {}
    for name, column in rows.items():
        if column.dtype == float and np.isinf(column).any():
            raise ComiteError(f"Column {name!r} is infinite in row {np.isinf(column).argmax() + 1}.")
        if (attribute := suite.attributes.get(str(name))) is None:
            continue
        unusual[name] = ~_usual(column, attribute)
        if len(rows) >= EVIDENCE and (unusual[name] | column.isna()).all() and unusual[name].any():
            found = f"has {column.dropna().tolist()[0]!r}" if column.count() else "is empty"
            raise ComiteError(
                f"No value of column {name!r} is as {base} expects ({_expected(attribute)}): it {found}. "
                f"If the column is right, allow for it in expectations/{base}.yaml."
            )
    return pd.DataFrame(unusual, index=rows.index, dtype=bool)


def _usual(column: pd.Series, attribute: Attribute) -> pd.Series:
    if column.dtype == float:
        usual = column.between(*attribute.range)
    else:
        usual = column.notna() if attribute.values is None else column.isin(attribute.values)
    return usual | (column.isna() & (attribute.missing > 0))


def _expected(attribute: Attribute) -> str:
    if attribute.type == "numeric":
        return "{:.15g} to {:.15g}".format(*attribute.range)
    return f"such as {', '.join(map(repr, attribute.values[:3]))}" if attribute.values else "any category"
