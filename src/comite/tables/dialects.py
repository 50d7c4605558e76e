"""How a text file was written: its separator, and whether it quotes every word, as R does."""

import re
from collections import Counter

from comite.errors import ComiteError
from comite.tables.cells import sample_rows

SEPARATORS = "\t;|,"
Rows = dict[int, list[str]]  # by line

_OPENING = 2**20  # characters
_HINT = re.compile(r'"?sep=([^"\n])"?[\t;,]*(?=\n)', re.IGNORECASE)  # Excel's own first line
_NUMBER = re.compile(r"-?[0-9]+([.,][0-9]+)?")
_DECIMAL_COMMA = re.compile(r"[-−(R$€ ]*[0-9]+([. ][0-9]{3})*,[0-9]+([eE][-+]?[0-9]+)?[ %€)]*")
_BARE_WORD = re.compile(r"(?<![0-9])\b(?!(?:NA|NaN|Inf|TRUE|FALSE)\b)[^\W\d]")
_JSON_TOKEN = (
    r'[][{},:]|"(?:[^"\\\n]|\\.)*"|-?(?:[0-9][-+.eE0-9]*(?![-+.eE0-9])|Infinity)|true|false|null|NaN'
)
_JSON = re.compile(rf"\s*(?=[\[{{])(?:(?:{_JSON_TOKEN})\s*|\Z){{100}}")  # its opening is enough


def find_separator(text: str) -> tuple[str, str]:
    """The text with any `sep=` line blanked, and the separator that best makes a table of it."""
    if hint := _HINT.match(text):
        return text[hint.end() :], hint[1]
    if _JSON.match(text):
        raise ComiteError(
            "The file is JSON or JSON Lines, which comite does not read. Save it as CSV or Parquet. "
            "If it is delimited text after all, give the option separator."
        )
    samples = {separator: _try_sample(text, separator) for separator in SEPARATORS + " "}
    aligned = {separator: _aligned_lines(rows) for separator, rows in samples.items()}
    best = max(len(aligned[separator]) for separator in SEPARATORS)
    plausible = [separator for separator in SEPARATORS if len(aligned[separator]) >= 0.6 * best]
    if len(aligned[" "]) > 0.8 * max(len(samples[" "]) - 1, 0) and _split_at_spaces(
        text, samples[" "], aligned[" "], best
    ):
        return text, " "
    # Where values hold a second separator, as 0|1 or 1,5 does, the header above them holds only the true one.
    start = min(set.intersection(*(aligned[separator] for separator in plausible)), default=0)
    header = max((line for separator in plausible for line in samples[separator] if line < start), default=0)

    def faults(separator: str) -> tuple[bool, int, int]:
        rows = samples[separator]
        return header not in aligned[separator], _unsplit_cells(rows), -sum(map(len, rows.values()))

    return text, min(plausible, key=faults)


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


def _split_at_spaces(text: str, rows: Rows, aligned: set[int], rival: int) -> bool:
    """Spaces are common within values, so even rows are not enough. `rival` lines suit another separator."""
    first, *below = (rows[line] for line in sorted(aligned))
    numbered = [any(map(_NUMBER.fullmatch, row)) for row in below]
    if len(aligned) > 4 * rival:  # but under a lone heading, "New York" is one value
        return min(rows) in aligned or 2 * sum(numbered) > len(below) or quotes_words(text)
    if quotes_words(text) and not set(SEPARATORS) & set(_outside_quotes(text)):
        return True
    cut_badly = any(re.search(r'[\t"]|^[;|,]|[;|,]$', cell) for row in below for cell in row)
    return bool(below) and all(numbered) and not cut_badly and not set(SEPARATORS) & set("".join(first))


def _unsplit_cells(rows: Rows) -> int:
    """Cells that still hold a separator or a quotation mark, but for a number with a decimal comma."""
    cells = (cell.strip() for row in rows.values() for cell in row)
    return sum(bool(re.search(r'[\t;|",]', cell)) and not _DECIMAL_COMMA.fullmatch(cell) for cell in cells)


def with_doubled_quotes(text: str) -> str:
    """R's write.table escapes a quotation mark with a backslash, where other programs double it."""
    if "\\" in text and not quotes_words(text) and quotes_words(doubled := text.replace('\\"', '""')):
        return doubled
    return text


def with_stray_quotes_kept(text: str, separator: str) -> str:
    """A parser drops the marks of a cell that only starts with a quotation, such as `"Big" Joe`."""
    if '"' not in text:
        return text
    # Without (?!), Python before 3.11.5 loses its place when a possessive repeat ends.
    edge, quoted = re.escape(separator) + r"\n", r'"(?:[^"]++|""|(?!))*+"'
    sound = rf'(?:[^"]++|(?<![^ {edge}]){quoted}(?=[ \t]*(?:[{edge}]|\Z))|(?<=[^{edge}])"|(?!))*+'
    if re.fullmatch(sound, text):
        return text
    if re.fullmatch(sound, doubled := text.replace('\\"', '""')):  # as Spark and MySQL escape them
        return doubled

    def requote(found: re.Match[str]) -> str:
        before, cell = found.groups("")
        if "\n" in cell:
            line = text.count("\n", 0, found.start(2)) + 1
            raise ComiteError(f"Line {line} opens a quotation mark, and takes in the lines below it.")
        return before + '"' + cell.replace('"', '""') + '"' if cell else found[0]

    return re.sub(rf"({sound})(?:({quoted}[^{edge}]*)|(?s:.*))", requote, text)


def quotes_words(text: str) -> bool:
    """Whether every word stands in quotation marks, so that whatever stands outside them is no word."""
    return '"' in text[:_OPENING] and not _BARE_WORD.search(_outside_quotes(text))


def _outside_quotes(text: str) -> str:
    return " ".join(text[:_OPENING].rpartition("\n")[0].split('"')[::2])


def without_bare_na(text: str, separator: str) -> str:
    """With an empty cell for each NA that stands outside quotation marks."""
    edge = f"[^{re.escape(separator)}\\n]"
    parts = text.split('"')
    parts[::2] = re.sub(f"NA(?<!{edge}NA)(?!{edge})", '""', "\0".join(parts[::2])).split("\0")
    return '"'.join(parts)
