"""Columns whose file declares their types. A declared type stands, unless the user says otherwise."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import pandas as pd

from comite.errors import ComiteError
from comite.tables import missing
from comite.tables.columns import read_columns
from comite.tables.numbers import as_word, to_numbers, without_mark
from comite.tables.spelling import name_columns
from comite.tables.words import Context, read_words

Labels = dict[float, str]


@dataclass(frozen=True)
class Declared:
    """Each column is floats, text, categories, or Python's integers where a float would lose digits."""

    frame: pd.DataFrame
    labels: dict[int, Labels] = field(default_factory=dict)  # of the codes in a column, by its position

    @classmethod
    def of(
        cls, names: Sequence[str], columns: Sequence[pd.Series], labels: dict[int, Labels] | None = None
    ) -> Self:
        frame = pd.DataFrame(dict(enumerate(columns)))
        if frame.empty:
            raise ComiteError("The file has no rows of data.")
        return cls(frame.set_axis(names, axis=1).set_axis(pd.RangeIndex(1, len(frame) + 1)), labels or {})


def as_written(column: pd.Series) -> pd.Series:
    if column.dtype == float:
        column = column.map({number: without_mark(number) for number in column.dropna().unique().tolist()})
    text = column.astype("str").replace("", None)
    stored = text.str.contains("E-0", regex=False)
    return text.mask(stored, text[stored].map(as_word)) if stored.any() else text


def redeclare(column: pd.Series, labels: Labels, context: Context) -> pd.Series:
    reading, name = context.reading, str(column.name)
    if column.dtype == float:
        column = column.mask(missing.codes_in(column, reading.missing)) if reading.missing else column
        if labels and name not in reading.numeric:
            column = _labelled(column, labels, context)
    if column.dtype == float:
        return read_words(as_written(column), context) if name in reading.nominal else column
    if name in reading.numeric or (column.dtype == object and name not in reading.nominal):
        return read_columns(column.astype("str").to_frame(), ",", context)[name]
    if column.dtype == object:
        column = column.astype("str")
    if reading.missing:
        words = pd.Series(column.dropna().unique(), dtype="str")
        coded = missing.codes_in(to_numbers(words), reading.missing) & ~words.str.fullmatch("0[0-9]+|.{16,}")
        column = column.mask(column.isin(words[coded | words.isin(reading.missing)]))
    return column if isinstance(column.dtype, pd.CategoricalDtype) else read_words(column, context)


def _labelled(codes: pd.Series, labels: Labels, context: Context) -> pd.Series:
    """Categories if every code has a label. A few labels, such as 99 for "refused", leave a quantity."""
    present = sorted(codes.dropna().unique().tolist())
    used = [code for code in present if code in labels]
    where = name_columns([str(codes.name)])
    if not used:
        return codes
    if len(used) < len(present) and codes.name not in context.reading.nominal:
        context.notes.append(
            f"In {where}, {used[0]:g} is labelled {labels[used[0]]!r} but is read as a number, like the "
            "codes with no label. If that is wrong, give the option missing or nominal."
        )
        return codes
    written = {code: as_word(without_mark(code)) for code in present}
    taken = pd.Series(
        [*labels.values(), *(written[code] for code in present if code not in labels)]
    ).value_counts()
    words = {
        code: labels[code] + f" ({written[code]})" * int(taken[labels[code]] > 1)
        if code in labels
        else written[code]
        for code in present
    }
    return codes.map(words).astype(pd.CategoricalDtype(list(dict.fromkeys(words.values()))))
