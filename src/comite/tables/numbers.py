"""Text to numbers, under a decimal mark."""

import contextlib
import math
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from comite.tables.reading import Mark

MARKS: tuple[Mark, Mark] = (".", ",")
_SPACES = " \u00a0\u202f\u2009"
CURRENCY = r"R\$|US\$|[$€£¥₹]"
_CURRENCY = rf"(?:[{_SPACES}]*(?:{CURRENCY})[{_SPACES}]*)?"
STORED = r"-?[0-9]+E-0[0-9]{3}"  # see `without_mark`


def _pattern(decimal: Mark) -> str:
    group = f"[{',' if decimal == '.' else '.'}'’{_SPACES}]"
    indian = f"[1-9][0-9]?(?:{group}[0-9][0-9])+{group}[0-9]{{3}}"
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|{indian})"
    digits = rf"(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)"
    amount = rf"{digits}(?:[eE][+-]?[0-9]+|[{_SPACES}]*%|{_CURRENCY})"
    signed = rf"[-+−–]?{_CURRENCY}{amount}|{_CURRENCY}-{amount}|{_CURRENCY}\({_CURRENCY}{amount}\)"
    return rf"(?:{signed}|[-+]?(?i:inf|infinity))"


def is_number(text: pd.Series, decimal: Mark) -> pd.Series:
    """Takes thousands marks in their proper places, currency signs, (5) for -5, and 5% for 0.05."""
    # pandas would parse the long pattern anew for every column, which takes longer than matching it.
    found = pc.match_substring_regex(pa.array(text, pa.large_string()), f"^{_pattern(decimal)}$")
    return pd.Series(np.array(found.fill_null(False), bool), text.index)


def plain_numbers(cells: pd.Series, decimal: Mark) -> pd.Series | None:
    """Text as floats, if every cell is bare digits. Most columns are, and need no pattern."""
    if decimal == "." or not cells.str.contains(".", regex=False).any():
        with contextlib.suppress(pa.ArrowInvalid):
            _cast(cells.head(100), decimal)
            return _cast(cells, decimal)
    return None


def to_numbers(cells: pd.Series, decimal: Mark = ".") -> pd.Series:
    """Each cell as a float, or NaN where it is no number. A workbook's own numbers pass as they are."""
    if not isinstance(cells.dtype, pd.StringDtype):
        typed = cells.map(lambda cell: isinstance(cell, int | float)).astype(bool)
        return to_numbers(cells.mask(typed).astype("str"), decimal).mask(typed, cells[typed].astype(float))
    if (numbers := plain_numbers(cells, decimal)) is not None:
        return numbers
    text = cells.str.strip()
    text = text.where(is_number(text, decimal)).str.replace("[(−–]", "-", regex=True)
    # Moving the exponent, unlike dividing, gives the very float that 0.05 would.
    text = text.str.replace("%", "e-2", regex=False).str.replace(r"R\$|US\$", "", regex=True)
    return _cast(text.str.replace(rf"[^-+0-9a-zA-Z{decimal}]", "", regex=True), decimal)


def _cast(text: pd.Series, decimal: Mark) -> pd.Series:
    if decimal == ",":
        text = text.str.replace(",", ".", regex=False)
    return pd.Series(np.array(pa.array(text).cast(pa.float64())), index=text.index, name=text.name)


def without_mark(number: float) -> str:
    """A number that a file stores as such, as text that reads the same under either decimal mark.

    1.234 becomes "1234E-0003". Nobody writes such an exponent, so it cannot be taken for a user's word.
    """
    if number.is_integer() and abs(number) < 1e19:  # a larger one is a measurement, and no key
        return str(int(number))
    whole, _, fraction = np.format_float_positional(number, trim="-").partition(".")
    return f"{int(whole + fraction)}E-{len(fraction):04}" if math.isfinite(number) else whole


def as_word(text: str) -> str:
    """A cell as the user knows it: undoes `without_mark`, and leaves any other text alone."""
    return str(float(text)) if "E-0" in text and re.fullmatch(STORED, text) else text
