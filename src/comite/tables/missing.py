"""The ways in which people write that a value is missing. Letter case is ignored."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from comite.tables.numbers import MARKS, to_numbers

ALWAYS = frozenset(
    {"", "?", "n/a", "nan", "null", "<na>", "(null)", "\\n", "nat", ".", "..", "...", "…", "--", "—", "–"}
    | {"#n/a", "#n/d", "#na", "#div/0!", "#value!", "#valor!", "#ref!", "#num!", "#name?", "#null!"}
)
# Among words, these can be answers in their own right: no garage, Namibia, a negative result.
AMONG_NUMBERS = ALWAYS | {"na", "n.a.", "n/d", "nd", "n.d.", "none", "nil", "missing", "unknown", "-", "-nan"}
_NAMES = ("Na", "nA", "Nan", "Nat", "NAT", "nat")  # sodium, nanoamperes, people, a network's term


def among_numbers(text: pd.Series) -> pd.Series:
    return text.isna() | text.str.lower().isin(AMONG_NUMBERS)


def among_words(words: Collection[str], whole_column: bool = True) -> set[str]:
    """Which of a column's distinct words stand for a missing value.

    Without the `whole_column`, its other words are no evidence, and the caller must know the categories.
    """
    spellings = set(ALWAYS)
    others = words if whole_column else ()
    codes = {word for word in others if len(word) == 2 and word.isupper()}
    if codes <= {"NA", "NO", "OK"}:  # beside BR and US, NA is a place
        spellings.add("na")
    if not any(word.endswith("+") for word in others):
        spellings.add("-")
    return {word for word in words if word.lower() in spellings and word not in _NAMES}


def codes_in(numbers: pd.Series, spellings: Sequence[str]) -> pd.Series:
    """Which numbers equal one of the user's codes, such as -99.9, however either is written or stored."""
    written = pd.Series(spellings, dtype="str")
    point, comma = (to_numbers(written, mark) for mark in MARKS)
    codes = point.fillna(comma).dropna().to_numpy()
    with np.errstate(over="ignore"):
        single = codes.astype(np.float32).astype(float)
    return numbers.isin([*codes, *single[codes % 1 != 0]])
