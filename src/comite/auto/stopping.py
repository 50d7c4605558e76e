"""Early stopping, for all folds at once.

One stop for the sum of the folds' losses is steadier than one for each, and flatters the held-out rows less.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy.special import entr

from comite.auto.calibration import log_losses
from comite.core.arrays import Floats, Ints

_LEAST_GAIN = 1e-3  # in the mean log loss, as a share of the classes' entropy
_ENTROPY_RANGE = 1e-3, 0.1  # so that only a very rare class lowers that demand


class Learner(Protocol):
    def step(self) -> Floats:
        """Learn a little more, and score the held-out rows."""

    def model(self) -> Any:
        """What has been learnt so far."""


class Stop(NamedTuple):
    n_steps: int
    models: tuple[Any, ...]
    scores: Floats  # of the held-out rows


def train_for(learner: Learner, n_steps: int) -> Any:
    for _ in range(n_steps):
        learner.step()
    return learner.model()


def train_together(learners: Sequence[Learner], y: Ints, weights: Floats, most_steps: int) -> Stop:
    """The step that is best for the held-out rows, whose labels are `y`."""
    entropy = entr(np.bincount(y, weights) / weights.sum()).sum()
    least, demand = np.inf, _LEAST_GAIN * np.clip(entropy, *_ENTROPY_RANGE)
    for step in range(1, most_steps + 1):
        scores = np.concatenate([learner.step() for learner in learners])
        loss = np.average(log_losses(scores, y), weights=weights)
        if step == 1 or loss < least - demand:
            least, best = loss, Stop(step, tuple(learner.model() for learner in learners), scores)
        elif step - best.n_steps >= 3 + best.n_steps // 8:
            break
    return best
