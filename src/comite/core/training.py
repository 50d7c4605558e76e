"""What an estimator learns from, and the only way in which it may split that."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from comite.core.arrays import Array, Floats, Ints
from comite.core.rows import Rows
from comite.core.splits import assign_folds, assign_hold_out, splits


class TrainingSet(NamedTuple):
    """`classes` may have some that `y` lacks."""

    rows: Rows
    y: Ints
    classes: Array
    weights: Floats | None = None
    groups: Ints | None = None  # codes; rows of one group never judge a model that saw another of them
    times: Ints | None = None  # ranks; a row never judges a model that saw a later one

    def part(self, index: Ints | slice) -> "TrainingSet":
        extras: list[Any] = [None if own is None else own[index] for own in self[3:]]
        return TrainingSet(self.rows[index], self.y[index], self.classes, *extras)

    @property
    def is_exchangeable(self) -> bool:
        """Whether any row may judge a model of any others, as in leave-one-out or out of bag."""
        return all(own is None for own in self.binding())

    def folds(self, n_folds: int, seed: int) -> list[tuple[Ints, Ints]]:
        """Training and validation rows of up to `n_folds` folds. In time order, early rows only train."""
        return self._splits(assign_folds(self.y, n_folds, seed, *self.binding()))

    def hold_out(self, share: float, seed: int) -> tuple[Ints, Ints]:
        """Training rows, and about `share` of the rows to validate on."""
        return self._splits(assign_hold_out(self.y, share, seed, *self.binding()))[0]

    def binding(self) -> tuple[Ints | None, Ints | None]:
        """The groups and times that splits respect. One group, or one instant, could not be split at all."""
        groups, times = (None if own is None or not np.ptp(own) else own for own in (self.groups, self.times))
        return groups, times

    def _splits(self, folds: Ints) -> list[tuple[Ints, Ints]]:
        found = [pair for pair in splits(folds, *self.binding()) if len(pair[0])]
        if not found:
            raise ValueError(
                f"No row can be held out: there are too few rows or groups (n_samples={len(folds)})."
            )
        return found


def as_copies(weights: Floats) -> Floats:
    """Trees and penalties read a weight as so many rows, so shares are scaled up to a mean of one."""
    return weights / min(weights.mean(), 1.0)


def check_weights(sample_weight: Any, n_rows: int) -> Floats | None:
    if sample_weight is None:
        return None
    weights = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, copy=True, input_name="sample_weight"
    )
    if weights.shape != (n_rows,):
        raise ValueError(f"sample_weight has the shape {weights.shape}, but X has {n_rows} rows.")
    if weights.min() < 0 or not weights.any():
        raise ValueError("Sample weights must not be negative, and at least one must be non-zero.")
    if weights.max() > 1e12:
        raise ValueError("A sample weight counts as that many rows, and must be at most 1e12.")
    return weights


def check_codes(name: str, values: Any, n_rows: int, ordered: bool = False) -> Ints | None:
    """Groups as codes or, if `ordered`, times as ranks."""
    if values is None:
        return None
    if np.shape(values) != (n_rows,):
        raise ValueError(f"{name} has the shape {np.shape(values)}, but X has {n_rows} rows.")
    column = pd.Series(
        values if isinstance(values, list | tuple | pd.Series | pd.Categorical) else np.asarray(values)
    )
    codes = pd.factorize(_instants(name, column) if ordered else column, sort=ordered)[0]
    if codes.min() < 0:
        raise ValueError(f"{name} has no value for row {codes.argmin()}.")
    return codes


def _instants(name: str, column: pd.Series) -> pd.Series:
    """The alphabet would put 10/1/2020 before 9/1/2020."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.dtype.ordered:
            return column
        column = column.astype(object)
    if pd.api.types.infer_dtype(column) not in {"string", "mixed", "mixed-integer"}:
        return column
    try:
        return pd.to_datetime(column, format="ISO8601", utc=True)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be numbers, dates, or text such as 2024-01-31.") from None
