"""Pools of unpruned information-gain trees that try a few random features at each split."""

from dataclasses import KW_ONLY, replace
from math import isqrt

from comite.core.arrays import Array, Bools
from comite.core.base import check_choice, check_count
from comite.core.parameters import Parameters
from comite.core.seeds import RandomState
from comite.core.training import TrainingSet
from comite.pools.bagging import unsampled
from comite.pools.pool import Pool, every_row
from comite.trees.cells import gaps_as_values
from comite.trees.forest import Forest
from comite.trees.sampling import bootstrap
from comite.trees.splits import Rules


class _RandomTrees(Pool, Parameters):
    n_members: int = 36
    _: KW_ONLY
    features_a_split: int | None = None
    min_leaf: int = 1
    fusion: str = "vote"
    random_state: RandomState = None
    n_jobs: int | None = None
    verbose: bool = False

    def _rules(self, usual: int, random_cuts: bool) -> Rules:
        tried = (
            usual if self.features_a_split is None else check_count("features_a_split", self.features_a_split)
        )
        return Rules(check_count("min_leaf", self.min_leaf), 0.0, tried, random_cuts)


class RandomForest(_RandomTrees):
    """Breiman's forest, on bootstrap samples. A tied vote goes to the first class.

    Parameters
    ----------
    n_members, fusion : as in `Bagging`.
    features_a_split : by default `floor(log2(features)) + 1`. More are tried until one of them gains.
    min_leaf : the rows that at least two branches of a split must have.
    missing : "value" counts a missing value as the highest number, or as a category of its own. "share" is
        WEKA's rule, and C4.5's: the row goes down every branch, with that branch's share of its weight.
    """

    _: KW_ONLY
    missing: str = "value"

    def build(self, training: TrainingSet, seeds: Array) -> Forest:
        rules = self._rules(len(training.rows.n_categories).bit_length(), random_cuts=False)
        if check_choice("missing", self.missing, ("value", "share")) == "value":
            training = _with_gaps_as_values(training)
        return self._trees(training, seeds, rules, bootstrap)

    def out_of_bag(self, seeds: Array, n_rows: int) -> Bools:
        return unsampled(seeds, n_rows)


class ExtraTrees(_RandomTrees):
    """Extremely randomised trees: all the rows, and one random cut of each feature that is tried.

    Parameters are as in `RandomForest`, but `features_a_split` is by default the root of their number, a
    missing value always counts as a value, and a random cut may leave less than `min_leaf` on one side.
    """

    def build(self, training: TrainingSet, seeds: Array) -> Forest:
        rules = self._rules(isqrt(len(training.rows.n_categories)), random_cuts=True)
        return self._trees(_with_gaps_as_values(training), seeds, rules, every_row)


def _with_gaps_as_values(training: TrainingSet) -> TrainingSet:
    return training._replace(rows=replace(training.rows, matrix=gaps_as_values(training.rows.matrix)))
