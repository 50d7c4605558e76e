"""One base's answer: the method to use, the score to expect of it, and whether that beats a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf, isnan, nan, sqrt
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from comite.core.arrays import Floats, Ints
from comite.experiment.metrics import METRICS
from comite.experiment.results import FLOOR, BaseResult
from comite.experiment.scores import Predictions, TestRows
from comite.experiment.standings import lead

_DRAWS = 4000
_LARGEST_GROUP = 0.95  # the quantile of the groups' sizes beyond which a group counts no more


@dataclass(frozen=True)
class Answer:
    """Scores are in scikit-learn's units."""

    method: str
    metric: str
    observed: float  # on the test rows, where the best of several methods is partly lucky
    score: float  # to expect on new rows: `observed`, less that luck
    floor: float  # of the best answer that ignores the attributes
    beats_floor: bool
    alpha: float
    n_rows: int  # the new rows that `interval()` speaks of
    variance: float  # of `score` as an estimate, with any change from one period to the next
    row_variance: float  # of the score on one new row; on n rows it is n times smaller
    freedom: float
    close: list[str] = field(default_factory=list)  # the methods that it cannot be told from

    def interval(self, n_rows: int | None = None) -> tuple[float, float]:
        """Holds the score on that many new rows, but for a chance of `alpha`. NaN if few were tested."""
        spread = sqrt(self.variance + self.row_variance / (n_rows or self.n_rows))
        margin = float(special.stdtrit(self.freedom, 1 - self.alpha / 2)) * spread
        if isnan(margin):
            return nan, nan
        least, most = METRICS[self.metric].bounds
        return max(self.score - margin, least), min(self.score + margin, most)

    def summary(self) -> dict[str, Any]:
        """Its entry in reports/answers.json."""
        score, floor, *interval = (
            None if isnan(v) else round(v, 6) for v in (self.score, self.floor, *self.interval())
        )
        return {
            "method": self.method,
            "metric": self.metric,
            "score": score,
            "floor": floor,
            "beats_floor": self.beats_floor,
            "interval": interval,
        }


