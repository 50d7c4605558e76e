"""A study's splits of one base, as a table: each row's test fold in each repeat, its group and time."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.core.splits import UNTESTED, assign_folds, assign_hold_out, splits


class Split(NamedTuple):
    """A row may be on neither side, as in time order."""

    repeat: int
    fold: int
    training: Ints
    test: Ints


def fold_table(
    labels: Ints, roles: pd.DataFrame, seeds: Sequence[int], n_folds: int, test_size: float | None
) -> pd.DataFrame:
    """A column for each seed, named "0", "1" and so on, then those of `roles` that bind the splits.

    `roles` may have the columns `group`, `time` and `fold`. With `test_size`, each repeat is a hold-out.
    """
    groups, times = _binding(roles)
    if "fold" in roles:
        columns = [roles["fold"].to_numpy()]
    elif test_size:
        columns = [assign_hold_out(labels, test_size, seed, groups, times) for seed in seeds]
    else:
        columns = [assign_folds(labels, n_folds, seed, groups, times) for seed in seeds]
    table = pd.DataFrame({str(repeat): _renumbered(folds) for repeat, folds in enumerate(columns)})
    return table.join(roles.filter(["group", "time"]).reset_index(drop=True))


def splits_of(table: pd.DataFrame) -> Iterator[Split]:
    binding = _binding(table)
    for repeat in filter(str.isdecimal, table):
        for fold, (training, test) in enumerate(splits(table[repeat].to_numpy(), *binding)):
            yield Split(int(repeat), fold, training, test)


def _binding(table: pd.DataFrame) -> tuple[Ints | None, Ints | None]:
    groups, times = (table[name].to_numpy() if name in table else None for name in ("group", "time"))
    return groups, times


def _renumbered(folds: Ints) -> Ints:
    """From 0, with no gap for a fold that stayed empty."""
    tested = folds != UNTESTED
    return np.where(tested, np.unique(folds[tested]).searchsorted(folds), UNTESTED).astype(np.int32)
