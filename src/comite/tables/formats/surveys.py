"""What a workbook's sheets hold, found out before their cells are loaded.

Calamine, which loads them, takes memory for every position up to the farthest cell and for every use of a
shared text. It also says nothing of hidden rows or of formulas.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from xml.parsers import expat

from comite.errors import ComiteError
from comite.tables import limits

Attributes = dict[str, str]
_POSITION_BYTES = 32
_ALWAYS_ALLOWED, _SPARSEST = 1_000_000, 50  # positions, and positions for each filled cell
_REFERENCE = re.compile(r"\$?([A-Z]{1,3})\$?([0-9]+)")
_TRUE = ("1", "true")


@dataclass
class Survey:
    """One sheet. Rows and columns count from 1."""

    rows: int = 0
    columns: int = 0
    filled: int = 0
    merged: list[int] = field(default_factory=list)  # the first row of each range
    hidden_rows: list[int] = field(default_factory=list)
    hidden_columns: int = 0
    uncomputed: list[int] = field(default_factory=list)  # the rows of formulas with no stored value
    results: set[bool] = field(default_factory=set)  # whether each formula's stored value is 0

    def add(self, row: int, column: int, cells: int = 1) -> None:
        self.rows, self.columns = max(self.rows, row), max(self.columns, column)
        self.filled += cells

    def check(self, name: str, allowance: limits.Allowance) -> None:
        if self.rows * self.columns > max(_ALWAYS_ALLOWED, _SPARSEST * self.filled):
            raise ComiteError(
                f"The sheet {name!r} reaches row {self.rows:,} and column {self.columns:,} with only "
                f"{self.filled:,} cells, which is past the limit. Delete the stray cells far from the table."
            )
        limits.check_shape(self.rows, self.columns)
        allowance.spend(self.rows * self.columns * _POSITION_BYTES)


def survey_zip(
    content: bytes, wanted: Callable[[list[str]], list[str]], allowance: limits.Allowance
) -> dict[str, Survey]:
    """Of an xlsx or ods file. `wanted` picks from the names of the visible sheets."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    allowance.spend(sum(member.file_size for member in archive.infolist()))
    if "content.xml" in archive.namelist():
        return _OdsScan(archive, "content.xml", allowance).surveys
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        raise ComiteError("The file is no xlsx, xls or ods workbook. Save it as one of these, or as CSV.")
    links = _elements(archive, parts["xl/_rels/workbook.xml.rels"], "Relationship")
    targets = {link["Id"]: posixpath.normpath(posixpath.join("/xl", link["Target"]))[1:] for link in links}
    sheets = {
        sheet["name"]: targets[sheet["id"]].lower()
        for sheet in _elements(archive, parts["xl/workbook.xml"], "sheet")
        if sheet.get("state", "visible") == "visible"
    }
    lengths = _text_lengths(archive, parts["xl/sharedstrings.xml"]) if "xl/sharedstrings.xml" in parts else []
    return {
        name: _XlsxScan(archive, parts[sheets[name]], lengths, allowance).survey
        for name in wanted(list(sheets))
    }


def survey_xls(content: bytes, allowance: limits.Allowance) -> dict[str, Survey]:
    """An xls file stores a value with every formula."""
    import xlrd

    book = xlrd.open_workbook(
        file_contents=content,
        logfile=io.StringIO(),
        formatting_info=True,
        ragged_rows=True,
        on_demand=True,
        ignore_workbook_corruption=True,
    )
    surveys = {}
    for sheet in book:
        survey = surveys[sheet.name] = Survey(
            merged=[first + 1 for first, *_ in sheet.merged_cells],
            hidden_rows=[row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden],
            hidden_columns=sum(about.hidden for about in sheet.colinfo_map.values()),
        )
        for row in range(sheet.nrows):
            cells = {column: cell for column, cell in enumerate(sheet.row_values(row), 1) if cell != ""}
            if cells:
                survey.add(row + 1, max(cells), len(cells))
                allowance.spend(sum(len(cell) for cell in cells.values() if isinstance(cell, str)))
        book.unload_sheet(sheet.name)
    return surveys


def _parse(
    archive: zipfile.ZipFile,
    part: str,
    start: Callable[[str, Attributes], None],
    text: Callable[[str], None] | None = None,
    end: Callable[[str], None] | None = None,
) -> None:
    """Streams a part through the handlers, which get the elements' names without their prefixes."""

    def refuse_entities(*_: object) -> None:
        raise ValueError("its XML declares a document type")

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_entities
    parser.StartElementHandler = lambda tag, attributes: start(tag.rpartition(":")[2], attributes)
    parser.CharacterDataHandler = text
    if end:
        parser.EndElementHandler = lambda tag: end(tag.rpartition(":")[2])
    with archive.open(part) as file:
        while chunk := file.read(2**22):
            parser.Parse(chunk)
    parser.Parse(b"", True)


