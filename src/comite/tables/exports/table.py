"""A whole export of TabNet or SIDRA as one table, with the rows and values that a recipe gets from it."""

import pandas as pd

from comite.errors import ComiteError
from comite.tables.cells import Sheets
from comite.tables.exports import values
from comite.tables.exports.coverage import uncovered_rows
from comite.tables.exports.layouts import ExportTable, choose_table, find_tables, find_titled_table
from comite.tables.exports.places import fold, text
from comite.tables.exports.rows import Kind, sort_rows, totals_and_parts
from comite.tables.reading import Layout, Reading
from comite.tables.spelling import name_rows
from comite.tables.typed import as_written

_PUBLISHERS = {"tabnet": "TabNet", "sidra": "SIDRA"}


def read_whole(
    sheets: Sheets, layout: Layout, reading: Reading, wary: bool, notes: list[str]
) -> tuple[str, pd.DataFrame] | None:
    """The table's name, and its columns as floats or text. None if the file holds no such table.

    With `wary`, only totals and notes are passed over.
    """
    tables = find_tables(sheets, layout)
    if not tables and layout == "tabnet":
        titled = {name: find_titled_table(list(enumerate(rows, 1))) for name, rows in sheets.items()}
        tables = {name: table for name, table in titled.items() if table}
    if not tables:
        return None
    try:
        name = choose_table(tables, reading.sheet if set(tables) != {""} else None)
        notes.append(
            f"Read the file as an export of {_PUBLISHERS[layout]}, without its titles and notes, and with "
            "'-' as 0. The option missing makes '-' missing, and the option header reads a plain table."
        )
        return name, _frame(tables[name], layout, reading, wary, notes)
    except ComiteError as error:
        raise ComiteError(f"In this export of {_PUBLISHERS[layout]}, {error}.") from None


def _frame(
    table: ExportTable, layout: Layout, reading: Reading, wary: bool, notes: list[str]
) -> pd.DataFrame:
    kinds, places = sort_rows(table, table.rows)
    totals, parts = totals_and_parts(kinds, places)
    unwanted = {Kind.TOTAL} if wary or not places else set(Kind) - {Kind.PLACE, Kind.UNREADABLE}
    skipped = [row for row, kind in kinds.items() if kind in unwanted and not reading.all_rows]
    if len(skipped) == len(kinds):
        raise ComiteError("there are no rows of data below the header")
    if skipped:
        notes.append(
            f"Skipped {name_rows(skipped)}: totals, or no municipality. The option all_rows keeps every row."
        )
    if (Kind.UNREADABLE in kinds.values()) and places:
        parts = []  # whether that row is one of them is unknown

    uncovered = [] if "-" in reading.literal else uncovered_rows(table, layout, places)
    if uncovered:
        notes.append(
            f"The zeros in {name_rows(uncovered)} are read as missing, since the export does not show that "
            "it covers those places. The option literal: - keeps them."
        )

    rows, nominal = dict(table.rows), set(map(fold, reading.nominal))
    columns, faults = {}, []
    for position, heading in enumerate(table.headings):
        cells = values.column_cells(rows, list(kinds), position, heading)
        if not heading and (cells == "").all():
            continue
        cells = cells.mask(cells.isin(reading.missing), "")
        if position in table.places or fold(heading) in nominal or values.are_words(cells):
            columns[position] = as_written(cells)
            continue
        numbers = values.parse_values(cells, layout, reading.decimal)
        columns[position] = numbers.mask(numbers.index.isin(uncovered))
        for total in numbers[totals].dropna() if places and parts else ():
            try:
                values.check_total(numbers[parts], cells[parts], total, layout, rates=True)
            except ComiteError as error:
                faults.append(f"Warning: {error}.")
    notes += faults[:1]
    return pd.DataFrame(columns).drop(skipped).set_axis([text(table.headings[at]) for at in columns], axis=1)
