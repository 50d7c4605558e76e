"""Rows that must stay in one fold, since they share an identifier."""

import re

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.tables import names
from comite.tables.identifiers import MANY

_FEWEST_GROUPS = 5


def codes_of(column: pd.Series | np.ndarray) -> Ints:
    """Codes from 0, where a gap is one more value."""
    return pd.factorize(column, use_na_sentinel=False)[0]


def mates(codes: Ints) -> Ints:
    """How many other rows have each row's code."""
    return np.bincount(codes)[codes] - 1


def collision_rate(codes: Ints) -> float:
    """The chance that two different rows have the same code."""
    return float(mates(codes).mean() / max(len(codes) - 1, 1))


def by_identifier(column: pd.Series) -> Ints:
    """A group for each value, however it is typed. A gap, or a stand-in such as 0, is a group of its own."""
    codes, distinct = pd.factorize(column)
    if column.dtype.kind not in "fM" and len(distinct):
        keys = [re.sub(r"[\s.,/()-]+", "", names.plain(str(word))) for word in distinct.tolist()]
        codes = np.where(codes < 0, -1, pd.factorize(np.array(keys, object))[0][codes])
    sizes = np.bincount(codes[codes >= 0], minlength=1)
    if len(sizes) >= MANY and sizes.max() > max(0.1 * len(codes), 10 * np.sort(sizes)[-2]):
        codes = np.where(codes == sizes.argmax(), -1, codes)
    return codes_of(np.where(codes < 0, -1 - np.arange(len(codes)), codes))


def join(first: Ints, second: Ints) -> Ints:
    """The connected components of two groupings."""
    if not repeats(first) or not repeats(second):
        return first if repeats(first) else second
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(first)
    links = coo_array((np.ones(size, bool), (first, size + second)), shape=(2 * size, 2 * size))
    return codes_of(connected_components(links, directed=False)[1][first])


def repeats(groups: Ints) -> bool:
    return bool(len(groups) and groups.max() + 1 < len(groups))


def can_split(groups: Ints) -> bool:
    """Whether folds can be made of these groups. Two identifiers that cross may tie all rows together."""
    sizes = np.bincount(groups)
    return bool(len(sizes) >= _FEWEST_GROUPS and sizes.max() <= 0.5 * len(groups))


def hidden_identifier(attributes: pd.DataFrame, labels: Ints) -> str | None:
    """A column that acts as an identifier under any name, as an exact age does. The rows must be distinct.

    Rows that share its value have one class, or are alike in class and in most attributes. Yet the values
    next to it tell little of that class.
    """
    found = {}
    for name, column in attributes.items():
        if column.dtype == "str" or names.words(name) & names.KIND:
            continue
        known = column.notna().to_numpy()
        codes, values = pd.factorize(column[known])
        sizes = np.bincount(codes, minlength=1)
        if (sizes > 1).sum() < MANY or sizes[sizes > 1].sum() < 0.5 * len(column) or np.median(sizes) > 100:
            continue
        if (same := agreement(labels[known], codes)) < 0.25:
            continue
        firsts = np.unique(codes, return_index=True)[1][values.argsort()]  # a row for each value, in order
        y, pairs = labels[known][firsts], np.arange(len(firsts)) // 2
        near = max(agreement(y, pairs), agreement(y, pairs // 2))
        if near > 0.6 * same + 1 / np.sqrt(len(y)) or len(y) - np.bincount(y).max() < 5:
            continue
        others = [other for _, other in attributes[known].drop(columns=[name]).iloc[:, :50].items()]
        alike = [
            likeness_within(other, codes) - max(likeness_within(other.iloc[firsts], pairs), 0)
            for other in others
        ]
        # Words name kinds of thing, which may well settle the class.
        if (same > 0.9 and near < 0.6 and is_coded(column)) or np.median(alike or [0]) > 0.7:
            found[str(name)] = same
    return max(found, key=found.__getitem__, default=None)


def is_coded(column: pd.Series) -> bool:
    return column.dtype != "category" or bool(column.cat.categories.astype("str").str.contains(r"\d").all())


def agreement(codes: Ints, blocks: Ints) -> float:
    """How far rows of one block share their code: 0 as by chance, 1 always. Each row counts once."""
    chance, together = collision_rate(codes), mates(blocks)
    if chance == 1 or not together.any():
        return 0.0
    alike = mates(codes_of(blocks.astype(np.int64) * (codes.max() + 1) + codes))
    return float(((alike[together > 0] / together[together > 0]).mean() - chance) / (1 - chance))


def likeness_within(column: pd.Series, blocks: Ints) -> float:
    """`agreement`, or for numbers the intraclass correlation of their ranks."""
    if column.dtype.kind not in "fM" or column.nunique() < 2:
        return agreement(codes_of(column), blocks)
    ranks = column.rank(na_option="top").to_numpy()
    within = ranks - (np.bincount(blocks, ranks) / np.bincount(blocks))[blocks]
    return float(1 - within @ within / (len(ranks) - blocks.max() - 1) / ranks.var())
