"""A model's card: which method it is, and what to expect of it.

It lives beside the model, since a rival that loses changes the card and not the model.
"""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from comite.errors import ComiteError, hint
from comite.experiment.catalogue import Method
from comite.experiment.goals import Goal, default_goal
from comite.study import project
from comite.study.artifacts import read_json, read_parquet
from comite.study.hashes import bytes_hash
from comite.study.params import BUNDLED_STUDIES, Params
from comite.study.predicting.choice import predictors
from comite.study.records import as_json
from comite.tables.spec import GOAL_KEYS, LABEL

Card = dict[str, Any]


def read_card(base: str) -> Card | None:
    return read_json(project.model_card(base)) if project.model_card(base).exists() else None


def rivals_of(params: Params, study: str, base: str, pinned: str | None) -> dict[str, Method]:
    """The methods that a base's model is picked among."""
    methods = predictors(Path(), params, study)
    if pinned is not None and pinned not in methods:
        raise ComiteError(f"{base} has no method {pinned!r} that can predict; {hint(pinned, methods)}")
    return {pinned: methods[pinned]} if pinned else methods


def draw_card(params: Params, study: str, base: str, pinned: str | None) -> Card:
    """A pinned method needs no study behind it. Its card then expects nothing."""
    from comite.experiment.answer import answer
    from comite.study.results import read_base

    rivals = rivals_of(params, study, base, pinned)
    card = {"study": study, "pinned": len(rivals) < len(predictors(Path(), params, study))}
    if not (params.folds[study].enabled and all(_is_evaluated(own, study, base) for own in rivals.values())):
        if pinned is None:
            raise ComiteError(f"The study {study} has no winner on {base} yet. Run `comite run`.")
        goal = asdict(_usual_goal(params, study, base))
        return card | {"method": pinned, "goal": goal, "held_out": None, "labels": None, "answer": None}
    result = read_base(Path(), params, study, base, rivals)
    best = answer(result, list(rivals), params.report.alpha)
    found = {
        "method": best.method,
        "goal": asdict(result.protocol.goal),
        "held_out": bytes_hash(result.predictions[best.method].probabilities.tobytes()),
        "labels": {
            "accuracy": round(result.accuracy(best.method) / 100, 6),
            "rows": len(result.tested.row) // result.protocol.repeats,
        },
        "answer": {key: own if own == own else None for key, own in asdict(best).items()},
    }
    return as_json(card | found)


def _is_evaluated(method: Method, study: str, base: str) -> bool:
    path = project.predictions(method.family, study, base)
    return path.exists() and method.name in read_parquet(path, ["method"])["method"].unique()


def _usual_goal(params: Params, study: str, base: str) -> Goal:
    counts = read_parquet(project.ingested(base), [LABEL])[LABEL].value_counts(sort=False).to_dict()
    wish = params.ingest[base].model_dump(include=GOAL_KEYS)
    usual = params.folds[study].metric or ("accuracy" if study in BUNDLED_STUDIES else None)
    return default_goal(counts, wish.pop("metric", None) or usual, **wish)
