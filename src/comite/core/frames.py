"""Data frames as people hold them: from any library, and with numbers that were left as text."""

import re
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd

from comite.core.arrays import Floats

_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
_CODE = re.compile(r"0\d+|\d{16,}", re.ASCII)  # a number would lose its zeros, or its last digits
_WRITTEN_NUMBER = re.compile(r"\W{0,2}(?:R\$ ?)?\d[\d.,' ]*\W?")  # such as 1,5 or $1,200 or 45%
_FRACTION = re.compile(r"[.,]\d*[1-9]")
_BLANK = ["", "nan", "NaN"]
_FEW_LEVELS, _MANY_LEVELS = 10, 32


def as_pandas(table: Any) -> Any:
    """Another library's frame as pandas', so that its columns keep their names and types."""
    if isinstance(table, np.ndarray | pd.DataFrame):
        return table
    frame = nw.from_native(table, eager_only=True, pass_through=True)
    if not isinstance(frame, nw.DataFrame):
        if not (hasattr(table, "__arrow_c_stream__") and hasattr(table, "columns")):
            return table
        frame = nw.from_arrow(table, backend="pyarrow")
    if frame.implementation.is_polars():  # its categories are in the order in which the process met them
        frame = frame.with_columns(nw.selectors.categorical().cast(nw.String))
    return frame.to_pandas()


def holds_numbers(column: pd.Series) -> bool:
    """Whether a column of text is a measurement. A few whole numbers are levels, which serve as they are.

    As categories, measurements would tell nothing about new rows, so those that cannot be read are refused.
    """
    values = column.unique()
    texts = [
        text
        for text in dict.fromkeys(str(own).strip() for own in values[pd.notna(values)].tolist())
        if text not in _BLANK
    ]
    odd = [text for text in texts if not _NUMBER.fullmatch(text)]
    n_written = len(texts) - sum(not _WRITTEN_NUMBER.fullmatch(text) for text in odd)
    if n_written < 0.9 * len(texts) or any(map(_CODE.fullmatch, texts)):
        return False
    fractional = any(map(_FRACTION.search, texts))
    if not odd:
        return fractional or len(texts) > _FEW_LEVELS
    if n_written > (_FEW_LEVELS if fractional else _MANY_LEVELS):
        raise ValueError(
            f"Column {column.name!r} holds numbers as text, and {odd[0]!r} is not a plain one. "
            "Turn the column into numbers or, if these are codes, into the type 'category'."
        )
    return False


def as_numbers(column: pd.Series) -> Floats:
    if pd.api.types.infer_dtype(column) in {"string", "mixed", "mixed-integer"}:
        texts = column.astype("str").str.strip()
        column = texts.mask(texts.isin(_BLANK))
    return column.to_numpy(np.float64, na_value=np.nan)
