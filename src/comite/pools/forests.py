"""Pools of unpruned information-gain trees that try a few random features at each split."""

from math import isqrt

from comite.core.arrays import Array, Bools
from comite.core.base import check_count
from comite.core.seeds import RandomState
from comite.core.training import TrainingSet
from comite.pools.bagging import unsampled
from comite.pools.pool import Pool, every_row
from comite.trees.forest import Forest
from comite.trees.sampling import bootstrap
from comite.trees.splits import Rules


class _RandomTrees(Pool):
    def __init__(
        self,
        n_members: int = 36,
        *,
        features_a_split: int | None = None,
        min_leaf: int = 1,
        fusion: str = "vote",
        random_state: RandomState = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.n_members = n_members
        self.features_a_split = features_a_split
        self.min_leaf = min_leaf
        self.fusion = fusion
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def _rules(self, usual: int, random_cuts: bool) -> Rules:
        tried = (
            usual if self.features_a_split is None else check_count("features_a_split", self.features_a_split)
        )
        return Rules(check_count("min_leaf", self.min_leaf), 0.0, tried, random_cuts)


class RandomForest(_RandomTrees):
    """Breiman's forest as WEKA builds it, on bootstrap samples. A tied vote goes to the first class.

    Parameters
    ----------
    n_members, fusion : as in `Bagging`.
    features_a_split : by default `floor(log2(features)) + 1`. More are tried until one of them gains.
    min_leaf : the rows that at least two branches of a split must have.
    """

    def build(self, training: TrainingSet, seeds: Array) -> Forest:
        rules = self._rules(len(training.rows.n_categories).bit_length(), random_cuts=False)
        return self._trees(training, seeds, rules, bootstrap)

    def out_of_bag(self, seeds: Array, n_rows: int) -> Bools:
        return unsampled(seeds, n_rows)


class ExtraTrees(_RandomTrees):
    """Extremely randomised trees: all the rows, and one random cut of each feature that is tried.

    Parameters are as in `RandomForest`, but `features_a_split` is by default the root of their number.
    """

    def build(self, training: TrainingSet, seeds: Array) -> Forest:
        rules = self._rules(isqrt(len(training.rows.n_categories)), random_cuts=True)
        return self._trees(training, seeds, rules, every_row)
