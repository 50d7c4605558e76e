"""Find the table in a sheet by its content: the header names the places, and rows of places follow it."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import NamedTuple

from comite.errors import ComiteError
from comite.tables.cells import split_rows
from comite.tables.exports.places import Place, fold, parse_municipality, parse_state, text
from comite.tables.reading import Layout

Cells = Sequence[object]
NumberedRows = list[tuple[int, Cells]]  # each with its number in the file

_CODE = re.compile(
    r"(cod(igo)?\.?|co|cd|id)( ?(d[oe] )?(ibge|mun(ic\.?|icipio)?) ?[67]?){0,2}"
    r"|ibge|(ibge|mun) code|code( muni)?"
    r"|(cod(igo)?\.?|co|cd|id) ?(d[oe] )?(ibge|mun)\b.{0,30}|(cod(igo)?\.?|co|cd|id) ?(d[oe] )?munic.{0,30}"
    r"|(cd )?geoc(odigo|odm|mu)( .{0,30})?|codmun\w*"
)
_NAME = re.compile(
    r"((brasil|grande regiao|unidade da federacao),? (e )?)*((nome|nm|no) ?(d[oe] )?)?mun(ic\.?|icipios?)?"
    r"( (de )?(resid|ocorr|intern|notif|atend|estab)\w*)?"
    r"|nome|lugar|localidades?|(espacial|territorial)idades?"
)
_STATE = re.compile(r"ufn?|estado|(sigla|sg|nome|nm)( da)? uf|(brasil e )?unidade da federacao")
_OPENING = 40  # rows, within which an export shows what it is


class PlaceColumns(NamedTuple):
    """Positions of the columns that say where a row is; None for those that the table lacks."""

    code: int | None
    name: int | None
    state: int | None

    @property
    def by_state(self) -> bool:
        return self.code is None and self.name is None

    def cells(self, row: Cells) -> list[object]:
        return [cell_at(row, column) for column in self]

    def place(self, row: Cells) -> Place | None:
        code, name, state = map(fold, self.cells(row))
        if self.name is None and len(code) <= 2:
            return parse_state(state)
        return parse_municipality(code, name, state)


@dataclass(frozen=True)
class ExportTable:
    title: list[str]  # its lines
    headings: list[str]
    places: PlaceColumns
    rows: NumberedRows  # all that follows the header, notes included

    def column(self, heading: str) -> int:
        found = [index for index, ours in enumerate(self.headings) if fold(ours) == fold(heading)]
        if len(found) > 1:
            raise ComiteError(f"{len(found)} columns are headed {heading!r}; keep only one")
        if not found:
            nearest = difflib.get_close_matches(heading, list(filter(None, self.headings)), n=8, cutoff=0)
            raise ComiteError(f"no column is headed {heading!r}; the nearest headings are {nearest}")
        return found[0]


def cell_at(row: Cells, column: int | None) -> object:
    return row[column] if column is not None and column < len(row) else None


def find_tables(sheets: dict[str, list[list]], layout: Layout) -> dict[str, ExportTable]:
    """The tables of places in a file, by the name of their sheet."""
    return {
        name: table
        for sheet, grid in sheets.items()
        for name, rows in _sections(sheet, list(enumerate(grid, start=1)), layout)
        if (table := _find_table(rows, layout))
    }


def _sections(sheet: str, rows: NumberedRows, layout: Layout) -> Iterator[tuple[str, NumberedRows]]:
    """Where SIDRA's workbook has a sheet for each variable, its CSV has one table below another."""
    firsts = (fold(cell_at(row, 0)) for _, row in rows) if layout == "sidra" else ()
    starts = [index for index, first in enumerate(firsts) if first.startswith("variavel - ")]
    if len(starts) < 2:
        yield sheet, rows
        return
    for start, end in pairwise([*starts, len(rows)]):
        yield text(rows[start][1][0])[len("variavel - ") :], rows[start:end]


def _find_table(rows: NumberedRows, layout: Layout) -> ExportTable | None:
    header: list[list[str]] = []
    choices: list[PlaceColumns] = []
    top = body = 0
    for index, (_, row) in enumerate(rows):
        if places := _best(choices, row):
            below = _unmerge(rows[body:]) if layout == "sidra" else rows[body:]
            return ExportTable(_lines(rows[:top]), _headings(header), places, below)
        cells = _header_cells(row)
        found = _place_columns(cells)
        # SIDRA's lower header rows repeat the places' headings, or leave them blank.
        continues = choices and layout == "sidra" and (found == choices or not any(choices[0].cells(cells)))
        if continues and index == body:
            header += [cells] if any(cells) else []
            body += 1
        # Under a header of municipalities, UF is SIDRA's mark for a state's row and no new header.
        elif found and not (found[0].by_state and choices and not choices[0].by_state):
            header, choices, top, body = [cells], found, index, index + 1
    return None


