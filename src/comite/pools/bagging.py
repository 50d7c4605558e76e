"""Pools of one kind of classifier, each member on its own rows or its own features."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.utils import Tags

from comite.core.arrays import Array, Bools, Floats
from comite.core.members import Joined, Members
from comite.core.scaling import Indicators
from comite.core.seeds import RandomState
from comite.core.threads import in_threads
from comite.core.training import TrainingSet
from comite.pools.models import check_member, fit_model, seeded
from comite.pools.pool import Pool, every_row
from comite.trees.c45 import C45Classifier
from comite.trees.sampling import bootstrap


class _Copies(Pool):
    def __init__(
        self,
        n_members: int = 36,
        estimator: Any = None,
        *,
        fusion: str = "vote",
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_members = n_members
        self.estimator = estimator
        self.fusion = fusion
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _copies(
        self,
        training: TrainingSet,
        seeds: Array,
        sample: Callable[[Array, int], Floats],
        masks: Bools | None = None,
    ) -> Members:
        estimator = C45Classifier() if self.estimator is None else self.estimator
        if type(estimator) is C45Classifier:
            return self._trees(training, seeds, estimator.rules(), sample, masks)
        check_member(estimator)
        indicators, n_rows = Indicators.learn(training.rows), len(training.y)

        def member(i: int) -> Members:
            drawn = np.repeat(np.arange(n_rows), sample(seeds[i : i + 1], n_rows)[0].astype(int))
            features = None if masks is None else np.flatnonzero(masks[i])
            own = seeded(estimator, int(seeds[i]), overwrite=True)  # copies with one seed would be too alike
            return fit_model(own, training.part(drawn), int(seeds[i]), indicators, features)

        return Joined(in_threads(member, range(len(seeds)), self.n_jobs, self._progress("Training")))


class Bagging(_Copies):
    """Members trained on bootstrap samples. A tied vote goes to the first class.

    Parameters
    ----------
    n_members : the pool's size.
    estimator : any scikit-learn classifier; by default a pruned `C45Classifier`.
    fusion : "vote", or the "mean", "product", "max" or "median" of the members' probabilities.
    """

    def build(self, training: TrainingSet, seeds: Array) -> Members:
        return self._copies(training, seeds, bootstrap)

    def out_of_bag(self, seeds: Array, n_rows: int) -> Bools:
        return unsampled(seeds, n_rows)


class RandomSubspace(_Copies):
    """Each member sees all the rows and a random half of the features. Parameters are as in `Bagging`."""

    def build(self, training: TrainingSet, seeds: Array) -> Members:
        n_features = len(training.rows.n_categories)
        masks = np.array(
            [np.random.default_rng(seed).permutation(n_features) < n_features / 2 for seed in seeds]
        )
        return self._copies(training, seeds, every_row, masks)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = (
            True  # on the two features of scikit-learn's check, a member sees one
        )
        return tags


def unsampled(seeds: Array, n_rows: int) -> Bools:
    """Rows by seeds: whether a bootstrap sample misses a row."""
    return np.stack([bootstrap(seeds[i : i + 1], n_rows)[0] == 0 for i in range(len(seeds))], axis=1)
