"""The columns that a model takes, and the words in which its base wrote them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from comite.core.frames import as_pandas
from comite.errors import ComiteError
from comite.tables.dates import DATES, proven_order, to_dates
from comite.tables.missing import among_numbers, among_words, codes_in
from comite.tables.numbers import as_word
from comite.tables.spec import LABEL, NAMESAKE, DateOrder
from comite.tables.spelling import find_column, fold


@dataclass(frozen=True)
class Columns:
    kinds: dict[str, str]  # numeric, nominal, date or text
    categories: dict[str, list[str]]
    target: str | None = None  # None: the last column
    missing: tuple[str, ...] = ()
    literal: tuple[str, ...] = ()
    date_order: DateOrder | None = None

    @property
    def names(self) -> list[str]:
        """As the base's file has them."""
        return [LABEL if name == NAMESAKE else name for name in self.kinds]

    def empty(self) -> pd.DataFrame:
        types = {"numeric": float, "date": DATES, "text": "str"}
        dtypes = {
            n: types.get(kind) or pd.CategoricalDtype(self.categories[n]) for n, kind in self.kinds.items()
        }
        return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes.items()})

    def __call__(self, table: Any) -> pd.DataFrame:
        """The attributes, from a frame as pandas or Polars read it. Other columns are ignored."""
        frame = as_pandas(table)
        if not isinstance(frame, pd.DataFrame):
            frame = pd.DataFrame(np.asarray(frame, object), columns=self.names).infer_objects()
        frame = frame.rename(columns=str).reset_index(drop=True)
        if not frame.columns.is_unique:
            raise ComiteError(f"X repeats the column {frame.columns[frame.columns.duplicated()][0]!r}.")
        present, written_as = set(map(fold, frame)), dict.fromkeys(frame)
        if absent := [name for name in self.names if fold(name) not in present]:
            raise ComiteError(f"X lacks these columns of the base: {', '.join(map(repr, absent))}.")
        given = {
            own: frame[find_column(name, written_as)]
            for own, name in zip(self.kinds, self.names, strict=True)
        }
        written = [
            given[n] for n, kind in self.kinds.items() if kind == "date" and given[n].dtype.kind != "M"
        ]
        order = self.date_order or proven_order(written)
        return pd.DataFrame({name: self._typed(name, column, order) for name, column in given.items()})

    def _typed(self, name: str, column: pd.Series, order: DateOrder | None) -> pd.Series:
        kind = self.kinds[name]
        if kind == "numeric":
            return _numbers(column, self.missing)
        if kind == "date" and column.dtype.kind in "Mfiu":
            return to_dates(column, order)
        known = self.categories.get(name, [])
        words = spelt_as(known, column, self.missing, self.literal)
        if kind == "nominal":
            return words.astype(
                pd.CategoricalDtype([*known, *sorted(set(words.dropna().unique()) - set(known))])
            )
        return to_dates(words, order) if kind == "date" else words


def spelt_as(
    known: list[str], column: pd.Series, missing: tuple[str, ...] = (), literal: tuple[str, ...] = ()
) -> pd.Series:
    """Cells as words, in the `known` spelling where only one is like theirs: 1.0 as "1", True as "TRUE"."""
    codes, cells = pd.factorize(column)
    words, exact = [str(cell).strip() for cell in cells.tolist()], set(known)
    gaps = (among_words(words, whole_column=False) | set(missing)) - exact - set(literal)
    alike = pd.Series(known, [_key(word) for word in known], object)
    spelling = alike[~alike.index.duplicated(keep=False)].to_dict()
    spelt = [w if w in exact else None if w in gaps else spelling.get(_key(w), as_word(w)) for w in words]
    return pd.Series(pd.array(spelt, "str").take(codes, allow_fill=True), column.index, name=column.name)


def _key(word: str) -> str:
    """pandas reads the code 007 as 7, and 1.50 as 1.5."""
    try:
        return repr(float(word)) if len(word) < 16 else fold(word)
    except ValueError:
        return fold(word)


def _numbers(column: pd.Series, missing: tuple[str, ...]) -> pd.Series:
    if column.dtype.kind not in "fiub":
        text = column.astype("str").str.strip()
        text = text.mask(among_numbers(text) | text.isin(missing))
        column = pd.to_numeric(text, errors="coerce")
        if len(words := text[column.isna() & text.notna()]):
            raise ComiteError(
                f"Column {column.name!r} holds numbers, but has {words.iloc[0][:60]!r}. "
                "`comite.read_table` reads numbers as people write them."
            )
    numbers = pd.Series(column.to_numpy(float, na_value=np.nan), name=column.name)
    return numbers.mask(codes_in(numbers, missing)) if missing else numbers