def _best(choices: list[PlaceColumns], row: Cells) -> PlaceColumns | None:
    """Several headings may promise a code or a name. Those count whose cells hold one."""

    def merit(places: PlaceColumns) -> tuple[bool, bool]:
        place = places.place(row) or Place(0)
        return bool(place.code), any(map(str.isalpha, place.name))

    return max((places for places in choices if places.place(row)), key=merit, default=None)


def find_titled_table(rows: NumberedRows) -> ExportTable | None:
    """TabNet's table of anything but places. Its title names the first heading: "Óbitos por Sexo"."""
    for index, (_, row) in enumerate(rows[:_OPENING]):
        cells, title = _header_cells(row), _lines(rows[:index])
        first = next((column for column, cell in enumerate(cells) if cell), 0)
        if sum(map(bool, cells)) > 1 and any(
            f" {by} {fold(cells[first])}" in fold(" ".join(title)) for by in ("por", "segundo")
        ):
            return ExportTable(title, cells, PlaceColumns(None, first, None), rows[index + 1 :])
    return None


def _lines(rows: NumberedRows) -> list[str]:
    return [line for _, row in rows if (line := " ".join(filter(None, map(text, row))))]


def recognise(opening: Sequence[Cells], comma_separated: bool) -> Layout | None:
    """Whether a sheet's first rows are those of TabNet or SIDRA."""
    rows = list(enumerate(opening[:_OPENING]))
    lines = [fold(line[:200]) for line in _lines([(number, row[:10]) for number, row in rows])]
    # Anybody may number a table, but SIDRA also names its variable, in a title or in the header.
    numbered = any(re.match(r"tabela \d+ - ", line) for line in lines[:3])
    if any(line.startswith("variavel - ") or (numbered and "variavel" in line) for line in lines[:8]):
        return "sidra"
    period = next((index for index, line in enumerate(lines) if is_period(line)), 0)
    if any(re.search(r" por | segundo |datasus|tabnet", line) for line in lines[:period]):
        return "tabnet"
    # With its title lost, it still has code and name in one cell, and nothing but values beside them.
    if comma_separated or not any(re.search(r"\bmunicipio\b", line) for line in lines):
        return None
    table = _find_table(rows, "tabnet")
    listed = [row for _, row in table.rows if table.places.place(row)] if table else []
    labelled = all(re.match(r"\d{6} \D", text(row[0])) for row in listed)
    bare = not any(re.search(r"[^\W\d]", text(cell)) for row in listed for cell in row[1:])
    return "tabnet" if listed and labelled and bare else None


def is_period(line: str) -> bool:
    """Whether a folded line is the one that ends TabNet's title."""
    return bool(re.match(r"periodo ?:", line))


def _header_cells(row: Cells) -> list[str]:
    cells = [text(cell) for cell in row]
    filled = list(filter(None, cells))
    if len(filled) == 1 and filled[0].startswith('"') and '";"' in filled[0]:
        return next(split_rows(" ".join(filled[0].split()), ";"))  # a line saved as one cell
    return cells


def _place_columns(cells: list[str]) -> list[PlaceColumns]:
    """Each way in which a row, if it is a header, may name the places."""
    if sum(map(bool, cells)) < 2:
        return []
    codes, names, states = (
        [index for index, cell in enumerate(cells) if heading.fullmatch(fold(cell))][:4]
        for heading in (_CODE, _NAME, _STATE)
    )
    columns: list[Sequence[int | None]] = [codes or [None], names or [None], states[:1] or [None]]
    return [PlaceColumns(*choice) for choice in product(*columns)] if codes or names or states else []


def _headings(header: list[list[str]]) -> list[str]:
    """One heading a column. SIDRA's top row names the dimensions and each row below is one: 2000 / Total."""
    width = max(map(len, header))
    top, *levels = (row + [""] * (width - len(row)) for row in header)
    for level in levels[:-1]:
        for column in range(1, width):
            level[column] = level[column] or level[column - 1]  # a merged cell spans to the right
    return [
        " / ".join(parts) if parts and parts[-1] not in ("", name) else name
        for name, *parts in zip(top, *levels, strict=True)
    ]


def _unmerge(rows: NumberedRows) -> NumberedRows:
    """SIDRA writes a municipality once, in a cell that spans all its rows."""
    unmerged: NumberedRows = []
    above: Cells = ()
    for number, row in rows:
        filled = [column for column, cell in enumerate(row) if text(cell)]
        if len(filled) > 1:
            row = above = [*(cell_at(above, column) for column in range(filled[0])), *row[filled[0] :]]
        unmerged.append((number, row))
    return unmerged


def choose_table(tables: dict[str, ExportTable], sheet: str | None) -> str:
    chosen = [name for name in tables if sheet is None or fold(name) == fold(sheet)]
    if len(chosen) != 1:
        raise ComiteError(f"set `sheet` to one of its tables, which are {list(tables)}")
    return chosen[0]
