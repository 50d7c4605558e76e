"""A whole sheet as a frame of text, built without a Python object for each cell of a large file.

The index is the row number that a spreadsheet would show. An empty cell is "", and a cell that its
line does not reach is NaN.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from itertools import islice

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.cells import Cell, sample_rows, split_rows
from comite.tables.numbers import without_mark

_BATCH = 20_000
ShapeCheck = Callable[[int, int], None]


def sheet_grid(rows: list[list[Cell]]) -> pd.DataFrame:
    texts = ([cell if isinstance(cell, str) else without_mark(cell) for cell in row] for row in rows)
    return _from_rows(texts, limits.check_shape)


def text_grid(text: str, separator: str, allowance: limits.Allowance, tell_blanks: bool) -> pd.DataFrame:
    """With `tell_blanks`, a blank line is sure to differ from a row of empty cells."""

    def check_shape(rows: int, columns: int) -> None:
        """Short rows are padded to the widest, so a small file can make a huge grid."""
        copy(allowance).spend_on_cells(rows, columns)

    end = len(text.rstrip("\n"))
    lines = text.count("\n", 0, end) + 1
    widths = Counter(map(len, sample_rows(text, separator).values()))
    width = max(widths, key=widths.__getitem__, default=1)
    check_shape(lines - 1, width)
    text = text[:end] if len(text) > end + 1 else text
    # Arrow is many times faster, but knows neither runs of spaces nor spaces before a quotation mark.
    awkward = separator == " " or not separator.isascii() or f'{separator} "' in text
    if awkward or not widths or (tell_blanks and "\n\n" in text):
        grid = _from_rows(split_rows(text, separator), check_shape)
    else:
        grid = _from_arrow(text, separator, width, check_shape)
    if len(grid) < lines:
        _refuse_open_quote(grid, separator, width, unpaired=text.count('"') % 2 == 1)
    return grid.apply(lambda column: column.str.strip())


def _from_rows(rows: Iterable[Sequence[str]], check_shape: ShapeCheck) -> pd.DataFrame:
    """In batches, so that few cells are Python strings at any time."""
    remaining = iter(rows)
    batches, widest = [pd.DataFrame()], 0
    while batch := list(islice(remaining, _BATCH)):
        width = max(map(len, batch))
        widest = max(widest, width)
        check_shape(_BATCH * (len(batches) - 1) + len(batch), widest)
        batches.append(pd.DataFrame([[*row, *[None] * (width - len(row))] for row in batch], dtype="str"))
    grid = pd.concat(batches, ignore_index=True).astype("str")
    return grid.set_axis(grid.index + 1)


def _from_arrow(text: str, separator: str, width: int, check_shape: ShapeCheck) -> pd.DataFrame:
    """Arrow takes the rows of the usual width. Titles, notes and ragged rows are put back in their places."""
    ragged: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        ragged[row.number] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(text.encode()),
            # Only a single thread knows the number of a row.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=2**24),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        raise ComiteError("A row runs on for megabytes: is a quotation mark left open?") from error
    numbers = pd.RangeIndex(1, len(table) + len(ragged) + 1)
    grid = table.to_pandas().set_axis(range(width), axis=1).set_axis(numbers.difference(list(ragged)))
    if not ragged:
        return grid
    others = _from_rows((next(split_rows(row, separator), []) for row in ragged.values()), check_shape)
    check_shape(len(numbers), others.shape[1])
    return pd.concat([grid, others.set_axis(list(ragged))]).astype("str").sort_index()


def _refuse_open_quote(grid: pd.DataFrame, separator: str, width: int, unpaired: bool) -> None:
    """A cell may hold line breaks, but one whose lines are shaped like rows has swallowed them."""
    least = 1 if unpaired or width > 4 else 3  # in a narrow table, a line of an address can pass for a row
    for _, column in grid.items():
        for number, cell in column[column.str.contains("\n", regex=False)].items():
            lines = cell.split("\n")[1:]
            n_rows = sum(line.count(separator) == width - 1 for line in lines)
            # Two ditto marks enclose whatever lies between their cells.
            is_ditto = {cell[0], cell[-1]} <= {separator, "\n"} and cell.count(separator) >= width - 1
            if width > 1 and (2 * n_rows >= max(len(lines), least) or (is_ditto and separator != " ")):
                raise ComiteError(f"Row {number} opens a quotation mark, and takes in the rows below it.")
