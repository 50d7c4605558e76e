"""Read what a recipe asks of one export: TabNet, SIDRA, the Atlas, or a plain table of municipalities."""

import re
import warnings
from dataclasses import dataclass
from enum import StrEnum, auto
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil.export_formats import Cells, ExportTable, NumberedRows, cell_at, find_tables
from comite.papers.brazil.places import NOWHERE, STATES, Place, fold, is_region, text, ungroup
from comite.papers.brazil.recipe import Source
from comite.papers.brazil.values import check_total, parse_values
from comite.tables import limits
from comite.tables.cells import read_sheets

_VALUE = re.compile(r"[\d.,\s-]+")


class Kind(StrEnum):
    """What a row of values stands for. The last three are the reasons for dropping one."""

    PLACE = auto()
    TOTAL = auto()
    BRAZIL = auto()
    SUBTOTAL = "a state or region"
    NOWHERE = "municipality unknown"
    UNREADABLE = "no usable code or name"


class Record(NamedTuple):
    row: int
    label: str  # the place as the file writes it
    place: Place


@dataclass(frozen=True)
class Export:
    title: str
    headings: list[str]
    records: list[Record]
    values: pd.DataFrame  # the recipe's columns, by the records' rows
    dropped: list[tuple[int, str, str]]  # row, label, reason
    filtered_out: int
    totals: dict[str, str]


def read_export(path: Path, source: Source) -> Export:
    is_r_data = path.suffix.lower() in (".rda", ".rdata")
    sheets = _read_r_data(path) if is_r_data else read_sheets(path, source.encoding)
    table = _choose(find_tables(sheets, source.layout), source.sheet)
    rows, filtered_out = _select(table, source.where)

    records, dropped, kinds = [], [], {}
    for number, row in rows:
        names = list(filter(None, map(text, table.places.cells(row))))
        if place := table.places.place(row):
            _refuse_overflow(table, number, row)
            kinds[number] = Kind.PLACE
            records.append(Record(number, " ".join(names), place))
        elif _holds_values(table, row):  # or it is a note, a legend or the text of the page
            kinds[number] = kind = _kind([fold(cell) for cell in table.places.cells(row)])
            if kind not in (Kind.TOTAL, Kind.BRAZIL):
                dropped.append((number, " ".join(names), kind.value))
    if not records:
        raise ComiteError(f"no place has {source.where}")

    # Brazil's row totals the others only when they are the whole country.
    national = len({record.place.state for record in records}) == len(STATES)
    totals = [row for row, kind in kinds.items() if kind is Kind.TOTAL or (kind is Kind.BRAZIL and national)]
    parts = [row for row, kind in kinds.items() if kind in (Kind.PLACE, Kind.NOWHERE)]
    values = _values(table, [*parts, *totals], source)
    try:
        checked = {
            name: check_total(values.loc[parts, name], total, source.columns[name], source)
            for row in totals
            for name, total in values.loc[row].dropna().items()
        }
    except ComiteError as error:
        lost = next((row for row, kind in kinds.items() if kind is Kind.UNREADABLE), None)
        raise ComiteError(f"row {lost} has {Kind.UNREADABLE}, and {error}" if lost else str(error)) from None
    values = values.loc[[record.row for record in records]]
    return Export(table.title, table.headings, records, values, dropped, filtered_out, checked)


def _kind(names: list[str]) -> Kind:
    """Of a row that is no place, from its code, name and state."""
    if {"total", "total geral"}.intersection(names):
        return Kind.TOTAL
    if "brasil" in names:
        return Kind.BRAZIL
    if any(map(NOWHERE.search, names)):
        return Kind.NOWHERE
    return Kind.SUBTOTAL if is_region(names[1]) else Kind.UNREADABLE


def _values(table: ExportTable, numbers: list[int], source: Source) -> pd.DataFrame:
    rows = dict(table.rows)
    values = {}
    for name, heading in source.columns.items():
        column = table.column(heading)
        cells = pd.Series([cell_at(rows[number], column) for number in numbers], numbers, object)
        values[name] = parse_values(cells, heading, source)
    return pd.DataFrame(values)


def _read_r_data(path: Path) -> dict[str, list[list]]:
    """Each data frame in an R data file, as a sheet."""
    import rdata

    limits.check(path.stat().st_size, limits.BYTES, "bytes")
    try:
        with warnings.catch_warnings(action="ignore"):  # of R's classes, which a plain frame does not need
            objects = rdata.read_rda(path)
        return {
            name: [list(frame), *frame.to_numpy(object, na_value=None).tolist()]
            for name, frame in objects.items()
            if isinstance(frame, pd.DataFrame)
        } or {"": []}
    except Exception as error:  # the parser has no error type of its own
        raise ComiteError(f"it is damaged, or not an R data file ({error})") from error


def _choose(tables: dict[str, ExportTable], sheet: str | None) -> ExportTable:
    if not tables:
        raise ComiteError(
            "it holds no table of places: no header with Município, Código or UF is followed by "
            "rows with an IBGE code, a name with its state, or a state"
        )
    chosen = [table for name, table in tables.items() if sheet is None or fold(name) == fold(sheet)]
    if len(chosen) != 1:
        raise ComiteError(f"set `sheet` in the recipe to one of its tables, which are {list(tables)}")
    return chosen[0]


def _select(table: ExportTable, where: dict[str, str]) -> tuple[NumberedRows, int]:
    """The rows that pass the filter, and how many rows of values it leaves out."""
    rows = table.rows
    for heading, value in where.items():
        column, wanted = table.column(heading), fold(value)
        seen = dict.fromkeys(cell_at(row, column) for _, row in rows)
        spellings = {cell for cell in seen if wanted in (fold(cell), ungroup(fold(cell)))}
        if not spellings:
            others = list(filter(None, map(text, seen)))[:20]
            raise ComiteError(f"no row has {value!r} under {heading!r}, only {others}")
        rows = [(number, row) for number, row in rows if cell_at(row, column) in spellings]
    passed = {number for number, _ in rows}
    return rows, sum(number not in passed and _holds_values(table, row) for number, row in table.rows)


def _holds_values(table: ExportTable, row: Cells) -> bool:
    return any(_VALUE.fullmatch(text(cell)) for column, cell in enumerate(row) if column not in table.places)


def _refuse_overflow(table: ExportTable, number: int, row: Cells) -> None:
    if any(map(text, row[len(table.headings) :])):
        raise ComiteError(
            f"row {number} has more cells than the header, so its values may be in the wrong columns"
        )
