"""An export's cells as numbers, and those numbers against the export's own total."""

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil.recipe import Source
from comite.tables.missing import AMONG_NUMBERS
from comite.tables.numbers import MARKS, to_numbers

_MISSING = AMONG_NUMBERS | {"x"}  # SIDRA withholds a value with X
_DASHES = {"-", "–", "—", "−"}


def parse_values(cells: pd.Series, heading: str, source: Source) -> pd.Series:
    """One column as numbers, under the decimal mark that fits it. Its index is the file's row numbers."""
    # A dash is zero to TabNet and SIDRA. Anybody else writes it for a value that they lack.
    dash = 0.0 if source.layout in ("tabnet", "sidra") else np.nan
    plain = pd.Series([_plain(cell, dash) for cell in cells], cells.index, object)

    def quote(rows: pd.Series) -> str:
        return f"row {rows.idxmax()} has {cells[rows.idxmax()]!r} under {heading!r}"

    marks = [source.decimal] if source.decimal else list(MARKS)
    readings = {mark: to_numbers(plain, mark) for mark in marks}
    strays = {mark: plain.notna() & ~np.isfinite(numbers) for mark, numbers in readings.items()}
    fitting = [mark for mark in marks if not strays[mark].any()]
    if not fitting:
        mark = min(marks, key=lambda mark: strays[mark].sum())
        raise ComiteError(f"{quote(strays[mark])}, which is no number where the decimal mark is {mark!r}")

    disputed = plain.notna() & (readings[fitting[0]] != readings[fitting[-1]])
    if not disputed.any():
        return readings[fitting[0]]
    if source.layout == "tabnet" and not any("," in cell for cell in plain[disputed]):
        return readings[","]  # TabNet's own 1.234
    raise ComiteError(
        f"{quote(disputed)}, where the mark may stand for decimals or for thousands. "
        'Give this source `decimal: ","` or `decimal: "."`'
    )


def _plain(cell: object, dash: float) -> object:
    if not isinstance(cell, str):
        return cell
    if cell in _DASHES:
        return dash
    return np.nan if cell.lower() in _MISSING else cell.removesuffix("%")  # these tables count in per cent


def check_total(values: pd.Series, total: float, heading: str, source: Source) -> str:
    """How the total row agrees with the rows: counts add up to it, and rates lie on both sides of it."""
    known = values.dropna()
    whole = known % 1 == 0
    # Each published value may be rounded. SIDRA rounds even counts, when it expands them from a sample.
    rounding = 0.05 if not whole.all() else 0.5 if source.layout == "sidra" else 0.0
    shortfall = total - known.sum()
    if abs(shortfall) <= rounding * len(known):
        return "equals the sum"
    if shortfall > 0 and len(known) < len(values):
        return "exceeds the sum, which has missing cells"
    # Counts with a few fractions among them are thousands that a spreadsheet took for decimals.
    counts = whole[known != 0].mean() > 0.5 and not source.rates
    within = known.min() <= total <= known.max()
    if within and not counts:
        return "lies among the rates"
    raise ComiteError(
        f"the total under {heading!r} is {total:.15g}, but its rows add up to "
        f"{known.sum():.15g}, so rows were lost or numbers changed. Export it again"
        + (", or give this source `rates: true` if these are not counts" if within else "")
    )
