"""Early stopping, for all folds at once.

One stop for the sum of the folds' losses is steadier than one for each, and flatters the held-out rows less.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

import numpy as np
from scipy.special import entr

from comite.auto.calibration import log_losses
from comite.core.arrays import Floats, Ints

Model = TypeVar("Model", covariant=True)

_LEAST_GAIN = 1e-3  # in the mean log loss, as a share of the classes' entropy
_ENTROPY_RANGE = 1e-3, 0.1  # so that only a very rare class lowers that demand


class Learner(Protocol[Model]):
    def step(self) -> Floats:
        """Learn a little more, and score the held-out rows."""

    def model(self) -> Model:
        """What has been learnt so far."""


def train_together(
    learners: Sequence[Learner[Model]], y: Ints, weights: Floats, most_steps: int
) -> tuple[list[Model], Floats]:
    """The models of the best step, and their scores for the held-out rows, whose labels are `y`."""
    entropy = entr(np.bincount(y, weights) / weights.sum()).sum()
    least, best_step, demand = np.inf, 0, _LEAST_GAIN * np.clip(entropy, *_ENTROPY_RANGE)
    for step in range(most_steps):
        scores = np.concatenate([learner.step() for learner in learners])
        loss = np.average(log_losses(scores, y), weights=weights)
        if not step or loss < least - demand:
            least, best_step, best = loss, step, ([learner.model() for learner in learners], scores)
        elif step - best_step >= 3 + best_step // 8:
            break
    return best
