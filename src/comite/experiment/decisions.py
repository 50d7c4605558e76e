"""Turn probabilities into labels, so that they serve the goal: finding a rare class, a cost, or a recall."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from comite.core.arrays import Floats, Ints
from comite.experiment.goals import LIKELIEST, Goal
from comite.experiment.metrics import METRICS, Answered

HeldOut = Callable[[], tuple[Floats, Ints]]
"""Gives a method's probabilities for training rows that it did not learn from, and their classes."""

_SLACK = 1e-6  # more than the rounding of a stored probability
_FLAGGED = np.geomspace(0.25, 6, 12)  # rows to try flagging, for each row of the positive class


@dataclass(frozen=True)
class DecisionRule:
    """`positive` wherever its probability is above `threshold`. Else the likeliest class, once weighted."""

    weights: Floats
    positive: int | None = None
    threshold: float = 0.5

    def __call__(self, probabilities: Floats) -> Ints:
        scores = probabilities * self.weights
        if self.positive is not None:
            scores[:, self.positive] = np.where(probabilities[:, self.positive] > self.threshold, np.inf, -1)
        return scores.argmax(axis=1)


def decision_rule(goal: Goal, labels: Ints, calibrated: bool, held_out: HeldOut) -> DecisionRule:
    """`labels` are those of the training rows. `held_out` costs a fit, so it is called only where it must."""
    even, positive = np.ones(len(goal.classes)), goal.position
    shares = (np.bincount(labels, minlength=len(even)) / len(labels)).clip(_SLACK)
    if goal.decision == LIKELIEST:
        return DecisionRule(even)
    if positive is None or (goal.decision == "costs" and len(even) > 2):
        # Just short of evening the classes out, so that a method that knows nothing gives the commonest.
        return DecisionRule(np.array(goal.class_costs) if goal.costs else shares ** (_SLACK - 1))
    if goal.decision in ("balanced", "costs"):
        costs = goal.class_costs
        break_even = 1 - costs[positive] / (sum(costs) or 1) if goal.costs else float(shares[positive])
        threshold = break_even if calibrated else _uncalibrated(break_even, positive, *held_out())
        return DecisionRule(even, positive, threshold + _SLACK)
    probabilities, truth = held_out()
    if not (truth == positive).any():
        return DecisionRule(even, positive, float(shares[positive]))
    if goal.recall:
        found = np.sort(probabilities[truth == positive, positive])
        missed = max(int((1 - goal.recall) * (len(found) + 1)) - 1, 0)
        return DecisionRule(even, positive, float(found[missed]) - _SLACK)
    tried = np.quantile(probabilities[:, positive], 1 - (_FLAGGED * np.mean(truth == positive)).clip(max=1))
    rules = [DecisionRule(even, positive, float(threshold) - _SLACK) for threshold in np.unique(tried)]
    metric = METRICS[goal.decision].function
    return max(
        rules, key=lambda rule: metric(Answered(truth, rule(probabilities), probabilities, positive, even))
    )


def _uncalibrated(break_even: float, positive: int, probabilities: Floats, truth: Ints) -> float:
    """The method's probability at which the true one is `break_even`, by Platt's scaling.

    Its two numbers need far fewer rows of a rare class than a search for the best threshold would.
    """
    from sklearn.linear_model import LogisticRegression

    odds, is_positive = logit(probabilities[:, [positive]].clip(1e-3, 1 - 1e-3)), truth == positive
    if is_positive.all() or not is_positive.any() or not np.ptp(odds):
        return break_even
    line = LogisticRegression(C=10).fit(odds, is_positive)
    if line.coef_.item() <= 0:  # its probabilities tell nothing, so flag the share that a guess should
        return float(
            np.quantile(probabilities[:, positive], 1 - expit(logit(is_positive.mean()) - logit(break_even)))
        )
    return float(expit((logit(break_even) - line.intercept_.item()) / line.coef_.item()))
