"""Finds the table in a sheet, below its titles and above its totals and notes."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables import missing
from comite.tables.numbers import as_word, is_number, to_numbers

_HEAD, _TAIL = 300, 50
_FOOTER = re.compile(
    r"(grand |sub-?)?(totals?|totais|total geral|sum|soma|mean|average|m[eé]dia|count)|.*:"
    r"|(sources?|fontes?|notes?|notas?) ?:.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Sample:
    """The first and last rows, with each cell judged against the rest of its column."""

    cells: pd.DataFrame
    filled: pd.Series  # cells in each row
    typical: pd.Series  # of those, numbers among numbers, and words that recur
    foreign: pd.Series  # words among numbers, and lone words among recurring ones


def find_table(grid: pd.DataFrame, header: int | None, notes: list[str]) -> pd.DataFrame:
    """The rows of data under their columns' names. What is passed over goes into `notes`."""
    grid = grid[_filled(grid).any(axis=1)]
    if grid.empty:
        raise ComiteError("The file is empty.")
    sample = _sample(grid)
    header = _header_row(sample) if header is None else header
    if header and header not in grid.index:
        raise ComiteError(f"Row {header} is empty, so it cannot be the header.")
    first = header or _wide_rows(sample)[0]
    body = grid.loc[first + bool(header) :]
    passed_over = {
        "above the table": grid.index[grid.index < first],
        "a second header": _second_header(sample, body) if header else [],
        "the header again": _repeats(grid.loc[header], body) if header else [],
        "comments": body.index[body[0].str.startswith("# ")],
        "totals or notes below the table": _footer(sample, body),
    }
    for reason, rows in passed_over.items():
        if len(rows):
            notes.append(f"Skipped {name_rows(rows)}: {reason}.")
            body = body.drop(rows, errors="ignore")
    if body.empty:
        raise ComiteError("The file has no rows of data below its header.")
    if not header:
        notes.append("No row names the columns, so they are column_1, column_2 and so on.")
    names = grid.loc[header] if header else body.iloc[0].mask(body.iloc[0].notna(), "")
    return _name_columns(body, names, notes)


def name_rows(rows: Sequence[int] | pd.Index) -> str:
    more = f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:5]))}{more}"


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u200b\ufeff]", "", text)).split())


