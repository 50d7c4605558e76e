"""The largest table that is taken."""

from comite.errors import ComiteError

BYTES = 2_000_000_000
ROWS = 5_000_000
COLUMNS = 5_000
CELLS = 150_000_000
CLASSES = 500
# A file may expand this many times, or to this many bytes if that is more. Real tables stay far below both.
EXPANSION, ALWAYS_ALLOWED = 1_000, 100_000_000
CELL_BYTES = 8  # what the smallest cell takes in memory


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise ComiteError(f"The table has {count:,} {things}, and the limit is {limit:,}.")


def check_shape(rows: int, columns: int) -> None:
    check(rows, ROWS, "rows")
    check(columns, COLUMNS, "columns")
    check(rows * columns, CELLS, "cells")


class Allowance:
    """The bytes that a file may still expand to. They are spent before they are allocated."""

    def __init__(self, file_size: int) -> None:
        self.limit = self.left = min(BYTES, max(ALWAYS_ALLOWED, EXPANSION * file_size))

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise ComiteError(
                f"The file expands to over {self.limit:,} bytes, the limit for a file of its size. "
                "If it really holds such a table, save that as plain CSV."
            )

    def spend_on_cells(self, rows: int, columns: int) -> None:
        """Cells have a limit of their own, so their bytes stop only a small file that claims many."""
        check_shape(rows, columns)
        if self.limit < BYTES:
            self.spend(rows * columns * CELL_BYTES)
