"""Read what a recipe asks of one export: TabNet, SIDRA, the Atlas, or a plain table of municipalities."""

import io
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil.recipe import Source
from comite.tables.cells import signature
from comite.tables.exports.coverage import scope_of, uncovered_rows
from comite.tables.exports.layouts import Cells, ExportTable, NumberedRows, cell_at, choose_table, find_tables
from comite.tables.exports.places import Place, fold, text, ungroup
from comite.tables.exports.rows import Kind, holds_values, sort_rows, totals_and_parts
from comite.tables.exports.values import SHORT, are_words, check_total, column_cells, parse_values
from comite.tables.formats.compression import read_bytes
from comite.tables.missing import among_numbers
from comite.tables.sources import read_sheets
from comite.tables.typed import as_written


class Record(NamedTuple):
    row: int
    label: str  # the place as the file writes it
    place: Place


@dataclass(frozen=True)
class Export:
    title: list[str]
    headings: list[str]
    records: list[Record]
    values: pd.DataFrame  # the recipe's columns, by the records' rows
    dropped: list[tuple[int, str, str]]  # row, label, reason
    filtered_out: int
    totals: dict[str, str]
    uncovered: set[int]  # rows that are listed, but that the export is not about. Their values are missing
    complete_states: set[int]  # in which a municipality that is not listed has nothing to count


def read_export(path: Path, source: Source) -> Export:
    table = _open(path, source)
    rows, filtered_out = _select(table, source.where)
    kinds, places = sort_rows(table, rows)
    if not places:
        raise ComiteError(f"no place has {source.where}")
    cells = dict(rows)
    labels = {row: " ".join(filter(None, map(text, table.places.cells(cells[row])))) for row in kinds}
    records = [Record(row, labels[row], place) for row, place in places.items()]
    reasons = (Kind.SUBTOTAL, Kind.NOWHERE, Kind.UNREADABLE)
    dropped = [(row, labels[row], kind.value) for row, kind in kinds.items() if kind in reasons]
    values, totals = _checked_values(table, cells, kinds, places, source)

    uncovered = uncovered_rows(table, source.layout, places)
    for name in values.select_dtypes(float):
        values.loc[uncovered, name] = float("nan")
    set_aside = set(uncovered)
    listed = {place.state for row, place in places.items() if row not in set_aside}
    complete = listed & _complete_states(table, source, places, totals)
    return Export(
        table.title, table.headings, records, values, dropped, filtered_out, totals, set_aside, complete
    )


def _open(path: Path, source: Source) -> ExportTable:
    is_r_data = path.suffix.lower() in (".rda", ".rdata")
    sheets = _read_r_data(path) if is_r_data else read_sheets(path, source.encoding, source.sheet)
    if not (tables := find_tables(sheets, source.layout)):
        raise ComiteError(
            "it holds no table of places: no header with Município, Código or UF is followed by "
            "rows with an IBGE code, a name with its state, or a state"
        )
    return tables[choose_table(tables, source.sheet)]


def _checked_values(
    table: ExportTable,
    rows: dict[int, Cells],
    kinds: dict[int, Kind],
    places: dict[int, Place],
    source: Source,
) -> tuple[pd.DataFrame, dict[str, str]]:
    """The places' values, and how each column agrees with the total row."""
    totals, parts = totals_and_parts(kinds, places)
    values, checked = {}, {}
    for name, heading in source.columns.items():
        cells = column_cells(rows, [*parts, *totals], table.column(heading), heading)
        if name in source.nominal or are_words(cells):
            values[name] = as_written(cells.mask(among_numbers(cells)))
            continue
        values[name] = numbers = parse_values(cells, source.layout, source.decimal)
        try:
            for total in numbers[totals].dropna():
                checked[name] = check_total(numbers[parts], cells[parts], total, source.layout, source.rates)
        except ComiteError as error:
            lost = next((row for row, kind in kinds.items() if kind is Kind.UNREADABLE), None)
            raise ComiteError(
                f"row {lost} has {Kind.UNREADABLE}, and {error}" if lost else str(error)
            ) from None
    return pd.DataFrame(values).loc[list(places)], checked


def _complete_states(
    table: ExportTable, source: Source, places: dict[int, Place], totals: dict[str, str]
) -> frozenset[int]:
    """The states of which nothing shows that the export left out a municipality with something to count."""
    scope, last = scope_of(table, source.layout), max(places)
    if not scope.whole_states or SHORT in totals.values():  # the excess may belong to any municipality
        return frozenset()
    # TabNet ends a titled table with its total or its source. One that just stops was cut short.
    ended = totals or any(any(map(text, row)) for number, row in table.rows if number > last)
    return scope.states - {places[last].state} if scope.titled and not ended else scope.states


def _read_r_data(path: Path) -> dict[str, list[list]]:
    """Each data frame in an R data file, as a sheet."""
    import rdata

    signature(path)
    content, _ = read_bytes(path)  # the parser would expand it without limit
    try:
        with warnings.catch_warnings(action="ignore"):  # of R's classes, which a plain frame does not need
            objects = rdata.read_rda(io.BytesIO(content))
        return {
            name: [list(frame), *frame.to_numpy(object, na_value=None).tolist()]
            for name, frame in objects.items()
            if isinstance(frame, pd.DataFrame)
        } or {"": []}
    except Exception as error:  # the parser has no error type of its own
        raise ComiteError(f"it is damaged, or not an R data file ({error})") from error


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
    return rows, sum(number not in passed and holds_values(table, row) for number, row in table.rows)
