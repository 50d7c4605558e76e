"""Columns that would make a result a lie: identifiers, dates and copies of the target."""

import re

import numpy as np
import pandas as pd

_COPY_AGREEMENT = 0.99
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|cpf|cnpj|rowid)($|[\W_]))|[a-z](Id|ID)$")
_KEY_NAME = re.compile(
    r"(?i)(^|[\W_])(index|key|row|no|nr|num|number|code|cod|c[oó]digo|serial|unnamed)|^column_1$"
)
_DAY = r"[0-9]{1,2}(st|nd|rd|th)?"
_MONTH = "(jan|fe[bv]|mar|a[pb]r|ma[yi]|jun|jul|aug|ago|se[pt]|o[cu]t|nov|de[cz])[a-zç]*[.]?"
_DATE = (
    rf"(?i)([0-9]{{4}}[-/.][0-9]{{1,2}}[-/.]{_DAY}|{_DAY}[-/.][0-9]{{1,2}}[-/.]([0-9]{{2}}){{1,2}}"
    rf"|({_DAY}[-/ ]{_MONTH}|{_MONTH} {_DAY},?)[-/ ]([0-9]{{2}}){{1,2}})([T ].*)?"
)


def objection(column: pd.Series, labels: pd.Series) -> str | None:
    """Why a column should not be an attribute, if there is a reason."""
    values = column.dropna()
    if values.empty:
        return "empty"
    if _copies(column, labels):
        return "a copy of the target"
    if values.dtype == float:
        return "an identifier" if _numbers_identify(values) else None
    distinct = pd.Series(values.unique(), dtype="str")
    if distinct.str.fullmatch(_DATE).mean() > 0.9:
        return "dates (derive a number, such as an age, to use them)"
    if _named_as_id(values) or (len(distinct) > 0.5 * len(values) and len(distinct) > 15):
        return "an identifier, or free text"
    return None


def row_names(identifiers: pd.DataFrame) -> str | None:
    """The one column that tells every row apart or, among several, the one that is named as a key."""
    whole = [str(name) for name, column in identifiers.items() if column.is_unique and not column.hasnans]
    if len(whole) > 1:
        whole = [name for name in whole if _ID_NAME.search(name) or _KEY_NAME.search(name)]
    return whole[0] if len(whole) == 1 else None


def settles(column: pd.Series, labels: pd.Series) -> bool:
    """Whether one column alone gives every label, as one that the label was computed from would."""
    if column.count() < 0.5 * len(column):
        return False
    if column.dtype == float:
        spans = column.groupby(labels, observed=True).agg(["min", "max"]).sort_values("min").to_numpy()
        return bool((spans[:-1, 1] < spans[1:, 0]).all())
    return bool((labels.groupby(column, observed=True).nunique() == 1).all())


def _copies(column: pd.Series, labels: pd.Series) -> bool:
    """The label under other names, give or take a few slips. A gap may stand for one class."""
    classes = labels.nunique()
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if len(distinct) > 2 * classes + 1:
        return False
    pairs = np.zeros((classes, len(distinct)))
    np.add.at(pairs, (pd.factorize(labels)[0], codes), 1)
    known = pairs[:, ~distinct.isna()]
    return _one_to_one(pairs) or (known.sum() > 0.5 * len(column) and _one_to_one(known))


def _one_to_one(pairs: np.ndarray) -> bool:
    """`pairs` counts rows by class and value. Mostly agreeing proves nothing if one class is rare."""
    best = pairs.max(axis=1)
    return bool(
        len(set(pairs.argmax(axis=1))) == len(pairs)
        and best.sum() >= _COPY_AGREEMENT * pairs.sum()
        and (best > 0.8 * pairs.sum(axis=1)).all()
        and (best > 0.8 * pairs.sum(axis=0)[pairs.argmax(axis=1)]).all()
    )


def _named_as_id(values: pd.Series) -> bool:
    """A `region_id` with few values is a category. A `patient_id` that repeats is still an identifier."""
    return bool(_ID_NAME.search(str(values.name))) and values.nunique() > min(100, len(values) / 10)


def _numbers_identify(values: pd.Series) -> bool:
    if (values != values.round()).any():
        return False
    if _named_as_id(values):
        return True
    if values.nunique() < 0.95 * len(values):
        return False
    counted = values.is_monotonic_increasing or values.max() - values.min() < 2 * len(values)
    same_length = len(f"{values.min():.0f}") == len(f"{values.max():.0f}") >= 7
    return bool(counted or same_length or _KEY_NAME.search(str(values.name)))
