"""What a method's probabilities are worth: whether they are honest, and what each threshold would give."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from comite.core.arrays import Array, Floats
from comite.experiment.results import BaseResult


class Stakes(NamedTuple):
    """A probability for each test row, and whether its event came about."""

    probability: Floats
    happened: Array
    label: str | None  # the class to find; with none, the event is that the likeliest class is right
    flagged: float  # the share of rows that the method's own labels flag


def stakes_of(base: BaseResult, method: str) -> Stakes:
    truth, predicted, probabilities, positive, _ = base.tested.outcome(base.predictions[method])
    if positive is None:
        return Stakes(probabilities.max(axis=1), probabilities.argmax(axis=1) == truth, None, 1.0)
    flagged = float(np.mean(predicted == positive))
    return Stakes(probabilities[:, positive], truth == positive, base.protocol.goal.positive, flagged)


def trade_off(stakes: Stakes, thresholds: Floats) -> pd.DataFrame:
    """By threshold: the shares of rows flagged, of events found, and of flags that are right."""
    flagged, hits = (
        len(own) - np.sort(own).searchsorted(thresholds)
        for own in (stakes.probability, stakes.probability[stakes.happened])
    )
    shares = {
        "flagged": flagged / len(stakes.probability),
        "found": hits / max(stakes.happened.sum(), 1),
        "right": hits / np.where(flagged, flagged, np.nan),
    }
    return pd.DataFrame(shares, index=thresholds)


def calibration(stakes: Stakes) -> tuple[Floats, Floats]:
    """The mean probability, and how often its event came about, in groups of equally many rows."""
    from sklearn.calibration import calibration_curve

    n_bins = int(np.clip(len(stakes.probability) // 30, 2, 10))
    seen, said = calibration_curve(
        stakes.happened, stakes.probability.clip(0, 1), pos_label=True, n_bins=n_bins, strategy="quantile"
    )
    return said, seen
