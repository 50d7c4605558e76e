"""The base of selectors and pruners, which choose among the members of a `pool`."""

from typing import Any, Self

import numpy as np

from comite.core.arrays import Array
from comite.core.base import Committee, check_count
from comite.core.members import Joined, Members
from comite.core.scaling import Indicators
from comite.core.seeds import RandomState, spawn
from comite.core.training import TrainingSet
from comite.pools.bagging import Bagging
from comite.pools.fitted import adopt, all_classes, is_fitted
from comite.pools.models import fit_model, fit_with, for_fit, seeded, view_for
from comite.pools.pool import Pool


class Chooser(Committee):
    """`pool` is None for bagged C4.5, an ensemble, or a list of models; fitted or not."""

    pool: Any
    random_state: RandomState
    n_jobs: int | None
    verbose: bool

    def __sklearn_clone__(self) -> Self:
        """Cross-validation clones. It must neither untrain a pool, nor unawares test it on its own rows."""
        copy = super().__sklearn_clone__()
        listed = isinstance(self.pool, list | tuple)
        pairs = zip(self.pool, copy.pool, strict=True) if listed else [(self.pool, copy.pool)]
        if any(is_fitted(own) and not is_fitted(cloned) for own, cloned in pairs):
            raise ValueError(
                "A fitted pool cannot be cloned: cross-validation could test it on rows that it has seen. "
                "Pass an unfitted pool or, if it never saw these rows, wrap it (or each model of a list) in "
                "sklearn.frozen.FrozenEstimator."
            )
        return copy

    def _adopt(self, training: TrainingSet) -> tuple[Members, TrainingSet]:
        """The fitted pool's members. Widens `classes_` to those that they know."""
        seen, self.classes_ = self.classes_, all_classes(self.pool, self.classes_)
        y = np.searchsorted(self.classes_, seen).astype(np.int32)[training.y]
        return adopt(self.pool, self.classes_), training._replace(y=y, classes=self.classes_)

    def _unfitted(self, n_members: int) -> Any:
        return (
            Bagging(n_members, n_jobs=self.n_jobs, verbose=self.verbose) if self.pool is None else self.pool
        )


def member_seeds(pool: Pool, seed: int) -> Array:
    """The pool's own `random_state` wins over the chooser's seed."""
    return spawn(
        seed if pool.random_state is None else pool.random_state, check_count("n_members", pool.n_members)
    )


def build_members(pool: Any, training: TrainingSet, seed: int, group: int = 0, n_groups: int = 1) -> Members:
    """Train one group's share of an unfitted pool. Each group gets all the models of a list."""
    if isinstance(pool, Pool):
        seeds = np.array_split(member_seeds(pool, seed), n_groups)[group]
        return pool.build(training, seeds) if len(seeds) else Joined([])
    indicators = Indicators.learn(training.rows)
    if isinstance(pool, list | tuple):
        return Joined(
            [
                fit_model(model, training, seed + group + n_groups * i, indicators)
                for i, model in enumerate(pool)
            ]
        )
    if not hasattr(pool, "fit"):
        raise ValueError(f"pool must be an ensemble or a list of classifiers, not {pool!r}.")
    ensemble, view = seeded(pool, seed + group), view_for(pool, indicators, None, training.rows.is_sparse)
    if getattr(ensemble, "n_estimators", None):
        ensemble.set_params(n_estimators=-(-ensemble.n_estimators // n_groups))
    (rows, y, classes, *_), arguments = for_fit(ensemble, training, seed + group)
    return adopt(fit_with(ensemble, view(rows), classes[y], arguments), classes, view)
