"""Copies of a row, as against rows that are equal by chance."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.tables.groups import agreement, codes_of, collision_rate, mates, repeats

_EVIDENCE = 10  # rows
_COPIED = 0.15  # if a smaller share of equal rows are copies, they are taken as equal by chance


def equal_rows(attributes: pd.DataFrame) -> Ints:
    return codes_of(pd.util.hash_pandas_object(attributes, index=False))


def by_copying(attributes: pd.DataFrame, labels: Ints, stamp: str | None) -> Ints:
    """A group for each set of copies, which may differ in their time `stamp`.

    If rows repeat only because the table has few possible rows, new rows will too, so they stay apart.
    """
    if stamp in attributes and attributes.shape[1] > 1:
        unstamped = attributes.drop(columns=[stamp])
        if agreement(labels, equal_rows(unstamped)) > 0.9:
            attributes = unstamped
    equal, alone = equal_rows(attributes), np.arange(len(labels))
    if not repeats(equal):
        return alone
    if (mates(equal) > 0).sum() >= 5 * _EVIDENCE and agreement(labels, equal) < 2 * _COPIED:
        return alone  # copies would share their class
    endless = any(kind == "str" for kind in attributes.dtypes)  # the possible rows, given free text
    if not endless and _repeat_by_chance(attributes, equal):
        return alone
    crowd = mates(equal) > max(0.1 * len(equal), 2 * _EVIDENCE)  # such as rows with nothing filled in
    return codes_of(np.where(crowd, -1 - alone, equal))


def _repeat_by_chance(attributes: pd.DataFrame, equal: Ints) -> bool:
    """If they do, rows that agree on all other columns agree on some last one no more than near misses do.

    A row's hash is the sum of its cells', so that a subtraction gives the hash of all other columns.
    """
    size, exact = len(equal), mates(equal)

    def hashes() -> Iterator[tuple[np.ndarray, float]]:
        for position, codes in enumerate(_variables(attributes)):
            yield pd.util.hash_array(codes.astype(np.int64) + position * size), collision_rate(codes)

    whole = sum(cells for cells, _ in hashes())
    # Only a column of a few common values can show anything.
    common = (pair for pair in hashes() if _EVIDENCE / size <= pair[1] < 1)
    copied = []  # the share of equal rows that are copies, as each column shows it
    for (cells, chance), (other, _) in pairwise(chain(common, [(np.zeros(size, np.uint64), 0.0)])):
        but_one = mates(codes_of(whole - cells))
        if (but_one > 0).sum() * (1 - chance) < _EVIDENCE:
            continue
        # Where columns are correlated, rows that differ only in another column say more than any two rows.
        near = mates(codes_of(whole - other - cells)) - but_one
        if (near > 0).sum() >= 5 * _EVIDENCE:
            chance = max(chance, _mean_ratio(mates(codes_of(whole - other)) - exact, near))
        copied.append((_mean_ratio(exact, but_one) - chance) / (1 - chance) if chance < 1 else 1.0)
    # Among many columns, one or two show it by accident.
    return bool(copied) and sorted(copied)[(len(copied) >= 6) + len(copied) // 20] < _COPIED


def _mean_ratio(part: Ints, whole: Ints) -> float:
    return float((part[whole > 0] / whole[whole > 0]).mean())


def _variables(attributes: pd.DataFrame) -> Iterator[Ints]:
    """Each column's codes. One-hot columns give the one variable that they spell."""
    hot = np.zeros(len(attributes), int)
    for _, column in attributes.items():
        codes, values = pd.factorize(column, sort=True, use_na_sentinel=False)
        if len(values) != 2:
            yield codes
        elif (hot[codes == 1] > 0).any():
            yield hot
            hot = codes
        else:
            hot = hot + codes * (hot.max() + 1)
    yield hot
