"""Rows that must stay in one fold: those that share an identifier, and copies of one another."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.tables import names
from comite.tables.identifiers import MANY

_FEWEST_GROUPS = 5


def codes_of(column: pd.Series) -> Ints:
    """Codes from 0, where a gap is one more value."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def agreement(codes: Ints, within: Ints) -> float:
    """How far rows of one block share their code: 0 as by chance, 1 always. Each row counts once."""
    mates = np.bincount(within)[within] - 1
    pairs = codes_of(pd.Series(within.astype(np.int64) * (codes.max() + 1) + codes))
    chance = _collision_rate(codes)
    if chance == 1 or not mates.any():
        return 0.0
    alike = (np.bincount(pairs)[pairs] - 1)[mates > 0] / mates[mates > 0]
    return float((alike.mean() - chance) / (1 - chance))


def by_identifier(column: pd.Series) -> Ints:
    """A group for each value, however it is typed. A gap, or a stand-in such as 0, is a group of its own."""
    codes, distinct = pd.factorize(column)
    if column.dtype.kind not in "fM" and len(distinct):
        keys = [re.sub(r"[\s.,/()-]+", "", names.plain(str(word))) for word in distinct.tolist()]
        codes = np.where(codes < 0, -1, pd.factorize(np.array(keys, object))[0][codes])
    sizes = np.bincount(codes[codes >= 0], minlength=1)
    if len(sizes) >= MANY and sizes.max() > max(0.1 * len(codes), 10 * np.sort(sizes)[-2]):
        codes = np.where(codes == sizes.argmax(), -1, codes)
    return codes_of(pd.Series(np.where(codes < 0, -1 - np.arange(len(codes)), codes)))


def join(first: Ints, second: Ints) -> Ints:
    """The connected components of two groupings."""
    if not repeats(first) or not repeats(second):
        return first if repeats(first) else second
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(first)
    links = coo_array((np.ones(size, bool), (first, size + second)), shape=(2 * size, 2 * size))
    return codes_of(pd.Series(connected_components(links, directed=False)[1][first]))


def repeats(groups: Ints) -> bool:
    return bool(len(groups) and groups.max() + 1 < len(groups))


def can_split(groups: Ints) -> bool:
    """Whether folds can be made of these groups. Two identifiers that cross may tie all rows together."""
    sizes = np.bincount(groups)
    return bool(len(sizes) >= _FEWEST_GROUPS and sizes.max() <= 0.5 * len(groups))


def equal_rows(attributes: pd.DataFrame) -> Ints:
    return codes_of(pd.util.hash_pandas_object(attributes, index=False))


def by_copying(attributes: pd.DataFrame, equal: Ints) -> Ints:
    """`equal`, unless rows repeat only because the table has few possible rows: then new rows will too."""
    alone = np.arange(len(equal))
    if not repeats(equal) or _repeat_by_chance(attributes, equal):
        return alone
    crowd = np.bincount(equal)[equal] > max(0.1 * len(equal), MANY)  # such as rows with nothing filled in
    return codes_of(pd.Series(np.where(crowd, -1 - alone, equal)))


def _repeat_by_chance(attributes: pd.DataFrame, equal: Ints) -> bool:
    """If they do, rows that agree on all other columns agree on some last one hardly more than any rows."""

    def hashed(position: int, codes: Ints) -> np.ndarray:
        return pd.util.hash_array(codes.astype(np.int64) + position * len(equal))

    whole = sum(hashed(position, codes) for position, (codes, _) in enumerate(_variables(attributes)))
    for position, (codes, is_text) in enumerate(_variables(attributes)):
        chance = _collision_rate(codes)
        if is_text or chance * len(equal) < MANY / 2:  # only a column of a few common values can show it
            continue
        others = codes_of(pd.Series(whole - hashed(position, codes)))
        matched = (np.bincount(others) > 1)[others].sum()
        if matched * (1 - chance) >= MANY / 2 and agreement(codes, others) < 0.15:
            near_misses = _pairs(others) - _pairs(equal)
            if _pairs(equal) < 1.5 * near_misses * chance / (1 - chance) + 5:
                return True
    return False


def _variables(attributes: pd.DataFrame) -> Iterator[tuple[Ints, bool]]:
    """Each column's codes, and whether it is text. One-hot columns give the one variable that they spell."""
    hot = np.zeros(len(attributes), int)
    for _, column in attributes.items():
        codes, values = pd.factorize(column, sort=True)
        if len(values) != 2 or column.hasnans:
            yield codes_of(column), column.dtype == "str"
            continue
        if (hot[codes == 1] > 0).any():
            yield hot, False
            hot = np.zeros_like(hot)
        hot = hot + codes * (hot.max() + 1)
    yield hot, False


def hidden_identifier(attributes: pd.DataFrame, labels: Ints) -> str | None:
    """A column that acts as an identifier under any name, as an exact age does. The rows must be distinct.

    Rows that share its value share their class, though the values next to it tell little of that class.
    """
    found = {}
    for name, column in attributes.items():
        if column.dtype == "str" or names.words(name) & names.KIND:
            continue
        known = column.notna().to_numpy()
        codes, distinct = pd.factorize(column[known], sort=True)
        sizes = np.bincount(codes, minlength=1)
        if (sizes > 1).sum() < MANY or sizes[sizes > 1].sum() < 0.5 * len(column) or np.median(sizes) > 100:
            continue
        if column.dtype == "category" and not distinct.astype("str").str.contains(r"\d").all():
            continue  # words name kinds, which may well settle the class
        y = labels[known]
        # Each value's first row, paired with that of the next value, and of the one after.
        firsts = y[np.unique(codes, return_index=True)[1]]
        near = max(agreement(firsts, np.arange(len(firsts)) // width) for width in (2, 4))
        same = agreement(y, codes)
        if same > 0.9 and near < 0.6 and np.sort(np.bincount(firsts))[:-1].sum() >= 5:
            found[str(name)] = same
    return max(found, key=found.__getitem__, default=None)


def _collision_rate(codes: Ints) -> float:
    """The chance that two different rows have the same code."""
    return _pairs(codes) / max(len(codes) * (len(codes) - 1) / 2, 1)


def _pairs(codes: Ints) -> float:
    sizes = np.bincount(codes).astype(float)
    return float(sizes @ (sizes - 1) / 2)
