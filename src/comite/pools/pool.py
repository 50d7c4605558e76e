"""The base of the estimators that build members."""

from collections.abc import Callable

import numpy as np
from joblib import effective_n_jobs

from comite.core.arrays import Array, Bools, Floats, blocks
from comite.core.base import Committee, check_choice, check_count
from comite.core.members import Members
from comite.core.seeds import RandomState, spawn
from comite.core.threads import in_threads
from comite.core.training import TrainingSet, as_copies
from comite.core.vote import FUSIONS
from comite.trees.columns import sort_columns
from comite.trees.forest import Forest
from comite.trees.splits import Rules
from comite.trees.train import train


class Pool(Committee):
    """Votes by itself, and builds members for selectors and pruners. A subclass fills in `build`."""

    n_members: int
    random_state: RandomState
    n_jobs: int | None = None

    def build(self, training: TrainingSet, seeds: Array) -> Members:
        """One member for each seed."""
        raise NotImplementedError

    def out_of_bag(self, seeds: Array, n_rows: int) -> Bools:
        """Rows by members: the training rows that each member of `build` never saw."""
        raise ValueError(f"{type(self).__name__} leaves no rows out of bag. Use Bagging or RandomForest.")

    def _fit(self, training: TrainingSet) -> None:
        check_choice("fusion", self.fusion, FUSIONS)
        seeds = spawn(self.random_state, check_count("n_members", self.n_members))
        self.members_ = self.build(training, seeds)
        self.weights_ = np.ones(len(self.members_))

    def _trees(
        self,
        training: TrainingSet,
        seeds: Array,
        rules: Rules,
        sample: Callable[[Array, int], Floats],
        masks: Bools | None = None,
    ) -> Forest:
        """Trees that share one sorting of the columns. `sample` weighs the rows for a batch of seeds."""
        rows, y, classes = training[:3]
        columns = sort_columns(rows.matrix, rows.n_categories, y, len(classes), ranks_only=rules.random_cuts)
        size = min(2**21 // len(y), -(-len(seeds) // effective_n_jobs(self.n_jobs)))

        def batch(block: slice) -> Forest:
            own = None if masks is None else masks[block]
            samples = sample(seeds[block], len(y))
            if training.weights is not None:
                samples *= row_weights(training)
            return train(columns, samples, rules, seeds[block], own)

        return Forest.join(
            in_threads(batch, blocks(len(seeds), size), self.n_jobs, self._progress("Training"))
        )


def every_row(seeds: Array, n_rows: int) -> Floats:
    """The sample of members that see all the rows."""
    return np.ones((len(seeds), n_rows))


def row_weights(training: TrainingSet) -> Floats:
    """How many copies of itself each row counts as in a tree."""
    return np.ones(len(training.y)) if training.weights is None else as_copies(training.weights)
