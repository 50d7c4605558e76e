"""What a base's methods are ranked by, and what their labels aim at. Loads no heavy library."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from comite.errors import ComiteError, hint
from comite.experiment.metrics import METRICS

_DOMINANT = 0.7  # of the rows; beyond it, always giving one class is hard to beat on accuracy
_RARE = 0.4  # of an even share of the rows
_ENOUGH = 10  # rows; among many classes a smaller one is an oddity, which no metric could measure
_YES = {"1", "true", "yes", "y", "sim", "si", "sí", "oui", "ja", "positive", "pos", "+"}

LIKELIEST = "likeliest"


@dataclass(frozen=True)
class Goal:
    classes: list[str]
    metric: str = "accuracy"
    positive: str | None = None  # the class to find; with two classes there always is one
    is_rare: bool = False
    # How probabilities become labels: LIKELIEST, "balanced", "costs", "recall", "f1" or "mcc".
    decision: str = LIKELIEST
    costs: dict[str, float] = field(default_factory=dict)
    recall: float | None = None

    @property
    def position(self) -> int | None:
        """Of the positive class."""
        return None if self.positive is None else self.classes.index(self.positive)

    @property
    def aim(self) -> dict[str, object]:
        """All that shapes a method's labels. The metric alone does not, so changing it recomputes nothing."""
        stated = {"positive": self.positive, "costs": self.costs, "recall": self.recall}
        return {"rule": self.decision} | {
            key: own for key, own in stated.items() if own and self.decision != LIKELIEST
        }

    @property
    def class_costs(self) -> list[float]:
        return [self.costs.get(label, 1.0) for label in self.classes]


def default_goal(
    class_counts: Mapping[str, int],
    metric: str | None = None,
    positive: str | None = None,
    costs: Mapping[str, float] | None = None,
    recall: float | None = None,
) -> Goal:
    """Fill in what the user left open. Accuracy would reward a method for never finding a rare class."""
    classes = list(class_counts)
    if metric is not None and metric not in METRICS:
        raise ComiteError(f"There is no metric {metric!r}; {hint(metric, METRICS)}")
    if costs and recall:
        raise ComiteError("Give either costs or a recall: each alone settles the labels.")
    if metric == "cost" and not costs:
        raise ComiteError("The metric cost needs `costs`: what it costs to get a row of each class wrong.")
    is_rare = _has_rare_class(list(class_counts.values()))
    positive = _usual_positive(class_counts, is_rare) if positive is None else _find_class(positive, classes)
    if recall and positive is None:
        raise ComiteError("With more than two classes, a recall needs `positive`: the class to find.")
    if metric is None and (costs or recall or is_rare):
        metric = "cost" if costs else "balanced-accuracy" if positive is None else "roc-auc"
    metric = metric or "accuracy"
    if costs or recall:
        decision = "costs" if costs else "recall"
    elif not is_rare or metric == "accuracy":
        decision = LIKELIEST
    else:
        decision = metric if metric in ("f1", "mcc") and positive is not None else "balanced"
    exact = {_find_class(label, classes): float(cost) for label, cost in (costs or {}).items()}
    return Goal(classes, metric, positive, is_rare, decision, exact, recall)


def _has_rare_class(counts: list[int]) -> bool:
    measurable = [n for n in counts if n >= _ENOUGH]
    is_small = any(n * len(measurable) < _RARE * sum(measurable) for n in measurable)
    return is_small or max(counts) > _DOMINANT * sum(counts)


def _usual_positive(class_counts: Mapping[str, int], is_rare: bool) -> str | None:
    if len(class_counts) != 2:
        return None
    affirmative = [label for label in class_counts if label.casefold() in _YES and not is_rare]
    return min(affirmative or reversed(list(class_counts)), key=class_counts.__getitem__)


def _find_class(label: str, classes: list[str]) -> str:
    matches = [label] if label in classes else [own for own in classes if own.casefold() == label.casefold()]
    if len(matches) != 1:
        raise ComiteError(f"There is no class {label!r}; {hint(label, classes)}")
    return matches[0]
