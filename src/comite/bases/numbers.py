"""Text to numbers, under a decimal mark."""

import numpy as np
import pandas as pd
import pyarrow as pa

from comite.bases.spec import Mark

MARKS: tuple[Mark, Mark] = (".", ",")
_SPACES = " \u00a0\u202f\u2009"
_CURRENCY = rf"[{_SPACES}]*(?:R\$|US\$|[$€£¥₹])[{_SPACES}]*"


def to_numbers(cells: pd.Series, decimal: Mark = ".") -> pd.Series:
    """Each cell as a float, or NaN where it is no number. A workbook's own numbers pass as they are.

    Takes thousands marks in their proper places, currency signs, (5) for -5, and 5% for 0.05.
    """
    if not isinstance(cells.dtype, pd.StringDtype):
        typed = cells.map(lambda cell: isinstance(cell, int | float)).astype(bool)
        return to_numbers(cells.mask(typed).astype("str"), decimal).mask(typed, cells[typed].astype(float))
    text = cells.str.strip()
    plain = text.str.fullmatch(_pattern(decimal, whole=r"\d+"))
    numbers = _cast(text.where(plain), decimal)
    dressed = text[~plain & text.notna()]
    if len(dressed):
        numbers[~plain & text.notna()] = _undress(dressed, decimal).to_numpy()
    return numbers


def _undress(text: pd.Series, decimal: Mark) -> pd.Series:
    """The slow way, for the cells that are more than digits and a mark."""
    group = f"[{',' if decimal == '.' else '.'}'’{_SPACES}]"
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}})"
    percent = text.str.endswith("%")
    text = text.str.replace(rf"{_CURRENCY}|[{_SPACES}]*%$", "", regex=True)
    text = text.str.replace(r"^\((.*)\)$", r"-\1", regex=True).str.replace("^[−–]", "-", regex=True)
    text = text.where(text.str.fullmatch(_pattern(decimal, whole))).str.replace(group, "", regex=True)
    # Moving the exponent, unlike dividing, gives the very float that 0.05 would.
    text = text.mask(percent, text.mask(text.str.contains("[a-zA-Z]")) + "e-2")
    return _cast(text, decimal)


def _pattern(decimal: Mark, whole: str) -> str:
    return rf"[+-]?(?:(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?|(?i:inf|infinity))"


def _cast(text: pd.Series, decimal: Mark) -> pd.Series:
    if decimal == ",":
        text = text.str.replace(",", ".", regex=False)
    return pd.Series(np.array(pa.array(text).cast(pa.float64())), index=text.index, name=text.name)