def _unprefixed(attributes: Attributes) -> Attributes:
    return {name.rpartition(":")[2]: value for name, value in attributes.items()}


def _elements(archive: zipfile.ZipFile, part: str, wanted: str) -> list[Attributes]:
    found: list[Attributes] = []
    _parse(archive, part, lambda tag, about: found.append(_unprefixed(about)) if tag == wanted else None)
    return found


def _text_lengths(archive: zipfile.ZipFile, part: str) -> list[int]:
    lengths = [0]

    def add(text: str) -> None:
        lengths[-1] += len(text)

    _parse(archive, part, lambda tag, _: lengths.append(0) if tag == "si" else None, add)
    return lengths[1:]


class _XlsxScan:
    def __init__(self, archive: zipfile.ZipFile, part: str, lengths: list[int], allowance: limits.Allowance):
        self.survey, self.lengths, self.allowance = Survey(), lengths, allowance
        self.row = self.column = 0
        self.kind, self.value, self.formula, self.in_value = "", "", False, False
        _parse(archive, part, self.start, self.text, self.end)

    def start(self, tag: str, attributes: Attributes) -> None:
        self.in_value = tag in ("v", "t")
        if tag == "c":
            self.column += 1
            if "r" in attributes:
                self.row, self.column = _position(attributes["r"])
            self.kind, self.value, self.formula = attributes.get("t", ""), "", False
        elif tag == "f":
            self.formula = True
        elif tag == "v" and self.kind == "str":
            self.formula = False  # its result is stored, even if that is empty text
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
            if attributes.get("hidden") in _TRUE:
                self.survey.hidden_rows.append(self.row)
        elif tag == "col" and attributes.get("hidden") in _TRUE:
            self.survey.hidden_columns += int(attributes["max"]) - int(attributes["min"]) + 1
        elif tag == "mergeCell":
            self.survey.merged.append(_position(attributes["ref"])[0])

    def text(self, text: str) -> None:
        if self.in_value and len(self.value) < 20:
            self.value += text.strip()

    def end(self, tag: str) -> None:
        self.in_value = False
        if tag != "c":
            return
        if self.value or self.kind in ("str", "inlineStr"):
            self.survey.add(self.row, self.column)
        if self.value and self.kind == "s":
            self.allowance.spend(self.lengths[int(self.value)])
        elif self.formula and self.value:
            self.survey.results.add(self.value == "0")
        elif self.formula:
            self.survey.uncomputed.append(self.row)


def _position(reference: str) -> tuple[int, int]:
    if not (found := _REFERENCE.match(reference.upper())):
        raise ValueError(f"{reference[:20]!r} names no cell")
    column = 0
    for letter in found[1]:
        column = 26 * column + ord(letter) - ord("@")
    return int(found[2]), column


class _OdsScan:
    """A row or a cell may stand for any number of copies of itself."""

    def __init__(self, archive: zipfile.ZipFile, part: str, allowance: limits.Allowance):
        self.surveys: dict[str, Survey] = {}
        self.survey, self.allowance = Survey(), allowance
        self.row = self.column = 0
        self.height = self.copies = 1
        _parse(archive, part, self.start, lambda text: allowance.spend(len(text.strip()) * self.copies))

    def start(self, tag: str, attributes: Attributes) -> None:
        about = _unprefixed(attributes)
        hidden = about.get("visibility", "visible") != "visible"
        width = abs(int(about.get("number-columns-repeated", 1)))
        if tag == "table":
            self.survey = self.surveys.setdefault(about["name"], Survey())
            self.row = 0
        elif tag == "table-column":
            self.survey.hidden_columns += hidden * width
        elif tag == "table-row":
            self.height = abs(int(about.get("number-rows-repeated", 1)))
            self.survey.hidden_rows += [self.row + 1] * hidden
            self.row, self.column = self.row + self.height, 0
        elif tag in ("table-cell", "covered-table-cell"):
            self.column, self.copies = self.column + width, self.height * width
            if "value-type" in about:
                self.survey.add(self.row, self.column, self.copies)
                self.allowance.spend(len(about.get("string-value", "")) * self.copies)
            elif "formula" in about:
                self.survey.uncomputed.append(self.row)
            if {about.get(f"number-{side}-spanned", "1") for side in ("rows", "columns")} != {"1"}:
                self.survey.merged.append(self.row)
        elif tag == "s":  # a run of spaces
            self.allowance.spend(abs(int(about.get("c", 1))) * self.copies)
