"""The first and last rows of a sheet, with each cell judged against the rest of its column."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from comite.tables import missing
from comite.tables.numbers import to_numbers

HEAD, TAIL = 300, 50


@dataclass(frozen=True)
class Sample:
    """Each matrix has a line for each of `rows`, and the sheet's columns."""

    rows: pd.Index
    text: np.ndarray
    reached: np.ndarray  # for each row, how many cells its line has, empty or not
    known: np.ndarray  # neither empty nor a spelling of missing
    numbers: np.ndarray  # NaN for what is none under either mark
    codes: np.ndarray  # equal for equal cells of a column
    counted: np.ndarray  # for each row: False if it may be the header, printed again
    recurs: np.ndarray
    numeric: np.ndarray  # for each column: mostly numbers
    nominal: np.ndarray  # for each column: mostly words that recur

    @property
    def words(self) -> np.ndarray:
        return self.known & np.isnan(self.numbers)

    @property
    def filled(self) -> np.ndarray:
        return (self.text != "").sum(axis=1)

    def typical(self, line: int) -> np.ndarray:
        """The cells that are like data: numbers among numbers, and words that recur."""
        number = ~np.isnan(self.numbers[line])
        return self.known[line] & (self.numeric & number | self.nominal & self.recurs[line])


def take_sample(grid: pd.DataFrame, also_missing: Collection[str]) -> Sample:
    cells = grid if len(grid) <= HEAD + TAIL else pd.concat([grid.head(HEAD), grid.tail(TAIL)])
    text = cells.to_numpy(object, na_value="")
    flat = pd.Series(text.ravel(), dtype="str")
    known = ~(missing.among_numbers(flat) | flat.isin(also_missing)).to_numpy().reshape(text.shape)
    numbers = to_numbers(flat).fillna(to_numbers(flat, ",")).to_numpy().reshape(text.shape)
    number = ~np.isnan(numbers)
    codes = np.column_stack([pd.factorize(column)[0] for column in text.T])
    _, first, kind, copies = np.unique(
        codes, axis=0, return_index=True, return_inverse=True, return_counts=True
    )
    # A header that is printed again on each page must not pass for recurring words.
    few = copies[kind] <= max(2, len(text) / 10)
    wordy = ~(number & known).any(axis=1) & (few | (2 * number.sum(axis=0) > len(text)).any())
    counted = ~wordy | (first[kind] == np.arange(len(text)))
    counts = (np.bincount(column[counted], minlength=len(text))[column] for column in codes.T)
    recurs = np.column_stack(list(counts)) > 1
    numeric = 2 * (number & known).sum(axis=0) >= np.maximum(known[counted].sum(axis=0), 1)
    nominal = ~numeric & (2 * (recurs & known).sum(axis=0) > known.sum(axis=0))
    reached = cells.notna().to_numpy().sum(axis=1)
    return Sample(cells.index, text, reached, known, numbers, codes, counted, recurs, numeric, nominal)
