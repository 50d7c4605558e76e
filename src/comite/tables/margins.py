"""The rows around and inside a table that are not data: titles, units, comments, totals and notes.

A row's words are never enough. It must also be unlike the other rows in shape, or be their sum or mean.
With `wary`, a row that a program might have written as data is always kept.
"""

import re
from collections.abc import Iterable
from itertools import takewhile

import numpy as np
import pandas as pd

from comite.tables.evidence import TAIL, Sample
from comite.tables.numbers import MARKS, as_word, to_numbers
from comite.tables.reading import Mark

_SUM = r"(grand |sub-?)?(total[es]*|totais|sum|soma|summe|gesamt|итого|всего|合计|合計)( .*)?"
_SUMMARY = re.compile(rf"(?:(?P<sum>{_SUM})|mean|average|avg|m[eé]dia|count):?", re.IGNORECASE)
_CAPTION = re.compile(r"(sources?|fontes?|notes?|notas?) ?:", re.IGNORECASE)
_REMARK = re.compile(r"\W{3,}|[(\[*].* .*|.*:")  # a rule or a code fence, "(40 rows)", "Legend:"
_PROOF, _HUGE = 2, 1e150  # beyond the latter, squares overflow
_COLUMNS = 20  # as many as are added up to test a total


def second_header(sample: Sample, lines: list[int], wary: bool) -> list[int]:
    """Units, or a rule of dashes: a first row in which nothing is like data."""
    if len(lines) < 2 or sample.typical(first := lines[0]).any():
        return []
    cells = sample.text[first]
    marks = [cell for cell in cells if cell]
    # Single dashes may be missing values, unless they stand over just the numbers and nowhere else.
    no_units = (
        not wary
        and len(marks) == sample.numeric.sum()
        and ((cells == "-") == sample.numeric).all()
        and (sample.text == "-").sum() == len(marks)
    )
    ruled = no_units or (all(re.fullmatch(r"[-=]+", cell) for cell in marks) and max(map(len, marks)) > 2)
    bracketed = sample.numeric.any() and all(re.fullmatch(r"[(\[]\D.*[)\]]", cell) for cell in marks)
    over_numbers = cells[sample.words[first] & sample.numeric & ~sample.recurs[first]]
    # "pending" in every column, or "<5", is a row of data with something wrong in it.
    units = [cell for cell in over_numbers if not re.match(r"[<>≤≥~]? ?-?\d", cell)]
    named = len(units) > 1 and (len(set(units)) > 1 or (len(units[0]) < 6 and not wary))
    named = named and not (wary and any(re.search("[0-9]", cell) for cell in cells[~sample.numeric]))  # an id
    return [first] if ruled or bracketed or named else []


def repeats(header: pd.Series, body: pd.DataFrame) -> pd.Index:
    """Rows equal to the header, provided that one of its names occurs in no other row."""
    names = header.dropna()
    rows = body
    for position, name in names.items():
        if len(rows):
            rows = rows[rows[position].str.lstrip("\ufeff") == name]
    if rows.empty or len(names) < 2:
        return rows.index[:0]
    words = names[to_numbers(names).isna() & (names != "")]
    witness = any(
        (body[at] == name).sum() <= len(rows) < (body[at] != "").sum() for at, name in words.items()
    )
    return rows.index if witness else rows.index[:0]


def comments(sample: Sample, body: pd.DataFrame, wary: bool) -> pd.Index:
    """Lines that start with "# " and are not shaped like the rows."""
    marked = body[body[0].str.startswith("# ") | (body[0] == "#")]
    if marked.empty or np.median(sample.reached) < 2:
        return marked.index[:0]
    others = marked.iloc[:, 1:]
    short = marked.count(axis=1) != np.median(sample.reached)
    like_data = pd.Series(False, marked.index)
    for position in others.columns[:_COLUMNS]:
        usual = sample.text[sample.recurs[:, position] & sample.known[:, position], position]
        for mark in MARKS if sample.numeric[position] else ():
            like_data |= to_numbers(others[position], mark).notna()
        like_data |= others[position].isin(usual)
    prose = marked[0].str.contains(r"[^\s\d#.,-]") | (marked[0] == "#")
    alone = (others.fillna("") == "").all(axis=1)
    worded = ((others.fillna("") != "") & sample.numeric[1:]).any(axis=1)
    # Where "# 1" is a value in some rows, a padded line that holds only "# 2" is a row too.
    padded = (alone | worded) & prose & (not wary and not (like_data & ~short).any())
    return marked.index[short & prose & (~like_data | (marked.count(axis=1) == 1)) | padded & ~like_data]


def titles(sample: Sample) -> list[int]:
    """Above a table with no header: the narrow rows that start with prose."""
    usual = np.median(sample.filled)
    narrow = takewhile(lambda line: 2 * sample.filled[line] <= usual, range(len(sample.rows)))
    return list(
        takewhile(lambda line: _is_note(sample, line, True, False) or sample.reached[line] < usual, narrow)
    )


def top_notes(sample: Sample, lines: list[int]) -> list[int]:
    """Notes between the header and the data, as on a saved web page: bare lines, or a block set apart."""
    block = list(
        takewhile(lambda line: sample.filled[line] == 1 and _is_note(sample, line, False, True), lines[:-1])
    )
    apart = bool(block) and sample.rows[block[-1] + 1] > sample.rows[block[-1]] + 1
    return block if apart or (sample.reached[block] == 1).all() else []


