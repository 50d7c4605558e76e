"""Set a batch's findings beside what its model's study led one to expect, and say what matters first."""

from math import isnan, nan, sqrt
from typing import Any

from comite.experiment.answer import Answer
from comite.experiment.metrics import METRICS

_NAMED = 5
_LEAST_FALL = 0.05
_FEWEST = 20  # labelled rows; on fewer, a score is too coarse for its interval

REFUSED: dict[str, Any] = {
    **{"rows": 0, "drifted": [], "score": None, "labelled": 0, "drift": [], "predicted": {}},
    **dict.fromkeys(("metric", "accuracy", "expected", "interval")),
    **dict.fromkeys(("predictions_drifted", "rows_drifted", "fell", "outside", "flagged"), False),
    "said": ["The batch was refused."],
}


def judged(findings: dict[str, Any], card: dict[str, Any] | None) -> dict[str, Any]:
    expected, interval, fell, outside = None, None, False, False
    score, answer = findings["score"], expected_of(card)
    if answer and not isnan(answer.score):
        expected, bounds = round(answer.score, 6), answer.interval(findings["labelled"] or findings["rows"])
        interval = None if isnan(bounds[0]) else [round(bound, 6) for bound in bounds]
        if interval and score is not None and findings["labelled"] >= _FEWEST:
            outside = not interval[0] <= score <= interval[1]
            fell = outside and METRICS[answer.metric].direction * (score - expected) < 0
    drifted = bool(findings["drifted"] or findings["predictions_drifted"] or findings["rows_drifted"])
    verdict = findings | {"expected": expected, "interval": interval, "fell": fell, "outside": outside}
    about_score, about_drift = _about_score(verdict), _about_drift(verdict)
    if drifted and card and not fell and (line := _about_labels(findings, card)):
        about_score, fell = [line, *about_score], True
    said = about_drift + about_score if drifted and not fell else about_score + about_drift
    return verdict | {"fell": fell, "flagged": drifted or fell, "said": said}


def _about_labels(findings: dict[str, Any], card: dict[str, Any]) -> str | None:
    """After drift, rows may be ranked as well as ever while their labels go wrong. An AUC hides that."""
    now, study = findings["accuracy"], card["labels"]
    if not study or findings["labelled"] < _FEWEST or findings["metric"] == "accuracy":
        return None
    error = sqrt(0.25 / findings["labelled"] + 0.25 / study["rows"])  # the most that a share's can be
    if study["accuracy"] - now < max(3 * error, _LEAST_FALL):
        return None
    return f"The score fell: {now:.1%} of the labels are right, against {study['accuracy']:.1%} in the study."


def expected_of(card: dict[str, Any] | None) -> Answer | None:
    if not card or not card["answer"]:
        return None
    fields: dict[str, Any] = {key: nan if own is None else own for key, own in card["answer"].items()}
    return Answer(**fields)


def figure(metric: str, value: float) -> str:
    return f"{100 * value:.1f}%" if METRICS[metric].unit == "%" else f"{value:.3f}"


def _about_score(verdict: dict[str, Any]) -> list[str]:
    metric, n_other = verdict["metric"], verdict["other_classes"]
    other = [
        f"The score leaves out {n_other:,} row{'s' * (n_other > 1)} of a class that the base does not have."
    ] * bool(n_other)
    title, rows = (
        METRICS[metric].title,
        f"{verdict['labelled']:,} labelled row{'s' * (verdict['labelled'] > 1)}",
    )
    if verdict["score"] is None:
        return [f"The {title} is not defined on the {rows}, all of one class."] * bool(
            verdict["labelled"]
        ) + other
    real = f"{title} is {figure(metric, verdict['score'])} on {rows}"
    if verdict["expected"] is None:
        return [f"The {real}.", *other]
    expected = f"{figure(metric, verdict['expected'])} was expected"
    if verdict["interval"]:
        expected += " ({} to {})".format(*(figure(metric, bound) for bound in verdict["interval"]))
    if verdict["fell"]:
        return [f"The score fell outside its interval: the {real}, and {expected}.", *other]
    better = " That is better, and outside the interval." * verdict["outside"]
    return [f"The {real}, and {expected}.{better}", *other]


def _about_drift(verdict: dict[str, Any]) -> list[str]:
    moved, said = [own for own in verdict["drift"] if own["drifted"]], []
    if moved:
        units = {"wasserstein": "standard deviations", "jensen-shannon": "in Jensen-Shannon distance"}
        named = ", ".join(
            f"{own['column']} ({own['distance']:.2f} {units[own['measure']]})" for own in moved[:_NAMED]
        )
        said.append(f"Drift in {named}" + f" and {len(moved) - _NAMED} more" * (len(moved) > _NAMED) + ".")
    if verdict["rows_drifted"]:
        said.append("The rows as a whole have drifted from the base's.")
    if verdict["predictions_drifted"]:
        said.append("The shares of the predicted labels have drifted.")
    return said or ["No drift was found."]
