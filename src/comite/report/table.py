"""A table, and its forms as CSV and Markdown. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite, isnan, nan

from comite.prose import fixed, probability
from comite.study.spreadsheets import FORMULA

# How a mark shows, and what a CSV file says instead: a bare + or - would start a formula.
MARKS = {
    "+": "below proposed",
    "-": "above proposed",
    "*": "real by the corrected test",
    "▾": "below the best",
}
WIDE = 28  # characters; a longer cell wraps


@dataclass(frozen=True)
class Cell:
    value: str | float  # for a CSV file
    text: str  # for a reader
    deviation: float = nan
    marks: str = ""
    best: bool = False
    link: str = ""  # a place on the page

    @property
    def is_text(self) -> bool:
        return isinstance(self.value, str)

    @property
    def aside(self) -> str:
        return "" if isnan(self.deviation) else f"({fixed(self.deviation, len(self.text.partition('.')[2]))})"


def text(value: str) -> Cell:
    return Cell(value, value)


def number(value: float | None, digits: int = 2, sign: str = "") -> Cell:
    return Cell(nan, "–") if value is None else Cell(value, fixed(value, digits, sign))


def p_cell(value: float) -> Cell:
    return Cell(value, probability(value))


def header(*names: str) -> list[Cell]:
    return [text(name) for name in names]


def notes(sentences: dict[str, bool]) -> str:
    return " ".join(sentence for sentence, applies in sentences.items() if applies)


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    folded: bool = False  # detail, which the page shows on request
    keys: int = 1  # the first columns, which name a row

    @cached_property
    def columns(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.rows, strict=True))

    @cached_property
    def flush_left(self) -> list[bool]:
        """For each column. Figures line up on the right, unless deviations and marks trail them."""
        return [any(cell.is_text or cell.aside or cell.marks for cell in cells) for cells in self.columns]

    @cached_property
    def lengths(self) -> list[int]:
        """Of each column's longest cell, or its heading's longest word."""
        return [
            max(
                *(len(" ".join(filter(None, (cell.text, cell.aside, cell.marks)))) for cell in cells),
                *map(len, head.text.split(" ")),
            )
            for head, cells in zip(self.header, self.columns, strict=True)
        ]

    def parts(self, room: int) -> list["Table"]:
        """For paper, which cannot scroll: runs of columns of `room` characters, each with the rows' names."""
        widths, keys = [min(length, WIDE) + 2 for length in self.lengths], list(range(self.keys))
        runs = [keys.copy()]
        for column in range(self.keys, len(widths)):
            if runs[-1] != keys and sum(widths[own] for own in (*runs[-1], column)) > room:
                runs.append(keys.copy())
            runs[-1].append(column)
        if len(runs) == 1:
            return [self]
        return [
            replace(self, header=[self.header[c] for c in run], rows=[[r[c] for c in run] for r in self.rows])
            for run in runs
        ]


def as_csv(table: Table) -> str:
    """Unrounded but for float noise, with deviations and marks in columns of their own."""
    columns: list[list[str | float]] = []
    for head, *cells in zip(table.header, *table.rows, strict=True):
        columns.append([head.value, *(cell.value for cell in cells)])
        if any(cell.aside for cell in cells):
            columns.append([f"{head.value} deviation", *(cell.deviation for cell in cells)])
        if any(cell.marks for cell in cells):
            columns.append([f"{head.value} mark", *("; ".join(MARKS[m] for m in c.marks) for c in cells)])
    stream = io.StringIO()
    csv.writer(stream).writerows(map(_csv_field, row) for row in zip(*columns, strict=True))
    return stream.getvalue()


def _csv_field(value: str | float) -> str:
    if isinstance(value, str):
        return f"'{value}" if re.match(FORMULA, value) else value
    return f"{value:z.8g}" if isfinite(value) else ""


_MARKDOWN = str.maketrans({character: "\\" + character for character in "\\`*_[]<>|&~$#"})


def one_line(value: str) -> str:
    """With no control character, which could steer a terminal or break a file."""
    return "".join(character if character.isprintable() else " " for character in value)


def markdown_text(value: str) -> str:
    return one_line(value).translate(_MARKDOWN)


def as_markdown(table: Table) -> str:
    def shown(cell: Cell) -> str:
        value = f"**{markdown_text(cell.text)}**" if cell.best else markdown_text(cell.text)
        return " ".join(filter(None, (value, cell.aside, markdown_text(cell.marks))))

    rule = ["---" if left else "--:" for left in table.flush_left]
    head, *rows = ([*map(shown, row)] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))