def unique_names(names: Iterable[str], notes: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, written in enumerate(names, 1):
        name = first = tidy(written) or f"column_{position}"
        while name in unique:
            seen[first] += 1
            name = f"{first} ({seen[first] + 1})"
        if name != first:
            notes.append(f"Column {position} is another {first!r}, and is called {name!r}.")
        unique[name] = None
    return list(unique)


def _filled(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.notna() & (grid != "")


def _sample(grid: pd.DataFrame) -> Sample:
    cells = grid if len(grid) <= _HEAD + _TAIL else pd.concat([grid.head(_HEAD), grid.tail(_TAIL)])
    text = cells.fillna("").to_numpy()
    flat = pd.Series(text.ravel(), dtype="str")
    known = ~missing.among_numbers(flat).to_numpy().reshape(text.shape)
    number = (is_number(flat, ".") | is_number(flat, ",")).to_numpy().reshape(text.shape)
    # A header that is printed again on each page must not pass for recurring words.
    counted = number.any(axis=1) | ~cells.duplicated().to_numpy()
    counts = [Counter(column[counted]) for column in text.T]
    recurs = np.array(
        [[count[cell] > 1 for cell in column] for count, column in zip(counts, text.T, strict=True)]
    ).T
    numeric = 2 * number.sum(axis=0) >= np.maximum(known[counted].sum(axis=0), 1)
    nominal = ~numeric & (2 * (recurs & known).sum(axis=0) > known.sum(axis=0))
    typical = known & (numeric & number | nominal & recurs)
    foreign = known & (numeric | nominal) & ~typical
    return Sample(
        cells, *(pd.Series(kind.sum(axis=1), cells.index) for kind in (text != "", typical, foreign))
    )


def _wide_rows(sample: Sample) -> list[int]:
    return list(sample.filled.index[2 * sample.filled > sample.filled.median()])


def _header_row(sample: Sample) -> int:
    """Of the rows above the first plain row of data, the one least like data. 0 if there is none."""
    wide, usual = _wide_rows(sample), sample.filled.median()
    if not sample.typical.any() or list(sample.cells.loc[wide[0]]) == [str(n) for n in sample.cells.columns]:
        return wide[0]  # nothing to tell rows apart by, or pandas' default names
    above = takewhile(lambda row: sample.foreign[row] or sample.filled[row] < usual, wide)
    row = max(islice(above, _TAIL), key=lambda row: (sample.foreign[row], sample.filled[row]), default=0)
    if not row or not sample.foreign[row]:
        return 0
    numbers = to_numbers(sample.cells.loc[row]).dropna()
    series = (
        len(numbers) > 1
        and numbers.is_unique
        and (numbers.is_monotonic_increasing or numbers.is_monotonic_decreasing)
    )
    return row if sample.foreign[row] >= sample.typical[row] or series else 0  # years may name columns


def _second_header(sample: Sample, body: pd.DataFrame) -> list[int]:
    """Units, or a rule of dashes: a first row in which nothing is like data."""
    rows = list(body.index[:2].intersection(sample.cells.index))
    if len(rows) < 2 or sample.typical[rows[0]]:
        return []
    above, below = (sample.cells.loc[row].fillna("") for row in rows)
    words_over_numbers = ~missing.among_numbers(above) & (is_number(below, ".") | is_number(below, ","))
    marks_only = sample.typical.any() and above.str.fullmatch(r"[-=]*|[(\[].*[)\]]").all()
    return rows[:1] if marks_only or (sample.foreign[rows[0]] > 1 and words_over_numbers.sum() > 1) else []


def _repeats(header: pd.Series, body: pd.DataFrame) -> pd.Index:
    for position, name in header.dropna().items():
        if len(body):
            body = body[body[position].str.lstrip("\ufeff") == name]
    return body.index


def _footer(sample: Sample, body: pd.DataFrame) -> list[int]:
    rows = list(body.index[-_TAIL:])
    usual = sample.filled.median()

    def is_footer(row: int) -> bool:
        cells = sample.cells.loc[row]
        position = cells.index[cells.notna() & (cells != "")][0]
        if _FOOTER.fullmatch(cells[position]) and (sample.cells[position] == cells[position]).sum() == 1:
            return True
        prose = (
            sample.typical.any() and not sample.typical[row] and cells[position].lower() not in missing.ALWAYS
        )
        return bool(
            prose and (2 * sample.filled[row] <= usual or cells.count() < usual or row - 1 not in body.index)
        )

    return sorted(takewhile(is_footer, reversed(rows[1:])))


def _are_row_names(first: pd.Series) -> bool:
    """Words or a count. Other numbers may be the whole parts of values with unquoted decimal commas."""
    numbers = to_numbers(first)
    return first.is_unique and bool(
        numbers.isna().all() or (len(first) > 2 and (numbers.diff()[1:] == 1).all())
    )


def _name_columns(body: pd.DataFrame, names: pd.Series, notes: list[str]) -> pd.DataFrame:
    filled = _filled(body)
    named = names.index[names.notna() & (names != "")]
    last = named.max() if len(named) else names.count() - 1
    beyond = filled.loc[:, last + 1 :].any(axis=1)
    one_more = names.count() == body.shape[1] - 1 and body.iloc[:, -1].notna().all()
    if beyond.any() and one_more and _are_row_names(body[0]):
        names = names.shift(1, fill_value="")  # R writes no name above its row names
    elif beyond.any() and (2 * beyond.sum() < len(body) or pd.isna(names[last + 1])):
        raise ComiteError(
            f"There are more cells than the table's {last + 1} columns in {name_rows(body.index[beyond])}. "
            "Name every column, and put quotation marks around a value that holds the separator."
        )
    used = filled.any() | (names.notna() & (names != ""))
    body = body.loc[:, used]
    if (short := body.iloc[:, -1].isna()).any():
        notes.append(
            f"There are too few cells in {name_rows(body.index[short])}: the last ones count as missing."
        )
    written = [as_word(name).removeprefix("# ") for name in names[used].fillna("")]
    return body.set_axis(unique_names(written, notes), axis=1)
