"""One reader for every table that users bring."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from comite.errors import ComiteError
from comite.tables import cells, typed
from comite.tables.columns import find_column, fold, read_columns, read_words
from comite.tables.headers import find_table, unique_names
from comite.tables.numbers import as_word, without_mark
from comite.tables.raw_cells import sheet_grid, text_grid
from comite.tables.reading import Reading


@dataclass(frozen=True)
class ParsedFile:
    frame: pd.DataFrame  # indexed by the file's row numbers
    notes: list[str]  # whatever was skipped or reinterpreted
    sheet: str | None = None  # set if there was a choice


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Every column of a CSV, TSV, xlsx, xls, Parquet or ARFF file: numbers as floats, words as words.

    Titles, totals and notes around the table are skipped, and logged as warnings. An ambiguous file
    raises a `ValueError` that names the cause and the option that settles it: `encoding`, `separator`,
    `sheet`, `header`, `names`, `decimal`, `missing`, `literal`, `nominal` or `numeric`.
    """
    table = read(Path(path), Reading(**options))
    for note in table.notes:
        logging.getLogger(__name__).warning("%s: %s", Path(path).name, note)
    return table.frame.reset_index(drop=True)


def read(
    path: Path,
    reading: Reading,
    adapt: Callable[[list[str]], Reading] | None = None,
    only_named: bool = False,
) -> ParsedFile:
    """`adapt` revises the options once the columns' names are known.

    With `only_named`, text that they call neither nominal nor numeric stays exactly as it was written.
    """
    notes: list[str] = []
    sheet = separator = declared = None
    if cells.signature(path) == b"PAR1":
        declared = typed.read_parquet(path)
    elif cells.is_workbook(path):
        sheets = cells.read_workbook(path)
        chosen = _choose_sheet(sheets, reading.sheet)
        if len(sheets) > 1:
            sheet = chosen
            notes.append(f"Read the sheet {sheet!r}.")
        frame = sheet_grid(sheets.pop(chosen))
    elif typed.is_arff(text := cells.read_text(path, reading.encoding)):
        declared = typed.read_arff(text)
    else:
        text, separator = (text, reading.separator) if reading.separator else cells.find_separator(text)
        frame = text_grid(text, separator)
        del text
    if declared is None:
        frame = find_table(frame, reading.header, notes)
    else:
        frame = declared.set_axis(unique_names(declared.columns, notes), axis=1).set_axis(
            range(1, len(declared) + 1)
        )
    if reading.names:
        if len(reading.names) != frame.shape[1]:
            raise ComiteError(f"{len(reading.names)} names are given for {frame.shape[1]} columns.")
        frame.columns = unique_names(reading.names, notes)
    reading = _with_exact_names(adapt(list(frame)) if adapt else reading, list(frame))
    named = {*reading.nominal, *reading.numeric}
    verbatim = [name for name in frame if only_named and name not in named]
    if declared is None:
        columns = read_columns(frame.drop(columns=verbatim), reading, separator == ",", notes)
    else:
        columns = {name: _redeclare(frame[name], reading, notes) for name in frame if name not in verbatim}
    columns = {name: columns[name] if name in columns else _as_written(frame[name]) for name in frame}
    return ParsedFile(pd.DataFrame(columns), notes, sheet)


def _with_exact_names(reading: Reading, columns: list[str]) -> Reading:
    exact = {
        key: tuple(find_column(name, columns) for name in getattr(reading, key))
        for key in ("nominal", "numeric")
    }
    return reading.model_copy(update=exact)


def _as_written(column: pd.Series) -> pd.Series:
    text = column.map(without_mark, na_action="ignore") if column.dtype == float else column
    text = text.astype("str").replace("", None)
    return text.mask(stored := text.str.contains("e-"), text[stored].map(as_word))  # a workbook's fractions


def _redeclare(column: pd.Series, reading: Reading, notes: list[str]) -> pd.Series:
    """A declared type stands, unless the user says otherwise."""
    if column.dtype == float:
        column = column.mask(column.isin(pd.to_numeric(list(reading.missing), errors="coerce")))
        return read_words(column, reading, notes) if column.name in reading.nominal else column
    if column.name in reading.numeric:
        return read_columns(column.astype("str").to_frame(), reading, True, notes)[str(column.name)]
    column = column.mask(column.isin(reading.missing))
    return column if isinstance(column.dtype, pd.CategoricalDtype) else read_words(column, reading, notes)


def _choose_sheet(sheets: dict[str, list[list[cells.Cell]]], wanted: str | None) -> str:
    """The named sheet, or the only one that holds a table: covers and notes have one column or few rows."""
    if wanted is None:
        wide = {name: sum(len(row) - row.count("") > 1 for row in rows) for name, rows in sheets.items()}
        found = [name for name in sheets if wide[name] > 3] or [name for name in sheets if sheets[name]]
    else:
        found = [name for name in sheets if fold(name) == fold(wanted)]
    if not found and wanted is None:
        raise ComiteError("The workbook is empty.")
    if len(found) != 1:
        names = ", ".join(map(repr, found or sheets))
        raise ComiteError(f"The workbook has the sheets {names}. Choose one with the option sheet.")
    return found[0]
