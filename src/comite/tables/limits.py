"""The largest table that is taken."""

from comite.errors import ComiteError

BYTES = 2_000_000_000
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 150_000_000
CLASSES = 500


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ComiteError(f"The table has {count:,} {things}, and the limit is {limit:,}.")


def check_shape(rows: int, columns: int) -> None:
    check(rows, ROWS, "rows")
    check(columns, COLUMNS, "columns")
    check(rows * columns, CELLS, "cells")
