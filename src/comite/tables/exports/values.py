"""An export's cells as numbers, and those numbers against the export's own total."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables.exports.layouts import Cells, cell_at
from comite.tables.missing import AMONG_NUMBERS
from comite.tables.numbers import MARKS, as_word, is_number, to_numbers, without_mark
from comite.tables.reading import Layout, Mark

WITHHELD = "x"  # SIDRA's mark for a value that would identify somebody
DASHES = ("-", "–", "—", "−")
_MISSING = AMONG_NUMBERS | {WITHHELD}
EXACT, SHORT, RATES = "equals the sum", "exceeds the sum, which has missing cells", "lies among the rates"


def column_cells(rows: dict[int, Cells], numbers: Sequence[int], column: int, heading: str) -> pd.Series:
    """One column as text, by the file's row numbers."""
    cells = (cell_at(rows[number], column) for number in numbers)
    return pd.Series(
        [cell if isinstance(cell, str) else _stored(cell) for cell in cells], numbers, "str", heading
    )


def _stored(cell: object) -> str:
    if isinstance(cell, int | float):
        return without_mark(float(cell)) if cell == cell else ""
    return "" if cell is None else str(cell)


def are_words(cells: pd.Series) -> bool:
    """Whether a column holds names. A few words among numbers are a mistake, for `parse_values` to name."""
    known = pd.Series(cells.unique(), dtype="str")
    known = known[~known.str.lower().isin(_MISSING | set(DASHES))]
    return 2 * (is_number(known, ".") | is_number(known, ",")).sum() < len(known)


def parse_values(cells: pd.Series, layout: Layout, decimal: Mark | None) -> pd.Series:
    """One column as numbers, under the decimal mark that fits it."""
    # A dash is zero to TabNet and SIDRA. Anybody else writes it for a value that they lack.
    plain = cells.mask(cells.isin(DASHES), "0" if layout in ("tabnet", "sidra") else "")
    plain = plain.mask(plain.str.lower().isin(_MISSING)).str.removesuffix(
        "%"
    )  # these tables count in per cent

    def quote(rows: pd.Series) -> str:
        return f"row {rows.idxmax()} has {as_word(cells[rows.idxmax()])[:60]!r} under {cells.name!r}"

    marks = [decimal] if decimal else list(MARKS)
    readings = {mark: to_numbers(plain, mark) for mark in marks}
    strays = {mark: plain.notna() & ~np.isfinite(numbers) for mark, numbers in readings.items()}
    fitting = [mark for mark in marks if not strays[mark].any()]
    if not fitting:
        mark = min(marks, key=lambda mark: strays[mark].sum())
        raise ComiteError(f"{quote(strays[mark])}, which is no number where the decimal mark is {mark!r}")

    disputed = plain.notna() & (readings[fitting[0]] != readings[fitting[-1]])
    if not disputed.any():
        return readings[fitting[0]]
    if layout == "tabnet" and not plain[disputed].str.contains(",").any():
        return readings[","]  # TabNet's own 1.234
    raise ComiteError(
        f"{quote(disputed)}, where the mark may stand for decimals or for thousands. "
        'Give the option `decimal: ","` or `decimal: "."`'
    )


def check_total(values: pd.Series, cells: pd.Series, total: float, layout: Layout, rates: bool) -> str:
    """How the total row agrees with the rows: counts add up to it, and rates lie on both sides of it."""
    known = values.dropna()
    whole = known % 1 == 0
    # Each published value may be rounded. SIDRA rounds even counts, when it expands them from a sample.
    rounding = 0.05 if not whole.all() else 0.5 if layout == "sidra" else 0.0
    shortfall = total - known.sum()
    if abs(shortfall) <= rounding * len(known):
        return EXACT
    if 0 < shortfall <= _room_in_gaps(known, cells[values.isna()], layout):
        return SHORT
    # Counts with a few fractions among them are thousands that a spreadsheet took for decimals.
    counts = whole[known != 0].mean() > 0.5 and not rates
    within = known.min() <= total <= known.max()
    if within and not counts:
        return RATES
    raise ComiteError(
        f"the total under {cells.name!r} is {total:.15g}, but its rows add up to {known.sum():.15g}, "
        "so it is incomplete: rows were lost or numbers changed. Export it again"
        + (", or give this source `rates: true` if these are not counts" if within else "")
    )


def _room_in_gaps(known: pd.Series, gaps: pd.Series, layout: Layout) -> float:
    """How much the missing cells may hold: each, as much as the largest known one.

    A withheld value may be of any size. TabNet and SIDRA leave no cell empty, so such a cell is damage.
    """
    marked = gaps[gaps != ""] if layout in ("tabnet", "sidra") else gaps
    if len(marked) and (known.empty or (marked.str.lower() == WITHHELD).any()):
        return np.inf
    return len(marked) * known.max()
