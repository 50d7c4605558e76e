"""A table, and its forms as CSV, LaTeX and Markdown. In each, a user's text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import isnan, nan

from comite.report.glossary import title
from comite.report.prose import fixed
from comite.study.spreadsheets import FORMULA

# How a mark shows, and what a CSV file says instead: a bare + or - would start a formula.
MARKS = {
    "+": "below proposed",
    "-": "above proposed",
    "*": "real by the corrected test",
    "▾": "below the best",
}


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
        return "" if isnan(self.deviation) else f"({fixed(self.deviation)})"


def text(value: str) -> Cell:
    return Cell(value, value)


def method(name: str) -> Cell:
    return Cell(name, title(name))


def number(value: float, digits: int = 2, sign: str = "") -> Cell:
    return Cell(value, fixed(value, digits, sign))


@dataclass(frozen=True)
class Table:
    name: str  # of its files
    caption: str
    header: Sequence[Cell]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    folded: bool = False  # detail, which the page shows on request

    @property
    def columns(self) -> list[tuple[Cell, ...]]:
        return list(zip(*self.rows, strict=True))

    @property
    def flush_left(self) -> list[bool]:
        """For each column. Figures line up on the right, unless deviations and marks trail them."""
        trailed = any(cell.aside or cell.marks for row in self.rows for cell in row)
        return [trailed or cells[0].is_text for cells in self.columns]


def header(*names: str) -> list[Cell]:
    return [text(name) for name in names]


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
    return "" if isnan(value) else f"{value:z.8g}"


_LONG = 40  # rows that fit on a page, and characters that fit in a column
_LATEX = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[*"}  # after \\, these would be its arguments
    | {character: f"${character}$" for character in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " ", "\r": " "}
    | {"±": r"$\pm$", "–": "--", "▾": r"$\downarrow$"}
)


def as_latex(table: Table) -> str:
    """A float shrunk to the page's width or, if it has long text or many rows, a table over several pages."""

    def line(cells: Iterable[Cell]) -> str:
        return " & ".join(_shown(cell, _LATEX, r"\textbf{%s}") for cell in cells) + r" \\"

    wordy = [any(len(cell.text) > _LONG for cell in cells) for cells in table.columns]
    layout = "".join(
        r"p{0.22\linewidth}" if wraps else "l" if left else "r"
        for wraps, left in zip(wordy, table.flush_left, strict=True)
    )
    caption = "\\caption{" + f"{table.caption}. {table.note}".strip().translate(_LATEX) + "}"
    head, rows = [r"\toprule", line(table.header), r"\midrule"], [*map(line, table.rows), r"\bottomrule"]
    if any(wordy) or len(table.rows) > _LONG:
        opening = [rf"{{\scriptsize\begin{{longtable}}{{{layout}}}", rf"{caption} \\"]
        lines = [*opening, *head, r"\endfirsthead", *head, r"\endhead", *rows, r"\end{longtable}}"]
    else:
        shrink = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
        opening = [r"\begin{table}\centering\small", caption, shrink, rf"\begin{{tabular}}{{{layout}}}"]
        lines = [*opening, *head, *rows, r"\end{tabular}}", r"\end{table}"]
    return "\n".join(["% Needs the packages booktabs, graphicx and longtable.", *lines, ""])


_MARKDOWN = str.maketrans(
    {character: "\\" + character for character in "\\`*_[]<>|&~$#"} | {"\n": " ", "\r": " "}
)


def markdown_text(value: str) -> str:
    return value.translate(_MARKDOWN)


def as_markdown(table: Table) -> str:
    rule = ["---" if left else "--:" for left in table.flush_left]
    head, *rows = ([_shown(cell, _MARKDOWN, "**%s**") for cell in row] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *rows))


def _shown(cell: Cell, escapes: dict[int, str], bold: str) -> str:
    value, aside, marks = (part.translate(escapes) for part in (cell.text, cell.aside, cell.marks))
    return " ".join(filter(None, (bold % value if cell.best else value, aside, marks)))
