"""Names of columns and rows: making them, matching them, and showing them in messages."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from comite.errors import ComiteError

_INVISIBLE = re.compile("[\u200b\ufeff]")


def visible(text: str) -> str:
    """Without the differences that nobody can see."""
    return (text if text.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", text))).strip()


def tidy(text: str) -> str:
    """On one line, with single spaces."""
    return " ".join(visible(text).split())


def fold(text: str) -> str:
    """Without letter case, stray spaces or a final full stop."""
    return unicodedata.normalize("NFKC", tidy(text)).casefold().removesuffix(".")


def find_column(name: str, columns: Collection[str]) -> str:
    """The column that a user means, whatever the letter case and spacing."""
    if name in columns:
        return name
    matches = [column for column in columns if fold(column) == fold(name)]
    if len(matches) != 1:
        shown = ", ".join(map(repr, matches or list(columns)[:40]))
        raise ComiteError(f"There is no column {name!r}. The table has {shown}.")
    return matches[0]


def unique_names(names: Iterable[str], notes: list[str]) -> list[str]:
    unique: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, written in enumerate(names, 1):
        name = first = tidy(written) or f"column_{position}"
        while name in unique:
            seen[first] += 1
            name = f"{first} ({seen[first] + 1})"
        if name != first:
            notes.append(f"Column {position} is another {first!r}, and is called {name!r}.")
        unique[name] = None
    return list(unique)


def name_rows(rows: Sequence[int] | pd.Index) -> str:
    return _listed("row", [str(row) for row in rows[:5]], len(rows))


def name_columns(columns: Sequence[str]) -> str:
    return _listed("column", [repr(column) for column in columns[:5]], len(columns))


def _listed(kind: str, first: list[str], count: int) -> str:
    more = f" and {count - len(first):,} more" if count > len(first) else ""
    return f"{kind}{'s' * (count > 1)} {', '.join(first)}{more}"
