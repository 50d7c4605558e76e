"""A fold's pools: training them, and keeping their trees as arrays, one row of a table for each group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from comite.core.members import Joined
from comite.core.vote import answer, ballot
from comite.errors import ComiteError
from comite.experiment.catalogue import Method, Settings, pool_of
from comite.experiment.definitions import build
from comite.experiment.fold import Answers, Fold, Tables
from comite.pools.chooser import build_members
from comite.pools.fold_rotation import FoldRotation
from comite.trees.forest import Forest


def rotation(settings: Settings, seed: int) -> FoldRotation:
    rotated = settings["rotated"]
    return FoldRotation.seeded(rotated["n_folds"], rotated["train_on"], seed, settings.get("validation_size"))


def train(settings: Settings, fold: Fold) -> Tables:
    """The members that the estimators would build from this fold's training rows and seed."""
    pools = {}
    if "rotated" in settings:
        pools["rotated"] = rotation(settings, fold.seed).members(
            build(pool_of(settings, "rotated")), fold.encoded
        )
    if "bagged" in settings:
        pools["bagged"] = [build_members(build(pool_of(settings, "bagged")), fold.encoded, fold.seed)]
    diversity = [
        {"pool": name, **fold.diversity(Joined(own).votes(fold.queries))} for name, own in pools.items()
    ]
    return {name: _as_table(fold, own) for name, own in pools.items()} | {"diversity": fold.table(diversity)}


def whole_pool(
    fold: Fold, methods: Sequence[Method], _settings: Settings
) -> tuple[dict[str, Answers], Tables]:
    """Bagging's answers: all the stored trees vote."""
    [members] = stored(fold, "bagged")
    shares = answer(ballot(members.votes(fold.queries)), len(fold.encoded.classes))
    return {method.name: fold.answers(shares, len(members)) for method in methods}, {}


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
