"""What a run has changed in the answers for a user's bases, since they were last committed."""

import json
from pathlib import Path
from typing import Any

from comite.experiment.metrics import METRICS
from comite.operations.git import committed
from comite.study.params import BUNDLED_STUDIES
from comite.study.project import ANSWERS

Answer = dict[str, Any]


def since_last_commit(root: Path) -> list[str]:
    """A line for each base that changed. None before the first commit of any answers."""
    try:
        before = _by_base(committed(root, ANSWERS.as_posix()) or b"")
        now = _by_base((root / ANSWERS).read_bytes())
    except (OSError, ValueError):  # none, or committed with the marks of a conflict
        return []
    several = len({study for study, _ in before | now}) > 1
    news = {place: _news(before.get(place), now.get(place)) for place in now | before}
    return [f"{f'{study}/' * several}{base}: {text}." for (study, base), text in news.items() if text]


def score_text(metric: str, score: float | None) -> str:
    if score is None:
        return "undefined"
    return f"{100 * score:.1f}%" if metric in METRICS and METRICS[metric].unit == "%" else f"{score:.3f}"


def _by_base(text: bytes) -> dict[tuple[str, str], Answer]:
    studies = (item for item in json.loads(text).items() if item[0] not in BUNDLED_STUDIES)
    return {(study, base): answer for study, bases in studies for base, answer in bases.items()}


def _news(old: Answer | None, new: Answer | None) -> str:
    if old is None or new is None:
        return "removed" if old else "new"
    parts = []
    if old["beats_floor"] != new["beats_floor"]:
        parts.append("now beats the floor" if new["beats_floor"] else "no longer beats the floor")
    if old["method"] != new["method"]:
        parts.append(f"{new['method']} replaces {old['method']}")
    was, now = (score_text(answer["metric"], answer["score"]) for answer in (old, new))
    if old["metric"] != new["metric"]:
        parts.append(f"ranked by {new['metric']} ({now}), not by {old['metric']} ({was})")
    elif was != now:
        parts.append(f"{new['metric']} went from {was} to {now}{_against(old.get('interval'), new['score'])}")
    return "; ".join(parts)


def _against(interval: list[float | None] | None, score: float | None) -> str:
    low, high = interval or (None, None)
    if low is None or high is None or score is None:
        return ""
    return f", {'within' if low <= score <= high else 'outside'} the earlier interval"
