"""How a text file was written: its separator, and whether it quotes every word, as R does."""

import re
from collections import Counter

from comite.errors import ComiteError
from comite.tables.cells import sample_rows

SEPARATORS = "\t;|,"
Rows = dict[int, list[str]]  # by line

_HINT = re.compile(r'"?sep=([^"\n])"?[\t;,]*(?=\n)', re.IGNORECASE)  # Excel's own first line
_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_BARE_WORD = re.compile(r"(?<![0-9])\b(?!(?:NA|NaN|Inf|TRUE|FALSE)\b)[^\W\d]")


def find_separator(text: str) -> tuple[str, str]:
    """The text with any `sep=` line blanked, and the separator that best makes a table of it."""
    if hint := _HINT.match(text):
        return text[hint.end() :], hint[1]
    samples = {separator: _try_sample(text, separator) for separator in SEPARATORS + " "}
    aligned = {separator: _aligned_lines(rows) for separator, rows in samples.items()}
    best = max(len(aligned[separator]) for separator in SEPARATORS)
    plausible = [separator for separator in SEPARATORS if len(aligned[separator]) >= 0.6 * best]
    if len(aligned[" "]) > 0.8 * len(samples[" "]):
        first = samples[" "][min(aligned[" "])]
        # Under a lone heading, "New York" is one value.
        if len(aligned[" "]) > 4 * best and (min(samples[" "]) in aligned[" "] or _has_numbers(samples[" "])):
            return text, " "
        if not any(set(cell) & set(SEPARATORS) for cell in first) and _heads_numbers(
            samples[" "], aligned[" "]
        ):
            return text, " "
    # Where values hold a second separator, as 0|1 or 1,5 does, the header above them holds only the true one.
    start = min(set.intersection(*(aligned[separator] for separator in plausible)), default=0)
    header = max((line for separator in plausible for line in samples[separator] if line < start), default=0)
    return text, min(plausible, key=lambda mark: (header not in aligned[mark], _unsplit_cells(samples[mark])))


def _try_sample(text: str, separator: str) -> Rows:
    """Under the wrong separator a wide row is one overlong cell, which is no fault of the file."""
    try:
        return sample_rows(text, separator)
    except ComiteError:
        return {}


def _aligned_lines(rows: Rows) -> set[int]:
    """The lines that share the commonest number of cells, if that is more than one."""
    widths = Counter(len(row) for row in rows.values() if len(row) > 1)
    width = max(widths, key=widths.__getitem__, default=0)
    return {line for line, row in rows.items() if len(row) == width}


def _has_numbers(rows: Rows) -> bool:
    return 2 * sum(any(map(_NUMBER.fullmatch, row)) for row in rows.values()) > len(rows)


def _heads_numbers(rows: Rows, aligned: set[int]) -> bool:
    """Whether the rows below the first are cleanly split, with a number in each."""
    below = [rows[line] for line in sorted(aligned)[1:]]
    return bool(below) and all(
        any(map(_NUMBER.fullmatch, row)) and not any(re.search(r'[\t"]|^[;|,]|[;|,]$', cell) for cell in row)
        for row in below
    )


def _unsplit_cells(rows: Rows) -> int:
    """Cells that still hold a separator or a quotation mark. A comma between digits may be a decimal mark."""
    return sum(bool(re.search(r'[\t;|"]|(?<!\d),|,(?!\d)', cell)) for row in rows.values() for cell in row)


def quotes_words(text: str) -> bool:
    """Whether every word stands in quotation marks, so that whatever stands outside them is no word."""
    outside = text[: 2**20].rpartition("\n")[0].split('"')[::2]
    return len(outside) > 1 and not _BARE_WORD.search(" ".join(outside))


def without_bare_na(text: str, separator: str) -> str:
    """With an empty cell for each NA that stands outside quotation marks."""
    edge = f"[^{re.escape(separator)}\\n]"
    parts = text.split('"')
    parts[::2] = re.sub(f"NA(?<!{edge}NA)(?!{edge})", '""', "\0".join(parts[::2])).split("\0")
    return '"'.join(parts)
