"""The ways in which people write that a value is missing. Letter case is ignored."""

from collections.abc import Collection

import pandas as pd

ALWAYS = frozenset(
    {"", "?", "n/a", "nan", "null", "<na>", "(null)", "\\n", "nat", ".", "..", "...", "…", "--", "—", "–"}
    | {"#n/a", "#n/d", "#na", "#div/0!", "#value!", "#valor!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among words, these can be answers in their own right: no garage, Namibia, a negative result.
AMONG_NUMBERS = ALWAYS | {"na", "n.a.", "n/d", "nd", "n.d.", "none", "nil", "missing", "unknown", "-", "-nan"}


def among_numbers(text: pd.Series) -> pd.Series:
    return text.isna() | text.str.lower().isin(AMONG_NUMBERS)


def among_words(words: Collection[str]) -> set[str]:
    """Which of a column's distinct words stand for a missing value."""
    spellings = set(ALWAYS)
    codes = {word for word in words if len(word) == 2 and word.isupper()}
    if codes <= {"NA", "NO", "OK"}:  # beside BR and US, NA is a place
        spellings.add("na")
    if not any(word.endswith("+") for word in words):
        spellings.add("-")
    return {word for word in words if word.lower() in spellings and word not in ("Na", "Nan", "Nat")}
