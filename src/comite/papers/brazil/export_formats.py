"""Find the table in a sheet by its content: the header names the places, and rows of places follow it."""

import csv
import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from comite.errors import ComiteError
from comite.papers.brazil.places import Place, fold, parse_municipality, parse_state, text
from comite.papers.brazil.recipe import Layout

Cells = Sequence[object]
NumberedRows = list[tuple[int, Cells]]  # each with its number in the file

_CODE = re.compile(
    r"(cod(igo)?\.?|co|cd|id)( ?(d[oe] )?(ibge|mun(icipio)?) ?[67]?){0,2}|ibge|(ibge|mun) code|code( muni)?"
)
_NAME = re.compile(
    r"((brasil|grande regiao|unidade da federacao),? (e )?)*(nome ?(d[oe] )?)?mun(ic\.?|icipios?)?"
    r"( (de )?(resid|ocorr|intern|notif|atend|estab)\w*)?"
    r"|nome|lugar|localidades?|(espacial|territorial)idades?"
)
_STATE = re.compile(r"ufn?|estado|sigla( da)? uf|(brasil e )?unidade da federacao")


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
    title: str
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
    places = None
    top = body = 0
    for index, (_, row) in enumerate(rows):
        if places and places.place(row):
            title = " ".join(text(cell) for _, above in rows[:top] for cell in above if text(cell))
            below = _unmerge(rows[body:]) if layout == "sidra" else rows[body:]
            return ExportTable(title, _headings(header), places, below)
        cells = _header_cells(row)
        found = _place_columns(cells)
        # SIDRA's lower header rows repeat the places' headings, or leave them blank.
        continues = places and layout == "sidra" and (found == places or not any(places.cells(cells)))
        if continues and index == body:
            header += [cells] if any(cells) else []
            body += 1
        # Under a header of municipalities, UF is SIDRA's mark for a state's row and no new header.
        elif found and not (found.by_state and places and not places.by_state):
            header, places, top, body = [cells], found, index, index + 1
    return None


def _header_cells(row: Cells) -> list[str]:
    cells = [text(cell) for cell in row]
    filled = list(filter(None, cells))
    if len(filled) == 1 and filled[0].startswith('"') and '";"' in filled[0]:
        return next(csv.reader([" ".join(filled[0].split())], delimiter=";"))  # a line saved as one cell
    return cells


def _place_columns(cells: list[str]) -> PlaceColumns | None:
    if sum(map(bool, cells)) < 2:
        return None
    found = [
        next((index for index, cell in enumerate(cells) if heading.fullmatch(fold(cell))), None)
        for heading in (_CODE, _NAME, _STATE)
    ]
    return None if found == [None] * 3 else PlaceColumns(*found)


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