def answer(base: BaseResult, methods: Sequence[str], alpha: float) -> Answer:
    """Pick among `methods`. Given one alone, it is that method's answer, with no luck to allow for."""
    metric, best = base.metric, lead([base], methods, base.metric, alpha)
    score = float(np.clip(best.score - metric.direction * _luck(base, methods), *metric.bounds))
    floor = base.scores(FLOOR, metric).value
    n_rows = max(base.validation["rows"] // 2, 1)
    return Answer(
        best.method,
        metric.name,
        best.score,
        score,
        floor,
        bool(metric.direction * (score - floor) > 0 and _beats_floor(base, methods, best.method, alpha)),
        alpha,
        n_rows,
        *_variances(base, best.method, n_rows),
        best.close,
    )


def _luck(base: BaseResult, methods: Sequence[str]) -> float:
    """How far the best score is expected to lie above its truth, by a parametric bootstrap."""
    tested, metric = base.tested, base.metric
    blocks = tested.blocks(metric, np.arange(len(tested.row)))
    by_block = _by_block(base, [base.predictions[method] for method in methods], blocks)
    if min(by_block.shape) < 2:
        return 0.0
    values = metric.direction * np.array([base.scores(method, metric).value for method in methods])
    noise = _noise(by_block)
    winners = (np.nan_to_num(values, nan=-inf) + noise).argmax(axis=1)
    return round(float(noise[np.arange(_DRAWS), winners].mean()), 9)


def _beats_floor(base: BaseResult, methods: Sequence[str], best: str, alpha: float) -> bool:
    """A one-sided t-test, held against the largest t that any of the methods would get by chance."""
    tested = base.tested
    blocks = tested.blocks(base.metric, _without_giants(tested), by_time=True)
    answers = [*(base.predictions[method] for method in methods), *tested.guesses(base.metric)]
    by_block, guesses = np.split(_by_block(base, answers, blocks), [len(methods)])
    if (n_blocks := by_block.shape[1]) < 2:
        return False
    if base.metric.rewards_guessing:  # on a small block, a random order of the rows can beat a tie too
        shuffled = _by_block(
            base, [_shuffled(base.predictions[best], blocks, seed) for seed in range(8)], blocks
        )
        guesses = np.vstack([guesses, shuffled.mean(axis=0)])
    gaps = by_block - guesses[guesses.mean(axis=1).argmax()]
    least = n_blocks**2 / len(tested.row) ** 2 / 12  # a few small blocks can all show one gap by luck
    errors = np.sqrt(np.maximum(gaps.var(axis=1, ddof=1), least) / n_blocks)
    scales = np.sqrt(special.chdtri(n_blocks - 1, (np.arange(_DRAWS) + 0.5) / _DRAWS) / (n_blocks - 1))
    by_chance = np.quantile((_noise(gaps) / errors).max(axis=1) / scales, 1 - alpha)
    # In cross-validation any two rows each teach the model that tests the other. Where the attributes tell
    # nothing, that can double the variance. In time order, or in one hold-out, no two rows do.
    inflation = 1 if tested.times is not None or len(tested.folds) == 1 else 2
    own = list(methods).index(best)
    return gaps[own].mean() > max(by_chance, special.stdtrit(n_blocks - 1, 1 - alpha)) * errors[own] * sqrt(
        inflation
    )


def _shuffled(predictions: Predictions, blocks: list[Ints], seed: int) -> Predictions:
    order, generator = np.arange(len(predictions.predicted)), np.random.default_rng(seed)
    for rows in blocks:
        order[rows] = generator.permutation(rows)
    return Predictions(*(own[order] for own in predictions))


def _without_giants(tested: TestRows) -> Ints:
    """The tests, with the largest groups cut down, so that one of them cannot drown all other evidence."""
    if tested.groups is None:
        return np.arange(len(tested.row))
    rows = pd.Series(tested.row).groupby(tested.groups)
    return np.flatnonzero(rows.rank(method="dense") <= np.ceil(rows.nunique().quantile(_LARGEST_GROUP)))


def _variances(base: BaseResult, method: str, n_rows: int) -> tuple[float, float, float]:
    """`Answer`'s `variance`, `row_variance` and `freedom`."""
    tested, metric = base.tested, base.metric
    once = np.flatnonzero(tested.repeat == 0)
    [by_block] = _by_block(base, [base.predictions[method]], blocks := tested.blocks(metric, once))
    if len(by_block) < 2:
        return nan, nan, 0
    n_tested = len(np.unique(tested.row))
    # Equal scores in every block do not prove that no new row will ever go wrong.
    row_variance = max(float(by_block.var(ddof=1)) * len(once) / len(blocks), 1 / n_tested)
    variance = row_variance / n_tested * (1 + len(tested.row) / len(tested.folds) / tested.n_training)
    [periods] = _by_block(base, [base.predictions[method]], tested.folds if tested.times is not None else [])
    if len(periods) < 2:
        return variance, row_variance, len(by_block) - 1
    # Periods differ in more than their rows, and no number of new rows averages that away.
    drift = max(periods.var(ddof=1) - row_variance * len(tested.folds) / n_tested, 0) * (1 + 1 / len(periods))
    rest = variance + row_variance / n_rows
    freedom = (drift + rest) ** 2 / (drift**2 / (len(periods) - 1) + rest**2 / (len(by_block) - 1))
    return float(variance + drift), row_variance, float(freedom)


def _by_block(base: BaseResult, answers: Sequence[Predictions], blocks: list[Ints]) -> Floats:
    """Answers by the blocks that define the metric. Higher is better."""
    scores = base.metric.direction * np.array([base.tested.each(own, base.metric, blocks) for own in answers])
    return scores[:, ~np.isnan(scores).any(axis=0)]


def _noise(by_block: Floats) -> Floats:
    """Draws by methods: how their mean scores would move together, on other rows."""
    centred = by_block - by_block.mean(axis=1, keepdims=True)
    n_blocks = by_block.shape[1]
    weights = np.random.default_rng(0).standard_normal((_DRAWS // 2, n_blocks)) / sqrt(
        n_blocks * (n_blocks - 1)
    )
    return np.concatenate([weights, -weights]) @ centred.T
