"""Turn users' tables and labels into the arrays that everything else works on."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from comite.core.arrays import Array, Floats, Ints, Matrix
from comite.core.categories import (
    BOOLEANS,
    Codebook,
    boolean_columns,
    categories_of,
    is_nominal,
    refuse_dates,
)
from comite.core.frames import as_numbers, as_pandas


@dataclass(frozen=True)
class Rows:
    """A table in two forms: as numbers for our kernels, and as it was given for other people's models."""

    matrix: Matrix  # rows by features; a nominal value is its code, and a missing one is NaN
    n_categories: Ints  # for each feature; 0 for a numeric one
    source: Any
    positions: Ints | slice | None = None  # of these rows in `source`, which is cut only on demand

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def __getitem__(self, index: Ints | slice) -> "Rows":
        if isinstance(self.matrix, np.ndarray) and isinstance(index, np.ndarray) and index.dtype.kind == "i":
            matrix = self.matrix.take(index, axis=0)  # up to three times as quick
        else:
            matrix = self.matrix[index]
        if self.positions is None:
            return Rows(matrix, self.n_categories, self.source, index)
        own = self.positions
        positions = np.arange(*own.indices(self.source.shape[0])) if isinstance(own, slice) else own
        return Rows(matrix, self.n_categories, self.source, positions[index])

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    @property
    def values(self) -> Floats:
        """`matrix` with every cell written out."""
        return self.matrix if isinstance(self.matrix, np.ndarray) else self.matrix.toarray()

    def copy_of(self, index: Ints, as_given: bool = True) -> "Rows":
        """Rows to keep in a model. They hold on to no other row, nor to a frame's index, which may be ids.

        Without `as_given`, only the numbers are kept.
        """
        part = self[index]
        if self.source is self.matrix or not as_given:
            return Rows(part.matrix, self.n_categories, part.matrix)
        given = part.given
        if isinstance(given, pd.DataFrame):
            given = given.reset_index(drop=True)
        return Rows(part.matrix, self.n_categories, given)

    @property
    def given(self) -> Any:
        """The rows as a DataFrame if they came as a frame, else as a dense or sparse array."""
        if self.positions is None:
            return self.source
        return getattr(self.source, "iloc", self.source)[self.positions]

    @classmethod
    def of_numbers(cls, values: Floats) -> "Rows":
        values = np.require(values, np.float64, ["C", "W"])
        return cls(values, np.zeros(values.shape[1], np.int64), values)


