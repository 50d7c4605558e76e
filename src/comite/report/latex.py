"""A table as LaTeX that fits the page: a wide one goes in parts, and a long one over several pages."""

import re
from collections.abc import Iterator

from comite.report.table import WIDE, Cell, Table, one_line

# Characters on the standard classes' narrowest line: in a float, which may shrink, and in a long table.
_FLOAT, _LINE = 130, 110
_LONG = 36  # rows that fit on a page

_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "#$%&_{}"}
    | {character: f"{{{character}}}" for character in "[*"}  # after \\, these would be its arguments
    | {character: f"${character}$" for character in "<>|"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
    | {"−": "$-$"}
    | {"±": r"$\pm$", "–": "--", "▾": r"$\downarrow$", "“": "``", "”": "''", "≥": r"$\geq$", "≤": r"$\leq$"}
)


def as_latex(table: Table, label: str) -> str:
    is_long = len(table.rows) > _LONG or max(table.lengths) > WIDE
    parts = table.parts(_LINE if is_long else _FLOAT)
    lines = ["% Needs the packages booktabs, graphicx and longtable."]
    for number, part in enumerate(parts, start=1):
        first = number == 1
        title = table.caption + f" (part {number} of {len(parts)})" * (len(parts) > 1)
        caption = rf"\caption{{{_escaped(f'{title}. {table.note * first}'.strip())}}}"
        caption += rf"\label{{tab:{label}{f':{number}' * (not first)}}}"
        lines += _long(part, caption) if is_long else _floating(part, caption)
    return "\n".join([*lines, ""])


def _floating(table: Table, caption: str) -> Iterator[str]:
    layout = "".join("l" if left else "r" for left in table.flush_left)
    yield from (r"\begin{table}\centering\footnotesize\setlength{\tabcolsep}{4pt}", caption, r"\smallskip")
    yield r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
    yield from (rf"\begin{{tabular}}{{{layout}}}", r"\toprule", _head(table), r"\midrule")
    yield from (_line([*map(_cell, row)]) for row in table.rows)
    yield from (r"\bottomrule", r"\end{tabular}}", r"\end{table}")


def _long(table: Table, caption: str) -> Iterator[str]:
    """It cannot be scaled, so each column gets its share of the line, and wraps within it."""
    # A short column cannot wrap, and its digits and capitals are wider than the average letter.
    widths = [min(length + 3, WIDE) + 2 for length in table.lengths]
    room = sum(widths) if max(table.lengths) > WIDE else max(sum(widths), _LINE * 2 // 3)
    layout = "".join(rf"p{{\dimexpr{1000 * width // room / 1000}\linewidth-4pt}}" for width in widths)
    sides = [r"\raggedright " if left else r"\raggedleft " for left in table.flush_left]
    head, *rows = (
        _line([side + r"\hspace{0pt}" + _cell(cell) for side, cell in zip(sides, row, strict=True)])
        for row in (table.header, *table.rows)
    )
    top = [r"\toprule", head, r"\midrule"]
    yield rf"{{\scriptsize\setlength{{\tabcolsep}}{{2pt}}\begin{{longtable}}{{{layout}}}"
    yield from (rf"{caption} \\", *top, r"\endfirsthead", *top, r"\endhead")
    yield from (*rows, r"\bottomrule", r"\end{longtable}}")


def _head(table: Table) -> str:
    """A word to a line, where the heading is wider than its column."""
    return _line(
        [
            rf"\shortstack[{'l' if left else 'r'}]{{" + r"\\".join(map(_escaped, cell.text.split())) + "}"
            if len(cell.text) > length
            else _cell(cell)
            for cell, left, length in zip(table.header, table.flush_left, table.lengths, strict=True)
        ]
    )


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \tabularnewline"


def _cell(cell: Cell) -> str:
    value = _escaped(cell.text if cell.is_text else cell.text.replace("-", "−"))
    return " ".join(
        filter(None, (rf"\textbf{{{value}}}" if cell.best else value, cell.aside, _escaped(cell.marks)))
    )


def _escaped(text: str) -> str:
    """A very long word may break after every 12 characters."""
    pieces = re.sub(r"\S{12}(?=\S{6})", "\\g<0>\n", one_line(text)).split("\n")
    return r"\hspace{0pt}".join(piece.translate(_ESCAPES) for piece in pieces)
