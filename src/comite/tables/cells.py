"""The raw cells of a delimited text file or a workbook, before anything is made of them."""

import csv
import datetime
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from charset_normalizer import from_bytes
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from comite.errors import ComiteError
from comite.tables import limits

Cell = str | float
SEPARATORS = "\t;|,"
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2**20
_HINT = re.compile(r'"?sep=(.)"?[\t;,]*(?=\n)', re.IGNORECASE)  # Excel's own first line


def read_sheets(path: Path, encoding: str | None = None) -> dict[str, list[list[Cell]]]:
    """Rows of cells by sheet; a text file is one sheet, named "". Rows may differ in length.

    A cell is stripped text, "" if empty, or a float where a workbook stores a number.
    """
    if is_workbook(path):
        return read_workbook(path)
    text, separator = find_separator(read_text(path, encoding))
    return {"": [[cell.strip() for cell in row] for row in split_rows(text, separator)]}


def signature(path: Path) -> bytes:
    """A file's first bytes, which tell its format better than its name does."""
    if not path.is_file():
        raise ComiteError(f"There is no file {path}.")
    limits.check(path.stat().st_size, limits.BYTES, "bytes")
    with path.open("rb") as file:
        return file.read(4)


def is_workbook(path: Path) -> bool:
    return signature(path) in (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path) -> dict[str, list[list[Cell]]]:
    """The visible sheets of an xlsx, xls or ods file."""
    sheets = {}
    try:
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                limits.check_shape(sheet.total_height, sheet.total_width)
                rows = sheet.to_python(skip_empty_area=False)
                sheets[about.name] = [[_cell(value) for value in row] for row in rows]
    except CalamineError as error:
        raise ComiteError(f"{path.name} is an archive, or a damaged or locked workbook: {error}") from error
    return sheets


def _cell(value: object) -> Cell:
    if isinstance(value, bool | str | datetime.date | datetime.time | datetime.timedelta):
        return str(value).strip()
    return float(value)  # type: ignore[arg-type]


def read_text(path: Path, encoding: str | None = None) -> str:
    """A file's text, with "\\n" ending its lines."""
    encodings = [encoding.removesuffix("-sig")] if encoding else ["utf_8", "utf_16", "cp1252"]
    match = from_bytes(path.read_bytes(), cp_isolation=encodings, threshold=10).best()
    if match is None or "\0" in (text := str(match)):
        raise ComiteError(
            f"{path.name} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}, or has NUL bytes. "
            "Name its encoding, or save it as CSV in UTF-8, xlsx, xls, Parquet or ARFF."
        )
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    """A space as the separator stands for any run of spaces."""
    lines = io.StringIO(text)
    rows = csv.reader(
        map(str.strip, lines) if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )
    try:
        yield from rows
    except csv.Error as error:
        raise ComiteError(
            f"A cell runs on to line {rows.line_num}: is a quotation mark left open?"
        ) from error


def sample_rows(text: str, separator: str) -> list[list[str]]:
    """The first rows that hold anything."""
    rows = split_rows(text[:_SAMPLE_CHARACTERS], separator)
    return list(islice(filter(any, rows), _SAMPLE_ROWS))


def find_separator(text: str) -> tuple[str, str]:
    """The text with any `sep=` line blanked, and the separator that best makes a table of it."""
    if hint := _HINT.match(text):
        return text[hint.end() :], hint[1]
    samples = {separator: _try_sample(text, separator) for separator in SEPARATORS + " "}
    aligned = {separator: _aligned_rows(rows) for separator, rows in samples.items()}
    best = max(aligned[separator] for separator in SEPARATORS)
    if aligned[" "] > max(4 * best, 0.8 * len(samples[" "])):
        return text, " "
    plausible = [separator for separator in SEPARATORS if aligned[separator] >= 0.6 * best]
    return text, min(plausible, key=lambda separator: _unsplit_cells(samples[separator]))


def _try_sample(text: str, separator: str) -> list[list[str]]:
    """Under the wrong separator a wide row is one overlong cell, which is no fault of the file."""
    try:
        return sample_rows(text, separator)
    except ComiteError:
        return []


def _aligned_rows(rows: list[list[str]]) -> int:
    """How many rows share the commonest number of cells, if that is more than one."""
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)


def _unsplit_cells(rows: list[list[str]]) -> int:
    """Cells that still hold a separator. A comma between digits may be a decimal mark."""
    return sum(bool(re.search(r"[\t;|]|(?<!\d),|,(?!\d)", cell)) for row in rows for cell in row)
