"""A fold's pools: training them, and keeping their trees as arrays, one row of a table for each group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from comite.core.members import Joined
from comite.errors import ComiteError
from comite.pools.bagging import Bagging
from comite.pools.chooser import build_members
from comite.pools.fold_rotation import FoldRotation
from comite.study.fold import Fold, Tables
from comite.study.methods import Settings
from comite.trees.c45 import C45Classifier
from comite.trees.forest import Forest


def tree(settings: Settings) -> C45Classifier:
    return C45Classifier(settings["tree"].confidence, settings["tree"].min_leaf)


def bagging(settings: Settings, pool: str, seed: int | None = None) -> Bagging:
    return Bagging(settings[pool].n_members, tree(settings), random_state=seed)


def rotation(settings: Settings, seed: int) -> FoldRotation:
    return FoldRotation.seeded(settings["rotated"].n_folds, settings["rotated"].train_on, seed)


def train(fold: Fold, settings: Settings) -> Tables:
    """The members that the estimators would build from this fold's training rows and seed."""
    pools = {}
    if "rotated" in settings:
        pools["rotated"] = rotation(settings, fold.seed).members(bagging(settings, "rotated"), fold.encoded)
    if "bagged" in settings:
        pools["bagged"] = [build_members(bagging(settings, "bagged"), fold.encoded, fold.seed)]
    diversity = [
        {"pool": name, **fold.diversity(Joined(own).votes(fold.queries))} for name, own in pools.items()
    ]
    return {name: _as_table(fold, own) for name, own in pools.items()} | {"diversity": fold.table(diversity)}


def _as_table(fold: Fold, forests: Sequence[Any]) -> pa.Table:
    arrays = [forest.to_arrays() for forest in forests]
    table = fold.table([{"group": group} for group in range(len(forests))])
    for name in arrays[0]:
        parts = [own[name] for own in arrays]
        offsets = np.cumsum([0, *map(len, parts)])
        table = table.append_column(name, pa.LargeListArray.from_arrays(offsets, np.concatenate(parts)))
    return table


def stored(fold: Fold, pool: str) -> list[Forest]:
    """The trees that `train` made for this fold, group by group."""
    table, shape = fold.stored[pool], (fold.encoded.rows.n_categories, len(fold.encoded.classes))
    names = [field.name for field in table.schema if pa.types.is_large_list(field.type)]
    try:
        return [
            Forest.from_arrays({name: table[name][group].values.to_numpy() for name in names}, *shape)
            for group in range(len(table))
        ]
    except ValueError:
        raise ComiteError(
            f"The stored {pool} pool does not fit its base. `comite run --force` trains it again."
        ) from None
