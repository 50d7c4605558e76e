"""Opens a file in whichever format it has, and finds the table in it."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from comite.errors import ComiteError
from comite.tables import cells, dialects, limits
from comite.tables.body import find_table
from comite.tables.exports.layouts import recognise
from comite.tables.exports.table import read_whole
from comite.tables.formats import arff, workbooks
from comite.tables.formats.compression import read_bytes
from comite.tables.formats.parquet import read_parquet
from comite.tables.formats.statistical import is_statistical, read_statistical
from comite.tables.raw_cells import sheet_grid, text_grid
from comite.tables.reading import Reading
from comite.tables.spelling import name_rows, unique_names
from comite.tables.typed import Declared, Labels


@dataclass(frozen=True)
class Found:
    """A table whose cells are still as the file has them."""

    frame: pd.DataFrame  # indexed by the file's row numbers
    typed: bool = False  # see `Declared`; or else all is text
    labels: dict[int, Labels] = field(default_factory=dict)
    separator: str | None = None
    sheet: str | None = None  # set if there was a choice
    literal: tuple[str, ...] = ()  # words that the file itself shows to be values


def open_table(path: Path, reading: Reading, wary: bool, notes: list[str], favoured: str) -> Found:
    """With `wary`, every row that could be data is kept. `favoured` is the likeliest encoding."""
    cells.signature(path)
    content, allowance = read_bytes(path)
    if content.startswith(b"PAR1"):
        return _declared(read_parquet(content, allowance), notes)
    if is_statistical(content):
        return _declared(read_statistical(content, reading.encoding, allowance, notes), notes)
    if workbooks.is_workbook(content):
        return _from_workbook(content, allowance, reading, wary, notes)
    text = cells.decode(content, reading.encoding, notes, favoured)
    del content
    if arff.is_arff(text):
        return _declared(arff.read_arff(text, allowance, notes), notes)
    return _from_text(text, allowance, reading, wary, notes)


def read_sheets(path: Path, encoding: str | None = None, sheet: str | None = None) -> cells.Sheets:
    """Every raw cell of a delimited text file or a workbook."""
    cells.signature(path)
    content, allowance = read_bytes(path)
    if workbooks.is_workbook(content):
        return workbooks.read_workbook(content, sheet, allowance)[0]
    return cells.text_sheet(*dialects.find_separator(cells.decode(content, encoding, [])))


def _declared(table: Declared, notes: list[str], sheet: str | None = None) -> Found:
    frame = table.frame.set_axis(unique_names(table.frame.columns, notes), axis=1)
    return Found(frame, typed=True, labels=table.labels, sheet=sheet)


def _from_workbook(
    content: bytes, allowance: limits.Allowance, reading: Reading, wary: bool, notes: list[str]
) -> Found:
    sheets, surveys = workbooks.read_workbook(content, reading.sheet, allowance)
    layout = next(filter(None, (recognise(rows, False) for rows in sheets.values())), None)
    export = read_whole(sheets, layout, reading, wary, notes) if layout and reading.header is None else None
    chosen = export[0] if export else workbooks.choose_sheet(sheets, reading.sheet)
    sheet = chosen if len(sheets) > 1 else None
    notes += [f"Read the sheet {sheet!r}."] if sheet else []
    if export:
        return _declared(Declared(export[1]), notes, sheet)
    notes += workbooks.unseen_in(surveys[chosen]) if chosen in surveys else []
    return Found(find_table(sheet_grid(sheets.pop(chosen)), reading, wary, False, notes), sheet=sheet)


def _from_text(
    text: str, allowance: limits.Allowance, reading: Reading, wary: bool, notes: list[str]
) -> Found:
    text = dialects.with_doubled_quotes(text)
    text, separator = (text, reading.separator) if reading.separator else dialects.find_separator(text)
    opening = list(cells.sample_rows(text, separator).values())
    if reading.header is None and (layout := recognise(opening, separator == ",")):
        allowance.spend_on_cells(text.count("\n"), max(map(len, opening)))
        if export := read_whole(cells.text_sheet(text, separator), layout, reading, wary, notes):
            return _declared(Declared(export[1]), notes, export[0] or None)

    text = dialects.with_stray_quotes_kept(text, separator)
    quoted = dialects.quotes_words(text)
    literal: tuple[str, ...] = ()
    if quoted and "NA" in text and (wary or '"NA"' in text or "NA" not in reading.literal):
        emptied = dialects.without_bare_na(text, separator)
        if emptied != text:
            text, literal = emptied, ("NA",)
            notes.append(
                "Read 'NA' as missing where it has no quotation marks, as R writes it. "
                "If it is a value, give the option literal: NA"
            )
    grid = text_grid(text, separator, allowance, tell_blanks=wary or reading.all_rows)
    frame = find_table(grid, reading, wary, separator == "," and not quoted, notes)
    if separator == " " and not reading.separator:
        _refuse_short_rows(frame)
    return Found(frame, separator=separator, literal=literal)


def _refuse_short_rows(frame: pd.DataFrame) -> None:
    """Between runs of spaces an empty cell leaves no trace, and the later ones would move left."""
    if (short := frame.iloc[:, 0].notna() & frame.iloc[:, -1].isna()).any():
        raise ComiteError(
            f"There are too few cells in {name_rows(frame.index[short])}, and spaces do not show which are "
            "empty. Write NA in them or, if they are the last ones, give a space as the option separator."
        )
