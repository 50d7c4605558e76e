"""The metrics that can rank a study or a base. Values are in scikit-learn's units.

Listing them loads no heavy library.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import inf, nan
from statistics import geometric_mean
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from comite.core.arrays import Floats, Ints


class Answered(NamedTuple):
    """Some test rows, and one method's answers to them. Classes are positions."""

    truth: Ints
    predicted: Ints
    probabilities: Floats  # rows by classes
    positive: int | None  # the class to find; None to average over the classes
    costs: Floats  # of getting a row of each class wrong

    @property
    def targets(self) -> list[int]:
        """The classes that a metric of one class against the rest covers: only those that occur."""
        present = sorted(set(self.truth.tolist()))
        return [label for label in present if self.positive in (None, label)] if len(present) > 1 else []

    @property
    def labels(self) -> range:
        return range(self.probabilities.shape[1])


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    description: str
    function: Callable[[Answered], float]  # NaN where the rows do not define it
    direction: int = 1  # -1 if lower is better
    unit: str = ""  # "%" if readers see it in per cent
    bounds: tuple[float, float] = (0.0, 1.0)
    is_mean: bool = False  # of a score for each row, so that any fold defines it
    ranks_rows: bool = False  # so it cannot compare rows that different models scored
    rewards_guessing: bool = False  # random answers may beat a constant one

    @property
    def scale(self) -> float:
        return 100.0 if self.unit == "%" else 1.0


def _sklearn(name: str, *arguments: Any, **options: Any) -> Any:
    from sklearn import config_context, metrics

    with config_context(assume_finite=True, skip_parameter_validation=True):
        return getattr(metrics, name)(*arguments, **options)


def _against_rest(function: Callable[[Any, Floats], float]) -> Callable[[Answered], float]:
    def mean(o: Answered) -> float:
        values = [function(o.truth == label, o.probabilities[:, label]) for label in o.targets]
        return sum(values) / len(values) if values else nan

    return mean


# A report needs the next three for each method, base, class and block of rows. Through scikit-learn, whose
# checks take 2 to 5 ms a call, they were a third of its time. Tests hold them equal to scikit-learn's.


def _roc_auc(is_target: Any, probability: Floats) -> float:
    targets, others = probability[is_target], probability[~is_target]
    others.sort()
    return (others.searchsorted(targets, "left") + others.searchsorted(targets, "right")).mean() / (
        2 * len(others)
    )


def _brier(o: Answered) -> float:
    errors = o.probabilities - (o.truth[:, None] == o.labels)
    return (errors**2).sum(axis=1).mean() / (2 if len(o.labels) == 2 else 1)


def _recalls(o: Answered) -> Floats:
    """Of the classes that occur."""
    from numpy import bincount

    rows = bincount(o.truth)
    return bincount(o.truth, o.truth == o.predicted)[rows > 0] / rows[rows > 0]


@_against_rest
def kolmogorov_smirnov(is_target: Any, probability: Floats) -> float:
    false, true, _ = _sklearn("roc_curve", is_target, probability, pos_label=True)
    return abs(true - false).max()


def _g_mean(o: Answered) -> float:
    recalls = _recalls(o)
    return geometric_mean(recalls) if recalls.all() else 0.0


def _if_defined(function: Callable[[Answered], float]) -> Callable[[Answered], float]:
    return lambda o: function(o) if o.targets else nan


METRICS = {
    metric.name: metric
    for metric in (
        Metric(
            "accuracy",
            "accuracy",
            "The share of rows that get the right label.",
            # `accuracy_score` takes 0.5 ms a call, and the papers' tests need it on 16,000 folds.
            lambda o: (o.truth == o.predicted).mean(),
            unit="%",
            is_mean=True,
        ),
        Metric(
            "balanced-accuracy",
            "balanced accuracy",
            "The mean of the classes' recalls, so that a rare class counts as much as a common one.",
            _if_defined(lambda o: _recalls(o).mean()),
            unit="%",
        ),
        Metric(
            "roc-auc",
            "ROC AUC",
            "The chance that a row of the class to find gets a higher probability than another row.",
            _against_rest(_roc_auc),
            ranks_rows=True,
        ),
        Metric(
            "average-precision",
            "average precision",
            "The share of flagged rows that are of the class to find, as a mean over all thresholds.",
            _against_rest(partial(_sklearn, "average_precision_score")),
            ranks_rows=True,
            rewards_guessing=True,
        ),
        Metric(
            "log-loss",
            "log loss",
            "Minus the logarithm of the probability given to the true class.",
            lambda o: _sklearn("log_loss", o.truth, o.probabilities, labels=o.labels),
            direction=-1,
            bounds=(0.0, inf),
            is_mean=True,
        ),
        Metric(
            "brier",
            "Brier score",
            "The squared error of the probabilities.",
            _brier,
            direction=-1,
            bounds=(0.0, inf),
            is_mean=True,
        ),
        Metric(
            "f1",
            "F1",
            "The harmonic mean of precision and recall for the class to find.",
            _if_defined(
                lambda o: _sklearn("f1_score", o.truth, o.predicted, labels=o.targets, average="macro")
            ),
            rewards_guessing=True,
        ),
        Metric(
            "mcc",
            "MCC",
            "Matthews' correlation between the labels given and the true ones: 0 for a guess, 1 at best.",
            _if_defined(lambda o: _sklearn("matthews_corrcoef", o.truth, o.predicted)),
            bounds=(-1.0, 1.0),
        ),
        Metric(
            "g-mean",
            "G-mean",
            "The geometric mean of the classes' recalls.",
            _if_defined(_g_mean),
            rewards_guessing=True,
        ),
        Metric(
            "cost",
            "cost",
            "The mean cost of a row, where a wrong label costs what the true class's `costs` say.",
            lambda o: o.costs[o.truth] @ (o.truth != o.predicted) / len(o.truth),
            direction=-1,
            bounds=(0.0, inf),
            is_mean=True,
        ),
    )
}
ACCURACY, BRIER = METRICS["accuracy"], METRICS["brier"]
