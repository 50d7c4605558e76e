"""Which columns of a DataFrame are nominal, and the codes of their values."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Bools, Floats
from comite.core.frames import holds_numbers

UNSEEN = -1.0
"""The code of a category that `fit` did not see."""

_FEW_ROWS = 8  # are looked up one by one sooner than their distinct values are found
_NUMBERS = {"integer", "floating", "mixed-integer-float", "decimal"}
BOOLEANS = [pd.Index(own, bool) for own in ([], [False], [True], [False, True])]
_DATES = {"date", "datetime", "datetime64", "period", "time", "timedelta", "timedelta64", "complex"}


def boolean_columns(columns: list[Any]) -> tuple[list[int], Bools]:
    """The positions of the boolean columns, and their cells by columns. `get_dummies` makes very many."""
    flags = [
        position
        for position, own in enumerate(columns)
        if own.dtype.type is np.bool_ and type(own) is np.ndarray
    ]
    return flags, np.array([columns[position] for position in flags], bool, ndmin=2)[: len(flags)]


def is_nominal(column: pd.Series) -> bool:
    """For a column that does not have the type 'category'."""
    refuse_dates(column)
    kind = pd.api.types.infer_dtype(column)
    return kind == "boolean" or not (kind in _NUMBERS or holds_numbers(column))


def refuse_dates(column: pd.Series) -> None:
    if column.dtype.kind not in "fiu" and (kind := pd.api.types.infer_dtype(column)) in _DATES:
        raise ValueError(f"Column {column.name!r} holds {kind} values. Turn them into real numbers.")


def categories_of(column: Any) -> pd.Index:
    """Only the values that occur, so that rows outside `fit` leave no trace; declared order, else sorted."""
    categorical = column if isinstance(column, pd.Categorical) else pd.Categorical(column)
    declared = categorical.categories
    occurs = np.zeros(len(declared) + 1, bool)
    occurs[categorical.codes.astype(np.intp)] = True  # a missing value marks the last
    return declared if occurs[:-1].all() else declared[occurs[:-1]]


class Codebook:
    """The codes of one column's categories.

    Values match by Python's equality, under which True, 1 and 1.0 are one value, and "1" is another.
    """

    def __init__(self, name: Any, categories: pd.Index) -> None:
        self.name, self.categories = name, categories

    def encode(self, column: Any) -> Floats:
        categorical = isinstance(column, pd.Categorical)
        if categorical and column.categories is self.categories:
            return np.where(column.codes < 0, np.nan, column.codes)
        if len(column) <= _FEW_ROWS:
            values = _few_values(column)
            codes = iter(self.codes([value for value in values if value is not None]))
            return np.array([np.nan if value is None else next(codes) for value in values])
        places, seen = (column.codes, column.categories) if categorical else pd.factorize(column)
        return np.array([*self.codes(seen.tolist()), np.nan]).take(places)

    def codes(self, values: list[Any]) -> list[float]:
        texts = {isinstance(value, str) for value in values}
        if texts and self._texts and texts.isdisjoint(self._texts):
            raise ValueError(
                f"Column {self.name!r} held values like {self.categories[0]!r} in fit, but now {values[0]!r}."
            )
        return [self._positions.get(value, UNSEEN) for value in values]

    @cached_property
    def _positions(self) -> dict[Any, int]:
        return {value: i for i, value in enumerate(self.categories.tolist())}

    @cached_property
    def _texts(self) -> set[bool]:
        """Whether the categories are text: yes, no, or both."""
        return {isinstance(value, str) for value in self._positions}


def _few_values(column: Any) -> list[Any]:
    """With None for a missing one."""
    if isinstance(column, pd.Categorical):
        return [column.categories[code] if code >= 0 else None for code in column.codes.tolist()]
    return [None if pd.isna(value) is True else value for value in column.tolist()]
