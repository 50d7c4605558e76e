"""Decides whether a column of text holds numbers or words, and reads it as such."""

import unicodedata
from collections.abc import Collection

import pandas as pd

from comite.errors import ComiteError
from comite.tables import missing
from comite.tables.headers import name_rows, tidy
from comite.tables.numbers import MARKS, as_word, is_number, to_numbers, without_mark
from comite.tables.reading import Mark, Reading

_SAMPLE = 1000
_CODE = r"0[0-9]+|[1-9][0-9]{15,}"  # a float would lose the leading zero, or the last digits


def find_column(name: str, columns: Collection[str]) -> str:
    """The column that a user means, whatever the letter case and spacing."""
    if name in columns:
        return name
    matches = [column for column in columns if fold(column) == fold(name)]
    if len(matches) != 1:
        shown = ", ".join(map(repr, matches or list(columns)[:40]))
        raise ComiteError(f"There is no column {name!r}. The table has {shown}.")
    return matches[0]


def fold(text: str) -> str:
    """Without letter case, stray spaces or a final full stop."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().removesuffix(".")


def read_columns(
    text: pd.DataFrame, reading: Reading, comma_separated: bool, notes: list[str]
) -> dict[str, pd.Series]:
    """`reading.nominal` and `reading.numeric` hold exact names here."""
    marks = {
        name: _proven_mark(text[name]) for name in text if name not in reading.nominal and not reading.decimal
    }
    in_file = {mark for mark in marks.values() if mark}
    columns = {}
    for name, cells in text.items():
        cells = cells.mask(cells.isin(["", *reading.missing]))
        numbers = None
        if name not in reading.nominal:
            mark = reading.decimal or marks[name] or (next(iter(in_file)) if len(in_file) == 1 else None)
            numbers = _read_numbers(cells, mark or ".", name in reading.numeric, notes)
            if numbers is not None and not mark:
                _refuse_ambiguous(cells[numbers.notna()], "," if comma_separated else "[.,]")
        columns[name] = read_words(cells, reading, notes) if numbers is None else numbers
    return columns


def _proven_mark(cells: pd.Series) -> Mark | None:
    """The mark of the cells that are numbers under only one of the two."""
    for part in (cells.head(_SAMPLE), cells.iloc[_SAMPLE:]):
        marked = part[part.str.contains(".", regex=False) | part.str.contains(",", regex=False)]
        point, comma = (is_number(marked, mark).sum() for mark in MARKS)
        if point != comma and 2 * max(point, comma) > len(marked):
            return "." if point > comma else ","
    return None


def _refuse_ambiguous(cells: pd.Series, doubtful: str) -> None:
    if len(marked := cells[cells.str.contains(doubtful)]):
        raise ComiteError(
            f"Column {cells.name!r} has {marked.iloc[0]!r} in row {marked.index[0]}, and nothing in the file "
            "shows whether that mark is for decimals or thousands. Give the option decimal: '.' or ','."
        )


def _read_numbers(cells: pd.Series, mark: Mark, required: bool, notes: list[str]) -> pd.Series | None:
    """None for a column of words. A few words among many numbers are a mistake, not categories."""
    numbers = to_numbers(cells, mark)
    others = cells[numbers.isna()]
    words = others[~missing.among_numbers(others)]
    count = numbers.count()
    if not required:
        # One word, such as "not measured", may outnumber the measurements.
        outnumbered = len(words) > count and not numbers.nunique() > 10 >= words.nunique()
        if outnumbered or (not count and others.count()):
            return None
        whole = cells[numbers == numbers.round()]
        if len(whole) == count and (codes := whole.str.fullmatch(_CODE)).any():
            notes.append(
                f"Column {cells.name!r} is read as words, since {whole[codes].iloc[0]} looks like a code."
            )
            return None
        if len(words) > max(1, count / 10) and _are_categories(words, numbers):
            return None
    if len(words):
        raise ComiteError(
            f"Column {cells.name!r} holds numbers, but has {words.iloc[0][:60]!r} in "
            f"{name_rows(words.index[words == words.iloc[0]])}. Correct it, or give the option missing "
            "(for that word) or nominal (for the column)."
        )
    return numbers


def _are_categories(words: pd.Series, numbers: pd.Series) -> bool:
    """Few numbers, as in 2, 3, 4, "5 or more", or many words, as in ticket codes. Never mixed marks."""
    if any(is_number(words, mark).any() for mark in MARKS) or (numbers.dropna() % 1).any():
        return False
    return numbers.nunique() <= 10 or words.nunique() > 10


def read_words(cells: pd.Series, reading: Reading, notes: list[str]) -> pd.Series:
    """Each word in one spelling: the commonest of those that `fold` makes equal."""
    if pd.api.types.is_float_dtype(cells):
        cells = cells.map({number: without_mark(number) for number in cells.dropna().unique()})
    codes, distinct = pd.factorize(cells.astype("str"))
    words = pd.Series([as_word(tidy(word)) for word in distinct.tolist()], dtype="str")
    words = words.mask(words.isin(missing.among_words(words.tolist()) - set(reading.literal)))
    # Letter case is the whole difference between the genotypes Aa and AA.
    if words.str.len().max() > 2 or set(words.dropna().str.lower()) == {"y", "n"}:
        words = _merge_spellings(words, pd.Series(codes).value_counts(), str(cells.name), notes)
    return pd.Series(words.array.take(codes, allow_fill=True), index=cells.index, name=cells.name)


def _merge_spellings(words: pd.Series, counts: pd.Series, column: str, notes: list[str]) -> pd.Series:
    keys = words.dropna().map(fold)
    twins = words[keys.index[keys.duplicated(keep=False)]]
    by_use = counts[twins.index].groupby(twins).sum().sort_values(ascending=False, kind="stable").index
    commonest = {fold(word): word for word in reversed(by_use)}
    changes = {word: commonest[fold(word)] for word in by_use if word != commonest[fold(word)]}
    if not changes:
        return words
    examples = ", ".join(f"{old!r} as {new!r}" for old, new in list(changes.items())[:3])
    notes.append(f"In column {column!r}, read {examples}{' and so on' * (len(changes) > 3)}.")
    return words.map(changes).fillna(words).astype("str")
