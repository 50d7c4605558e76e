"""Which row names the columns. Each cell of a row speaks for a header or for data."""

import warnings

import numpy as np
import pandas as pd

from comite.tables.evidence import TAIL, Sample


def header_line(sample: Sample) -> int | None:
    """Of the sample's lines above the first plain row of data, the one most like a header, if any is."""
    filled = sample.filled
    usual = np.median(filled)
    votes = {}
    for line in np.flatnonzero(2 * filled > usual)[:TAIL].tolist():
        votes[line] = _votes(sample, line)
        if votes[line].sum() <= 0 and filled[line] >= usual:
            break
    # pandas leaves the first name empty, which must not count against its header.
    names = {line: len({None, *sample.text[line, 1:]} - {""}) for line in votes}
    # The first row that could name every column yields only to one with clearly more votes.
    lead = next(
        (line for line in votes if votes[line].sum() > 0 and filled[line] == names[line] >= usual), None
    )
    best = max(votes, key=lambda line: (votes[line].sum() + 0.75 * (line == lead), names[line]))
    if votes[best].sum() > 0:
        return best
    first = next(iter(votes))  # with nothing to tell rows apart by, the first row of words is the header
    return first if votes[first].min() >= 0 and np.isnan(sample.numbers[first]).all() else None


def _votes(sample: Sample, line: int) -> np.ndarray:
    """For each cell, how strongly it speaks for a header (above 0) or for data (below 0)."""
    below = sample.counted & (np.arange(len(sample.rows)) > line)
    known, words, codes = sample.known[below], sample.words[below], sample.codes[below]
    count, word = known.sum(axis=0), sample.words[line]
    alike = (codes == sample.codes[line]).sum(axis=0)
    new = word & (alike == 0)
    numeric = (count > 0) & (words.sum(axis=0) <= np.maximum(count / 10, np.minimum(3, count / 2)))
    closed = (count > 0) & ((words & ~sample.recurs[below]).sum(axis=0) <= count / 10)
    over_numbers = new & numeric

    votes = np.zeros(len(word))
    votes[new & (closed | _lacks_digits(sample, line, below))] = 1
    votes[over_numbers] = 2
    votes[~sample.known[line] & (sample.text[line] != "")] = -0.5
    # A ticked box repeats its column's name, and is the only word there.
    recurring = word & (alike > 0) & (alike < count)
    votes[recurring] = -min(1, 2 / max(recurring.sum(), 1)) if over_numbers.any() else -2
    number = ~np.isnan(sample.numbers[line])
    if number.any():
        votes[number] = _number_votes(
            sample.numbers[line, number], sample.numbers[below][:, number], over_numbers.any()
        )
    return votes


def _lacks_digits(sample: Sample, line: int, below: np.ndarray) -> np.ndarray:
    """A name stands out above codes and dates, although these never recur."""
    rows = [line, *np.flatnonzero(below)[:10]]
    digits = (
        pd.Series(sample.text[rows].ravel(), dtype="str")
        .str.contains("[0-9]")
        .to_numpy()
        .reshape(len(rows), -1)
    )
    return ~digits[0] & digits[1:].all(axis=0) & (len(rows) > 3)


def _number_votes(row: np.ndarray, below: np.ndarray, beside_names: bool) -> np.ndarray:
    """Numbers name columns as years, or as a series that no other row forms: 1, 2, 3 or wavelengths."""
    with warnings.catch_warnings(action="ignore"):  # of infinities, and of columns with no number
        padded = np.vstack([below, np.full(len(row), np.nan)])
        low, middle, high = np.nanquantile(padded, [0, 0.5, 1], axis=0)
        count = (~np.isnan(below)).sum(axis=0)
        outside = ~((low <= row) & (row <= high))
        far = (count >= 3) & ((row < 2 * low - high) | (row > 2 * high - low))
        only_whole = (count >= 3) & (row % 1 == 0) & ((below % 1 > 0).sum(axis=0) > 0.7 * count)
        unlike = far | only_whole | ((count == 0) & (len(below) > 0))
        years = _is_year(row) & (row % 1 == 0) & ~_is_year(middle)

        steps, steps_below = np.diff(row), np.diff(below, axis=1)
        ordered = len(row) > 1 and _ordered(steps)
        counting = ordered and (abs(steps) == 1).all()
        even = len(row) > 2 and _even(steps) and 2 * _even(steps_below).sum() < max(len(below), 1)
        long_run = len(row) > 5 and ordered and 2 * _ordered(steps_below).sum() < len(below)
    distinct_years = years.all() and len(set(row)) == len(row) > 1
    if (distinct_years and (counting or outside.all())) or (even and _is_year(row).all()):
        return np.full(len(row), 2.0)
    if even or long_run or (counting and (beside_names or row[0] == 0)):
        # Chance gives three even steps now and then, and hardly ever more.
        return np.maximum(unlike, 0 if not even or len(row) == 3 else 0.25 if len(row) == 4 else 1)
    if ordered and len(row) > 2 and far.all():
        return np.zeros(len(row))
    return np.where(years & far & (len(row) <= 2), 1.0, -1.0 if beside_names else -2.0)


def _ordered(steps: np.ndarray) -> np.ndarray:
    return np.asarray((steps > 0).all(axis=-1) | (steps < 0).all(axis=-1))


def _even(steps: np.ndarray) -> np.ndarray:
    return np.isclose(steps, steps[..., :1]).all(axis=-1) & (steps != 0).all(axis=-1)


def _is_year(numbers: np.ndarray) -> np.ndarray:
    return (numbers >= 1800) & (numbers <= 2100)
