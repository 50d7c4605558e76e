"""Finds the table in a sheet: its rows of data, under their columns' names."""

import re

import pandas as pd

from comite.errors import ComiteError
from comite.tables import margins
from comite.tables.evidence import Sample, take_sample
from comite.tables.headers import header_line
from comite.tables.numbers import as_word, to_numbers
from comite.tables.reading import Reading
from comite.tables.spelling import name_rows, unique_names


def find_table(
    sheet: pd.DataFrame, reading: Reading, wary: bool, bare_commas: bool, notes: list[str]
) -> pd.DataFrame:
    """What is passed over goes into `notes`. With `wary`, every row that could be data is kept.

    `bare_commas` says that a row's extra cell may come from a decimal comma.
    """
    occupied = _filled(sheet).any(axis=1)
    grid = sheet if occupied.all() else sheet[occupied]
    if grid.empty:
        raise ComiteError("The file is empty.")
    header = reading.header
    if header and header not in grid.index:
        raise ComiteError(f"Row {header} is empty, so it cannot be the header.")
    sample = take_sample(grid.loc[header or 1 :], reading.missing)
    if header is None:
        line = header_line(sample)
        header = 0 if line is None else int(sample.rows[line])
        if line is not None and sample.typical(line).any():
            notes.append(
                f"Row {header} is the header, though partly like data. "
                "If it is data, give the option header: 0"
            )
    above = (
        grid.index[grid.index < header] if header or reading.all_rows else sample.rows[margins.titles(sample)]
    )
    if reading.header is None and not header and list(above) == [1] and 2 in grid.index:
        _refuse_lone_heading(sample)
    body = grid.loc[max([header, *above]) + 1 :]
    if len(above):
        notes.append(f"Skipped {name_rows(above)}: above the table. The option header names its first row.")
    if not reading.all_rows and len(body):
        body = _without_margins(body, sample, grid.loc[header] if header else None, wary, notes)
    if body.empty:
        raise ComiteError("The file has no rows of data below its header.")
    if not header:
        notes.append(
            "No row names the columns, so they are column_1, column_2 and so on. "
            "If one does, give its number as the option header."
        )
    names = (
        grid.loc[header]
        if header
        else pd.Series("", body.columns[: body.count(axis=1).median().round().astype(int)])
    )
    table = _name_columns(body, names.reindex(body.columns), bare_commas, notes)
    empty = sheet[~occupied].loc[header + 1 if header else table.index[0] :]
    return _with_empty_rows(table, empty, grid.index[-1], wary or reading.all_rows, notes)


def _filled(grid: pd.DataFrame) -> pd.DataFrame:
    return grid.notna() & (grid != "")


def _refuse_lone_heading(sample: Sample) -> None:
    if sample.reached[0] == 1 and sample.reached.max() == 2:
        raise ComiteError(
            "Row 1 has one cell, and the rows below have two. If it is a title, give the option header: 0. "
            "If it names the only column, give as the option separator a character that no value holds."
        )


def _without_margins(
    body: pd.DataFrame, sample: Sample, header: pd.Series | None, wary: bool, notes: list[str]
) -> pd.DataFrame:
    def skip(rows: pd.Index, reason: str) -> None:
        nonlocal body
        if len(rows):
            notes.append(f"Skipped {name_rows(rows)}: {reason}. The option all_rows keeps every row.")
            body = body.drop(rows)

    def lines() -> list[int]:
        return [line for line, kept in enumerate(sample.rows.isin(body.index)) if kept]

    if header is not None:
        skip(margins.repeats(header, body), "the header again")
    skip(margins.comments(sample, body, wary), "comments")
    if header is not None:
        skip(sample.rows[margins.second_header(sample, lines(), wary)], "a second header")
        skip(sample.rows[margins.top_notes(sample, lines())], "notes below the header")
    skip(sample.rows[margins.footer(sample, body, lines(), wary, notes)], "totals or notes")
    return body


def _with_empty_rows(
    table: pd.DataFrame, empty: pd.DataFrame, end: int, keep: bool, notes: list[str]
) -> pd.DataFrame:
    """A row of separators may be a row with every value missing. Several at the end are only padding."""
    inside = empty.index < table.index[-1]
    if end == table.index[-1] and (~inside).sum() == 1:
        inside[-1] = True
    rows = empty.index[inside & ((empty.count(axis=1) > 1) | (empty.shape[1] == 1))]
    if not len(rows):
        return table
    if not keep:
        notes.append(f"Skipped {name_rows(rows)}: empty.")
        return table
    notes.append(f"Every value is missing in {name_rows(rows)}.")
    return table.reindex(table.index.union(rows))


def _are_row_names(first: pd.Series, bare_commas: bool) -> bool:
    """Beside bare commas only words or a count: other numbers may be the whole parts of decimals."""
    numbers = to_numbers(first)
    counts = len(first) > 2 and (numbers.diff().iloc[1:] == 1).all()
    whole = not bare_commas and (numbers % 1 == 0).all()
    return first.is_unique and bool(numbers.isna().all() or counts or whole)


def _name_columns(body: pd.DataFrame, names: pd.Series, bare_commas: bool, notes: list[str]) -> pd.DataFrame:
    filled = _filled(body)
    named = names.index[names.notna() & (names != "")]
    last = named.max() if len(named) else names.count() - 1
    beyond = filled.loc[:, last + 1 :].any(axis=1)
    one_more = len(named) and last == names.count() - 1 and (body.count(axis=1) == last + 2).all()
    if beyond.any() and one_more and _are_row_names(body[0], bare_commas):
        names = names.shift(1, fill_value="")
        notes.append(
            "The header is one name short, so the first column holds the rows' names, as R writes them."
        )
    elif beyond.any() and (2 * beyond.sum() < len(body) or pd.isna(names[last + 1])):
        raise ComiteError(
            f"There are more cells than the table's {last + 1} columns in {name_rows(body.index[beyond])}. "
            "Name every column, and put quotation marks around a value that holds the separator."
        )
    used = filled.any() | (names.notna() & (names != ""))
    body = body.loc[:, used]
    if (short := body.iloc[:, -1].isna()).any():
        notes.append(
            f"There are too few cells in {name_rows(body.index[short])}: the last ones count as missing."
        )
    written = [re.sub(r"^([0-9]+)\.0$", r"\1", as_word(name)) for name in names[used].fillna("")]
    if not any(name.startswith("# ") for name in written[1:]):  # as NumPy writes a header
        written[0] = (
            written[0] if re.match(r"# (\d|of\b|de\b)", written[0]) else written[0].removeprefix("# ")
        )
    return body.set_axis(unique_names(written, notes), axis=1)
