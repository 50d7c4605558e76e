"""From a file's bytes to text, and from text to rows of raw cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.encodings import WESTERN, detect_encoding

Cell = str | float  # stripped text, "" if empty, or a number that a workbook stores
Sheets = dict[str, list[list[Cell]]]  # a text file is one sheet, named "". Rows may differ in length

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 2**20


def signature(path: Path) -> bytes:
    """A file's first bytes, which tell its format better than its name does."""
    if not path.is_file():
        raise ComiteError(f"There is no file {path}.")
    limits.check(path.stat().st_size, limits.BYTES, "bytes")
    with path.open("rb") as file:
        return file.read(4)


def decode(content: bytes, encoding: str | None, notes: list[str], favoured: str = WESTERN) -> str:
    """A file's text, with "\\n" ending its lines."""
    chosen = encoding or detect_encoding(content, favoured)
    advice = "Give the option encoding, or save it as CSV in UTF-8, xlsx, Parquet or ARFF."
    try:
        text = content.decode(chosen)
    except LookupError:
        raise ComiteError(f"There is no encoding {encoding!r}. Some are utf-8, cp1252 and cp1251.") from None
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ComiteError(f"The file is not text in {chosen}, at line {line:,}. {advice}") from None
    if "\0" in text:
        raise ComiteError(f"The file is not text in {chosen}, or has NUL bytes. {advice}")
    if not encoding and not text.isascii() and not chosen.lower().startswith("utf"):
        example = re.findall(r"\w{0,12}[^\0-\x7f]\w{0,12}", text[:_SAMPLE_CHARACTERS])[:1]
        notes.append(
            f"Read the text as {chosen}{''.join(f', as in {word!r}' for word in example)}. "
            "If that is wrong, give the option encoding."
        )
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")


def split_rows(text: str, separator: str) -> Iterator[list[str]]:
    return (row for _, row in _rows_by_line(text, separator))


def sample_rows(text: str, separator: str) -> dict[int, list[str]]:
    """The first rows that hold anything, by the line on which each ends."""
    rows = _rows_by_line(text[:_SAMPLE_CHARACTERS], separator)
    return dict(islice(((line, row) for line, row in rows if any(row)), _SAMPLE_ROWS))


def _rows_by_line(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """A space as the separator stands for any run of spaces."""
    lines = io.StringIO(text)
    rows = csv.reader(
        map(str.strip, lines) if separator == " " else lines, delimiter=separator, skipinitialspace=True
    )
    try:
        for row in rows:
            yield rows.line_num, row
    except csv.Error as error:
        raise ComiteError(
            f"A cell runs on to line {rows.line_num}: is a quotation mark left open?"
        ) from error


def text_sheet(text: str, separator: str) -> Sheets:
    return {"": [[cell.strip() for cell in row] for row in split_rows(text, separator)]}
