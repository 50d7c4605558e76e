"""One method's scores on one base, from its prediction for each test row."""

from dataclasses import dataclass
from math import nan

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from comite.experiment.statistics import Floats
from comite.study.scores import accuracy


@dataclass(frozen=True)
class Scored:
    """Accuracy in per cent, as a whole and in the parts that the tests compare, and the other scores."""

    accuracy: float
    by_repeat: Floats
    by_fold: Floats
    others: dict[str, float]
    confusion: Floats | None = None  # rows of each true class by answer, as a mean of the repeats

    @property
    def deviation(self) -> float:
        """The sample standard deviation of the repeats."""
        return float(self.by_repeat.std(ddof=1)) if len(self.by_repeat) > 1 else nan


def score(predictions: pd.DataFrame) -> Scored:
    """Every score of one method. Each is taken over a whole repeat, since a fold may lack a class."""
    repeat, fold, truth = (predictions[name].to_numpy(np.intp) for name in ("repeat", "fold", "truth"))
    hits = predictions["predicted"].to_numpy() == truth
    probabilities = predictions.filter(regex=r"^p\d+$").to_numpy().T
    by_repeat = _hit_rates(repeat, hits)
    each = [
        _probability_scores(truth[rows], probabilities[:, rows])
        for rows in (repeat == number for number in range(len(by_repeat)))
    ]
    others = {
        "balanced accuracy": float(_hit_rates(truth, hits).mean()),
        **{name: float(np.mean([scores[name] for scores in each])) for name in each[0]},
        "members": float(predictions["size"].to_numpy().mean(dtype=np.float64)),
    }
    by_fold = _hit_rates(repeat * (fold.max() + 1) + fold, hits)
    n = len(probabilities)
    pairs = np.bincount(truth * n + predictions["predicted"].to_numpy(np.intp), minlength=n * n)
    return Scored(accuracy(predictions), by_repeat, by_fold, others, pairs.reshape(n, n) / len(by_repeat))


def _hit_rates(groups: NDArray[np.intp], hits: NDArray[np.bool_]) -> Floats:
    """Per cent right in each group that has rows."""
    rows = np.bincount(groups)
    return 100 * np.bincount(groups, hits)[rows > 0] / rows[rows > 0]


def _probability_scores(truth: NDArray[np.intp], probabilities: NDArray[np.float32]) -> dict[str, float]:
    """`probabilities` is classes by rows. Beyond two classes, AUC is the mean of each against the rest."""
    errors = sum(np.square(p - (truth == c), dtype=np.float64).mean() for c, p in enumerate(probabilities))
    if len(probabilities) == 2:
        inside, outside = _sorted_sides(probabilities[1], truth == 1)
        auc, ks = _auc(inside, outside), _ks(inside, outside)
        return {"ROC AUC": auc, "KS": ks, "Gini": 2 * auc - 1, "Brier": errors}
    aucs = [_auc(*_sorted_sides(p, truth == c)) for c, p in enumerate(probabilities)]
    return {"ROC AUC": float(np.mean(aucs)), "KS": nan, "Gini": nan, "Brier": errors}


def _sorted_sides(scores: NDArray, in_class: NDArray[np.bool_]) -> tuple[NDArray, NDArray]:
    return np.sort(scores[in_class]), np.sort(scores[~in_class])


def _auc(inside: NDArray, outside: NDArray) -> float:
    """The chance that a row of the class outscores a row outside it; a tie counts half."""
    below = outside.searchsorted(inside, "left").sum() + outside.searchsorted(inside, "right").sum()
    return float(below / (2 * len(inside) * len(outside)))


def _ks(inside: NDArray, outside: NDArray) -> float:
    """The widest gap between the two sides' cumulative distributions."""
    cuts = np.concatenate([inside, outside])
    first, second = (side.searchsorted(cuts, "right") / len(side) for side in (inside, outside))
    return float(np.abs(first - second).max())
