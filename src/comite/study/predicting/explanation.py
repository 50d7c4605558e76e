"""One row's answer, as text: its reasons and, for a committee, the members chosen and the neighbours."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite.core.base import Committee, Explanation
from comite.models.model import Model
from comite.models.reasons import shown
from comite.models.unusual import unusual_cells
from comite.study.artifacts import read_parquet
from comite.tables.spec import LABEL
from comite.tables.suite import Suite

NEAREST, REASONS = 5, 10


def explain_row(model: Model, row: pd.DataFrame, suite: Suite, base: Path) -> str:
    """`base` is the file that the model was fitted on. Only it can say who the neighbours are."""
    probabilities, unusual = model.probabilities(row), unusual_cells(row, model, suite).iloc[0]
    labels = model.rule(probabilities)
    label, probability = model.classes[labels[0]], probabilities[0, labels[0]]
    moved = model.contributions(row, labels)[0]
    reasons = pd.DataFrame({"attribute": list(row), "value": list(map(shown, row.iloc[0])), "moved": moved})
    order = np.argsort(-np.abs(moved).round(9), kind="stable")
    reasons = reasons.iloc[order[: np.clip(np.count_nonzero(moved.round(3)), 1, REASONS)]]
    odd = [f"{name!r} ({shown(row[name].iloc[0])})" for name in unusual.index[unusual]]
    parts = [
        f"Row {row.index[0] + 1} is {label!r}, with probability {probability:.3f}."
        + " The decision rule prefers it to the likeliest class." * bool(probability < probabilities.max()),
        f"A usual row has {probability - moved.sum():.3f}. These attributes moved it most:",
        reasons.to_string(index=False, float_format="{:+.3f}".format),
        f"Unusual for the base: {', '.join(odd)}." if odd else "None of its values is unusual.",
    ]
    if not isinstance(committee := model.fitted.estimator, Committee):
        return "\n\n".join([*parts, "This method has no members to show."])
    explanation = committee.explain(model.fitted.view(row))
    members = _members(committee, explanation, pd.Index(model.classes)[model.fitted.classes])
    parts += [f"{(members['weight'] > 0).sum()} of {len(members)} members were chosen:", _text(members)]
    if explanation.neighbours is not None and explanation.distances is not None and base.exists():
        known = read_parquet(base)[[*row, LABEL]]
        table = _neighbours(row, explanation.neighbours[0], explanation.distances[0], known)
        key = (
            f"their {known.index.name!r}" if known.index.name else "position among its labelled rows, from 1"
        )
        parts += [f"Its nearest neighbours in the base, by {key}:", table.to_string()]
    return "\n\n".join(parts)


def _members(model: Committee, explanation: Explanation, classes: pd.Index) -> pd.DataFrame:
    votes, weights = explanation.votes[0], explanation.weights[0]
    members = pd.DataFrame(
        {
            "member": getattr(model, "member_names_", np.arange(len(votes)) + 1),
            "vote": classes[votes],
            "weight": weights / weights.sum(),
        }
    )
    if explanation.competences is not None:
        members["competence"] = explanation.competences[0]
    return members.sort_values(list(members.columns[2:]), ascending=False, kind="stable")


def _neighbours(row: pd.DataFrame, positions: Any, distances: Any, base: pd.DataFrame) -> pd.DataFrame:
    """A column for the row and for each neighbour, since a base may have many attributes."""
    nearest = np.argsort(distances, kind="stable")[:NEAREST]
    near = base.iloc[positions[nearest]]
    names = near.index if base.index.name else positions[nearest] + 1
    table = pd.concat([row.astype(object), near.astype(object)]).map(shown)
    table[LABEL] = ["", *near[LABEL]]
    table.insert(table.shape[1], "distance", ["", *map("{:.3f}".format, distances[nearest])], True)
    return table.set_axis(["this row", *map(str, names)]).T


def _text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.3f}".format)
