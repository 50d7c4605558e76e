"""Read what a recipe asks of one export: TabNet, SIDRA, the Atlas, or a plain table of municipalities."""

import re
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from comite.bases import limits
from comite.bases.brazil.layouts import Cells, Rows, Table, cell_at, find_tables
from comite.bases.brazil.places import NOWHERE, STATES, Place, fold, text
from comite.bases.brazil.recipe import Source
from comite.bases.brazil.values import check_total, parse_values
from comite.bases.cells import read_sheets
from comite.errors import ComiteError

_TOTAL = {"total", "total geral", "brasil"}
_VALUE = re.compile(r"[\d.,\s-]+")


class Record(NamedTuple):
    row: int
    label: str  # the place as the file writes it
    place: Place
    values: list[float]


@dataclass(frozen=True)
class Export:
    title: str
    headings: list[str]
    columns: list[str]  # the recipe's names for each record's values
    records: list[Record]
    dropped: list[tuple[int, str, str]]  # row, label, reason
    filtered_out: int
    totals: dict[str, str]


def read_export(path: Path, source: Source) -> Export:
    sheets = _read_r_data(path) if path.suffix.lower() in (".rda", ".rdata") else None
    table = _choose(find_tables(sheets or read_sheets(path, source.encoding), source.layout), source.sheet)
    columns = {name: table.column(heading) for name, heading in source.columns.items()}
    rows, filtered_out = _select(table, source.where)

    labels, places, cells, dropped = {}, {}, {}, []
    nowhere, totals = [], {}
    for number, row in rows:
        named = list(filter(None, map(text, table.places.cells(row))))
        labels[number] = label = " ".join(named)
        if place := table.places.place(row):
            _refuse_overflow(table, number, row)
            places[number] = place
        elif not _holds_values(table, row):
            continue  # a note, a legend or the text of the page
        elif kind := _TOTAL.intersection(map(fold, named)):
            totals[number] = min(kind)
        elif NOWHERE.search(fold(label)):
            nowhere.append(number)
            dropped.append((number, label, "municipality unknown"))
        else:
            dropped.append((number, label, "no usable code or name"))
            continue
        cells[number] = [cell_at(row, column) for column in columns.values()]
    if not places:
        raise ComiteError(f"no place has {source.where}")

    values = parse_values(pd.DataFrame(list(cells.values()), list(cells), list(columns), object), source)
    parts = values.loc[[*places, *nowhere]]
    # Brazil's row totals the others only when they are the whole country.
    national = len({place.state for place in places.values()}) == len(STATES)
    comparable = [number for number, kind in totals.items() if national or kind != "brasil"]
    checked = {
        name: check_total(parts[name], total, source)
        for number in comparable[-1:]
        for name, total in values.loc[number].dropna().items()
    }
    records = [
        Record(number, labels[number], place, numbers)
        for (number, place), numbers in zip(places.items(), parts.to_numpy().tolist(), strict=False)
    ]
    return Export(table.title, table.headings, list(columns), records, dropped, filtered_out, checked)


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


def _choose(tables: dict[str, Table], sheet: str | None) -> Table:
    if not tables:
        raise ComiteError(
            "it holds no table of places: no header with Município, Código or UF is followed by "
            "rows with an IBGE code, a name with its state, or a state"
        )
    chosen = [table for name, table in tables.items() if sheet is None or fold(name) == fold(sheet)]
    if len(chosen) != 1:
        raise ComiteError(f"set `sheet` in the recipe to one of its tables, which are {list(tables)}")
    return chosen[0]


def _select(table: Table, where: dict[str, str]) -> tuple[Rows, int]:
    """The rows that pass the filter, and how many rows of values it leaves out."""
    rows = table.rows
    for heading, value in where.items():
        column, wanted = table.column(heading), fold(value)
        kept = [(number, row) for number, row in rows if fold(cell_at(row, column)) == wanted]
        if not kept:
            seen = dict.fromkeys(text(cell_at(row, column)) for _, row in rows)
            raise ComiteError(f"no row has {value!r} under {heading!r}, only {list(filter(None, seen))[:20]}")
        rows = kept
    passed = {number for number, _ in rows}
    return rows, sum(number not in passed and _holds_values(table, row) for number, row in table.rows)


def _holds_values(table: Table, row: Cells) -> bool:
    return any(_VALUE.fullmatch(text(cell)) for column, cell in enumerate(row) if column not in table.places)


def _refuse_overflow(table: Table, number: int, row: Cells) -> None:
    if any(map(text, row[len(table.headings) :])):
        raise ComiteError(
            f"row {number} has more cells than the header, so its values may be in the wrong columns"
        )
