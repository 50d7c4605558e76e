"""Which columns identify someone or something, and which only name a kind of thing."""

import re
from collections.abc import Callable

import numpy as np
import pandas as pd

from comite.tables import names

MANY = 20  # fewer values than this are categories, unless the name says otherwise
_FEWEST_SUBJECTS = 5
_PERSONAL = re.compile(
    r"[^@\s]+@[^@\s]+\.\w+"  # an e-mail
    r"|\d{3}\.\d{3}\.\d{3}-\d\d|\d\d\.\d{3}\.\d{3}/\d{4}-\d\d|\d{3}-\d\d-\d{4}"  # CPF, CNPJ, SSN
    r"|(\+\d{1,3} ?)?\(\d{2,3}\) ?\d{3,5}-?\d{4}|\+\d[\d -]{8,}"  # a telephone
    r"|(?i:[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{24,})"  # a UUID, a hash
)
_TITLES = re.compile(r"\b(d[aeiou]s?|del|l[ae]|v[ao]n|der|den|bin|al|e|y)\b|\(.*?\)|[,.\"'-]")
_SAMPLE = 200


def identifies(column: pd.Series, declared: bool = False) -> bool:
    """Judges by the name and the values. `declared` says that the user called the column nominal."""
    cells = column.dropna()
    if column.dtype.kind == "M" or (column.dtype == float and (cells != cells.round()).any()):
        return False
    distinct = cells.nunique()
    if distinct < _FEWEST_SUBJECTS:
        return False
    said = names.words(column.name)
    if _names_a_subject(said, cells, distinct):
        return True
    unique = distinct >= 0.95 * len(cells) and distinct >= min(MANY, len(column))
    if column.dtype != float and _mostly(cells, _PERSONAL.fullmatch):
        return unique or not said & names.KIND
    if declared:
        return False
    if said & names.ID:
        return unique or (not said & names.KIND and distinct >= max(MANY, len(cells) / 50))
    if column.dtype == float:
        return unique and (_counts_rows(cells, distinct) or _is_key(said, cells))
    if said & names.PROSE and not said & names.KEY:
        return False
    if said & names.KIND:
        return unique and not is_prose(column)
    if distinct < MANY:
        return unique and distinct > 15
    if distinct >= len(cells) / 20 and (_mostly(cells, _is_full_name) or _are_serials(cells)):
        return True
    return distinct > 0.5 * len(column) and not is_prose(column)


def is_prose(column: pd.Series) -> bool:
    """Whether words are free text, rather than the names of categories."""
    distinct = pd.Series(column.dropna().unique(), dtype="str")
    if len(distinct) < MANY:
        return False
    sample = distinct.iloc[:: -(-len(distinct) // _SAMPLE)].tolist()
    # Chinese and Japanese have no spaces, and about two characters a word.
    length = np.mean([len(cell.split()) + len(re.findall("[\u3040-\u9fff]", cell)) / 2 for cell in sample])
    if len(distinct) > 0.5 * column.count():
        return bool(length >= 2 or (length > 1.2 and names.words(column.name) & names.PROSE))
    return bool(length >= 3 and len(distinct) > 2 * MANY)


def is_private(column: pd.Series) -> bool:
    """Whether words may name people, as those of `doctor` do, even if they identify no row."""
    said = names.words(column.name)
    if said & (names.NAME | names.PART_NAME) or identifies(column):
        return True
    return _mostly(column.dropna(), lambda cell: _PERSONAL.fullmatch(cell) or _is_full_name(cell))


def _mostly(cells: pd.Series, test: Callable[[str], object]) -> bool:
    sample = cells.unique()[:_SAMPLE].tolist()
    return bool(sample) and sum(bool(test(str(cell))) for cell in sample) >= 0.9 * len(sample)


def _names_a_subject(said: frozenset[str], cells: pd.Series, distinct: int) -> bool:
    """`patient_id`, `cpf` and `customer` do; `customer_type`, `phone_calls` and `n_visits` do not."""
    numeric = cells.dtype == float
    rest = said - names.KEY - names.SUBJECT - names.RECORD
    if (rest and rest <= names.DOCUMENT) or (not rest and said & names.DOCUMENT):
        return distinct >= MANY / 2 and (not numeric or cells.median() > 1000)
    if rest and rest <= names.NAME | names.PART_NAME:
        return not numeric and distinct >= MANY / 2 and not (said & names.RECORD and distinct < MANY)
    if said & names.ID and not said & names.KIND:
        return bool(said & names.SUBJECT) or (not rest and distinct >= MANY / 2)
    if rest or not said & (names.SUBJECT | names.RECORD) or (numeric and _is_tally(cells)):
        return False
    if not said & names.SUBJECT:  # `visit_number` may count a patient's visits
        return bool(said & names.KEY) and distinct >= max(MANY, len(cells) / 50)
    # A `subject` may be Maths, and an `animal` a cat.
    coded = numeric or _mostly(cells, lambda cell: re.search(r"\d", cell) or _is_full_name(cell))
    return distinct >= (MANY / 2 if coded else max(MANY, len(cells) / 20))


def _is_tally(numbers: pd.Series) -> bool:
    """Whether whole numbers crowd towards zero, as counts do."""
    return bool(numbers.min() <= 1 and numbers.median() < 0.5 * numbers.drop_duplicates().median())


def _counts_rows(numbers: pd.Series, distinct: int) -> bool:
    """Measurements that lay so close together would repeat by chance, and these hardly do."""
    expected_repeats = len(numbers) ** 2 / (2 * (numbers.max() - numbers.min() + 1))
    return bool(expected_repeats >= 5 and len(numbers) - distinct <= 0.1 * expected_repeats)


def _is_key(said: frozenset[str], numbers: pd.Series) -> bool:
    """Named as one and as nothing else, or all as long as a document's number."""
    if said & names.KEY and said <= names.KEY | names.KIND | names.RECORD:
        return True
    return len(f"{numbers.min():.0f}") == len(f"{numbers.max():.0f}") >= 11


def _is_full_name(cell: str) -> bool:
    parts = _TITLES.sub(" ", cell).split()
    return 2 <= len(parts) <= 6 and all(part.isalpha() and part[0].isupper() for part in parts)


def _are_serials(cells: pd.Series) -> bool:
    """One prefix and then a number of fixed length, as in P0017, or nine digits or more."""
    first = re.fullmatch(r"(\D*)(\d{3,})", str(cells.iloc[0]))
    if not first or not (first[1] or len(first[2]) >= 9) or names.words(first[1]) & names.KIND:
        return False
    return _mostly(cells, lambda cell: re.fullmatch(rf"{re.escape(first[1])}\d{{{len(first[2])}}}", cell))