def footer(sample: Sample, body: pd.DataFrame, lines: list[int], wary: bool, notes: list[str]) -> list[int]:
    """The totals and notes at the end, and a total in the first row."""
    last = [line for line in lines[1:] if line >= len(sample.rows) - TAIL]
    suspects = list(
        takewhile(lambda line: _label(sample, line) or not sample.typical(line).any(), last[::-1])
    )
    found: list[int] = []
    for line in suspects:
        row = sample.rows[line]
        # Every line below a blank one is set apart from the table.
        apart = any(sample.rows[above] - 1 not in body.index for above in suspects if above <= line)
        parts = body.loc[: row - 1], body.drop(sample.rows[suspects])
        if not (
            _is_note(sample, line, apart, wary)
            or (
                _label(sample, line)
                and (_summarises(sample, line, parts) or (not wary and _is_no_row(sample, line, apart)))
            )
        ):
            if (label := _label(sample, line)) and not sample.recurs[line, _first(sample, line)]:
                notes.append(
                    f"Row {row} says {label[0][:40]!r}, but does not sum up the others, so it is data."
                )
            break
        found.append(line)
    if len(lines) > len(found) + 3 and (label := _label(sample, lines[0])) and label["sum"]:
        found += lines[:1] * _summarises(sample, lines[0], [body.drop(sample.rows[[lines[0], *found]])])
    return sorted(found)


def _first(sample: Sample, line: int) -> int:
    return int(np.argmax(sample.text[line] != ""))


def _label(sample: Sample, line: int) -> re.Match[str] | None:
    return _SUMMARY.fullmatch(sample.text[line, _first(sample, line)])


def _is_note(sample: Sample, line: int, apart: bool, wary: bool) -> bool:
    """`apart` says that a blank line sets the row off from the table."""
    position = _first(sample, line)
    cell = sample.text[line, position]
    if sample.typical(line).any() or not sample.words[line].any() or sample.recurs[line, position]:
        return False
    short = sample.reached[line] < np.quantile(sample.reached, 0.25, method="higher")  # of separators
    narrow = short or 2 * sample.filled[line] <= np.median(sample.filled)
    misplaced = (sample.words[line] & sample.numeric).any()
    sentence = cell.count(" ") > 2
    sure = (
        (_CAPTION.match(cell) and (narrow or misplaced))
        or (short and (sentence or _REMARK.fullmatch(cell)))
        or (narrow and " " in cell and sample.numeric[position])
    )
    longest = max(map(len, sample.text[sample.filled > sample.filled[line], position]), default=len(cell))
    prose = cell.endswith(":") or (short and " " in cell) or (sentence and len(cell) > 2 * longest)
    likely = (narrow and (apart or misplaced or prose)) or (apart and misplaced)
    return bool(sure or (likely and not wary))


def _is_no_row(sample: Sample, line: int, apart: bool) -> bool:
    """Whether a row that calls itself a total could not be one of the others, whatever its numbers."""
    position, label = _first(sample, line), _label(sample, line)
    if sample.recurs[line, position] or (sample.typical(line) & sample.nominal).any():
        return False
    others = np.delete(sample.text != "", line, axis=0)
    always_filled = ~sample.numeric & (others.mean(axis=0) > 0.8)
    always_filled[position] = False
    lacks_words = always_filled.any() and (sample.text[line, always_filled] == "").all() and len(others) > 10
    return bool(apart or sample.numeric[position] or (lacks_words and label and label["sum"]))


def _summarises(sample: Sample, line: int, candidates: Iterable[pd.DataFrame]) -> bool:
    """Whether a row's numbers are the sums, means or counts of one of these sets of rows."""
    position = _first(sample, line)
    if (sample.typical(line) & sample.nominal)[position + 1 :].any():
        return False
    columns = np.flatnonzero(sample.numeric & ~np.isnan(sample.numbers[line]))[:_COLUMNS]
    # A category's row, or one whole number, may well equal a mean by chance.
    telling = not sample.recurs[line, position] and (
        len(columns) > 1 or (sample.numbers[line, columns] % 1).any()
    )
    for rows in candidates:
        scores = [
            max(_agreement(sample.text[line, column], rows[column], mark) for mark in MARKS)
            for column in columns
        ]
        if _PROOF in scores or (telling and sum(scores) > len(scores) / 2):
            return True
    return False


def _agreement(cell: str, column: pd.Series, mark: Mark) -> int:
    """`_PROOF` for a sum that chance does not give, 1 for a mean, a count or a small sum, or else 0."""
    stated = to_numbers(pd.Series([cell], dtype="str"), mark)[0]
    numbers = to_numbers(column, mark).dropna()
    if len(numbers) < 2 or not (abs(stated) < _HUGE and numbers.abs().max() < _HUGE):
        return 0
    fraction = re.search(rf"[{mark}]([0-9]+)", cell) or re.search(r"\.([0-9]+)", as_word(cell))
    rounding = 0.5 * 10.0 ** -(len(fraction[1]) if fraction else 0) / (100 if "%" in cell else 1)
    close, noise = min(rounding, numbers.std() / 20), 1e-9 * abs(stated)
    if abs(numbers.sum() - stated) <= noise + close * len(numbers) ** 0.5 * (numbers % 1).any():
        return _PROOF if len(numbers) > 2 and abs(stated) > 1.5 * numbers.abs().max() else int(stated != 0)
    is_mean = numbers.std() > 0 and abs(numbers.mean() - stated) <= noise + close
    return int(is_mean or stated == len(numbers) > numbers.max())
