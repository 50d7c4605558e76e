"""What each row below an export's header stands for."""

import re
from enum import StrEnum, auto

from comite.errors import ComiteError
from comite.tables.exports.layouts import Cells, ExportTable, NumberedRows
from comite.tables.exports.places import NOWHERE, STATES, Place, fold, is_region, text

_VALUE = re.compile(r"[\d.,\s-]+")


class Kind(StrEnum):
    """What a row of values stands for. The last three are the reasons for dropping one."""

    PLACE = auto()
    TOTAL = auto()
    BRAZIL = auto()
    SUBTOTAL = "a state or region"
    NOWHERE = "municipality unknown"
    UNREADABLE = "no usable code or name"


def sort_rows(table: ExportTable, rows: NumberedRows) -> tuple[dict[int, Kind], dict[int, Place]]:
    """The kind of each row of values, and the place of each that has one.

    The other rows are notes, legends or the text of a page.
    """
    kinds, places = {}, {}
    for number, row in rows:
        if place := table.places.place(row):
            if any(map(text, row[len(table.headings) :])):
                raise ComiteError(
                    f"row {number} has more cells than the header, so its values may be in the wrong columns"
                )
            kinds[number], places[number] = Kind.PLACE, place
        elif holds_values(table, row):
            kinds[number] = _kind([fold(cell) for cell in table.places.cells(row)])
    return kinds, places


def totals_and_parts(kinds: dict[int, Kind], places: dict[int, Place]) -> tuple[list[int], list[int]]:
    """The rows that are totals, and those that they add up. Brazil's row totals only the whole country."""
    national = len({place.state for place in places.values()}) == len(STATES)
    totals = [row for row, kind in kinds.items() if kind is Kind.TOTAL or (kind is Kind.BRAZIL and national)]
    return totals, [row for row, kind in kinds.items() if kind in (Kind.PLACE, Kind.NOWHERE)]


def holds_values(table: ExportTable, row: Cells) -> bool:
    return any(_VALUE.fullmatch(text(cell)) for column, cell in enumerate(row) if column not in table.places)


def _kind(names: list[str]) -> Kind:
    """Of a row that is no place, from its code, name and state."""
    if {"total", "total geral"}.intersection(names):
        return Kind.TOTAL
    if "brasil" in names:
        return Kind.BRAZIL
    if any(map(NOWHERE.search, names)):
        return Kind.NOWHERE
    return Kind.SUBTOTAL if is_region(names[1]) else Kind.UNREADABLE