@dataclass(frozen=True)
class Schema:
    """The columns that an estimator was fitted on."""

    names: pd.Index | None
    n_categories: Ints
    categories: dict[int, pd.Index]  # by position, for nominal columns

    @classmethod
    def learn(cls, table: Any) -> tuple["Schema", Rows]:
        table = as_pandas(table)
        if not isinstance(table, pd.DataFrame):
            matrix = _numbers(table)
            rows = Rows(matrix, np.zeros(matrix.shape[1], np.int64), matrix)
            return cls(None, rows.n_categories, {}), rows
        if not table.columns.is_unique:
            raise ValueError(f"X repeats the column {table.columns[table.columns.duplicated()][0]!r}.")
        columns = [] if all(dtype.kind in "fiu" for dtype in table.dtypes) else _columns_of(table)
        flags, cells = boolean_columns(columns)
        occurring = np.add(~cells.all(axis=1), 2 * cells.any(axis=1)).tolist()
        categories = {position: BOOLEANS[own] for position, own in zip(flags, occurring, strict=True)}
        for position, column in enumerate(columns):
            if isinstance(column, pd.Categorical) or (
                column.dtype.kind not in "fiu"
                and position not in categories
                and is_nominal(table.iloc[:, position])
            ):
                categories[position] = categories_of(column)
        n_categories = np.zeros(table.shape[1], np.int64)
        n_categories[list(categories)] = [max(len(seen), 1) for seen in categories.values()]
        schema = cls(table.columns, n_categories, dict(sorted(categories.items())))
        return schema, schema.encode(table)

    def encode(self, table: Any, owner: str = "The estimator") -> Rows:
        """Columns are matched by name where both sides have names, and categories by value."""
        table = as_pandas(table)
        if isinstance(table, pd.DataFrame):
            table = self._in_order(table)
        elif self.categories:
            table = pd.DataFrame(np.asarray(table.toarray() if issparse(table) else table, dtype=object))
            if self.names is not None and len(self.names) == table.shape[1]:
                table.columns = self.names
        else:
            table = _numbers(table)
        if table.shape[1] != len(self.n_categories):
            raise ValueError(
                f"X has {table.shape[1]} features, but {owner} is expecting {len(self.n_categories)} "
                "features as input."
            )
        values = self._codes(table) if isinstance(table, pd.DataFrame) else table
        return Rows(values, self.n_categories, table)

    def _in_order(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.names is None or frame.columns.equals(self.names):
            return frame
        missing = [name for name in self.names if name not in frame.columns]
        unknown = [name for name in frame.columns if name not in self.names]
        if missing or unknown:
            raise ValueError(f"X has other columns than in fit. Missing: {missing}. Unknown: {unknown}.")
        return frame[self.names]

    def _codes(self, frame: pd.DataFrame) -> Matrix:
        if not self.categories and (plain := frame.to_numpy()).dtype.kind in "fiu":
            return _numbers(plain)
        values, columns, books = np.empty(frame.shape).T, _columns_of(frame), self._codebooks
        flags, cells = boolean_columns(columns)
        if flags:
            codes = np.array([books[own].codes([True, False]) if own in books else [1, 0] for own in flags])
            values[flags] = np.where(cells, codes[:, :1], codes[:, 1:])
        for position in sorted(set(range(len(columns))) - set(flags)):
            column = columns[position]
            if position in books:
                values[position] = books[position].encode(column)
            elif type(column) is np.ndarray and column.dtype.kind in "fiu":
                values[position] = column
            else:
                values[position] = _as_in_fit(frame.iloc[:, position])
        return _numbers(values.T)

    @cached_property
    def _codebooks(self) -> dict[int, Codebook]:
        names = range(len(self.n_categories)) if self.names is None else self.names.tolist()
        return {position: Codebook(names[position], own) for position, own in self.categories.items()}


def _columns_of(frame: pd.DataFrame) -> list[Any]:
    """As arrays. The public ways make a Series of each, which costs more than a row's answer."""
    return list(frame._iter_column_arrays())


def _as_in_fit(column: pd.Series) -> Floats:
    """The numbers of a column that held numbers in `fit`."""
    refuse_dates(column)
    try:
        return as_numbers(column)
    except (TypeError, ValueError) as error:
        raise ValueError(f"Column {column.name!r} held numbers in fit, but now: {error}") from None


def _numbers(table: Any) -> Matrix:
    if issparse(table):
        matrix = csr_array(
            check_array(
                table.tocsr(),
                "csr",
                dtype=np.float64,
                ensure_all_finite="allow-nan",
                copy=True,
                input_name="X",
            )
        )
        matrix.sum_duplicates()
        return matrix
    plain = type(table) is np.ndarray and table.dtype.kind in "fiu" and table.ndim == 2 and table.size > 0
    if not plain or np.isinf(table).any():  # scikit-learn's check costs more than one row's prediction
        table = check_array(table, dtype="numeric", ensure_all_finite="allow-nan", input_name="X")
    return np.require(table, np.float64, ["C", "W", "E"])


def encode_labels(y: Any, n_rows: int) -> tuple[Array, Ints]:
    """The sorted classes, and each row's position among them."""
    if y is None:
        raise ValueError("This estimator requires y to be passed, but the target y is None.")
    labels = np.asarray(y)
    if labels.dtype.kind == "U" and isinstance(y, list | tuple):  # NumPy would spell a missing label "nan"
        labels = np.asarray(y, dtype=object)
    if labels.ndim != 1:
        labels = column_or_1d(labels, warn=True)
    if len(labels) != n_rows:
        raise ValueError(f"X and y have inconsistent numbers of samples: {n_rows} and {len(labels)}.")
    if labels.dtype.kind in "iub":
        classes, codes = np.unique(labels, return_inverse=True)
        return classes, codes.astype(np.int32)
    codes, classes = pd.factorize(labels, sort=True)
    if (codes < 0).any():
        raise ValueError(f"Input y contains NaN: row {codes.argmin()} has no label.")
    if classes.dtype == object and pd.api.types.infer_dtype(classes) in {"integer", "floating", "boolean"}:
        classes = np.array(classes.tolist())
    if classes.dtype.kind in "fc":
        check_classification_targets(classes[:20] if np.all(classes == np.round(classes)) else classes)
        check_array(classes, ensure_2d=False, input_name="y")
    return classes, codes.astype(np.int32)
