"""Which columns of a DataFrame are nominal, and the codes of their values."""

from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Bools, Floats
from comite.core.frames import holds_numbers

UNSEEN = -1.0
"""The code of a category that `fit` did not see."""

_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
BOOLEANS = [pd.Index(own, bool) for own in ([], [False], [True], [False, True])]
_DATES = {"date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64", "complex"}


def boolean_columns(frame: pd.DataFrame) -> tuple[list[int], Bools]:
    """The positions and cells of the boolean columns. `get_dummies` makes too many to take one at a time."""
    flags = [position for position, dtype in enumerate(frame.dtypes) if dtype == np.dtype(bool)]
    return flags, frame.iloc[:, flags].to_numpy(bool) if flags else np.empty((len(frame), 0), bool)


def is_nominal(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return True
    refuse_dates(column)
    kind = pd.api.types.infer_dtype(column)
    return kind == "boolean" or not (kind in _NUMBERS or holds_numbers(column))


def refuse_dates(column: pd.Series) -> None:
    if column.dtype.kind not in "fiu" and (kind := pd.api.types.infer_dtype(column)) in _DATES:
        raise ValueError(f"Column {column.name!r} holds {kind} values. Turn them into real numbers.")


def categories_of(column: pd.Series) -> pd.Index:
    """Only the values that occur, so that rows outside `fit` leave no trace; declared order, else sorted."""
    categorical = column.array if isinstance(column.dtype, pd.CategoricalDtype) else pd.Categorical(column)
    occurs = np.bincount(categorical.codes + np.int64(1), minlength=len(categorical.categories) + 1)[1:] > 0
    return categorical.categories if occurs.all() else categorical.categories[occurs]


def category_codes(column: pd.Series, categories: pd.Index) -> Floats:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, seen = column.array.codes, column.array.categories
    else:
        codes, seen = pd.factorize(column)
    known = np.arange(len(seen)) if seen is categories else codes_among(seen, categories, column.name)
    return np.append(known, np.nan)[codes]


def codes_among(values: pd.Index, categories: pd.Index, name: Any) -> list[float]:
    """By Python's equality, under which True, 1 and 1.0 are one value, and "1" is another."""
    position, own = {value: i for i, value in enumerate(categories.tolist())}, values.tolist()
    sides = [{isinstance(value, str) for value in side} for side in (position, own)]
    if all(sides) and sides[0].isdisjoint(sides[1]):
        raise ValueError(f"Column {name!r} held values like {categories[0]!r} in fit, but now {own[0]!r}.")
    return [position.get(value, UNSEEN) for value in own]
