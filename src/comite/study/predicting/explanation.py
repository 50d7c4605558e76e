"""One row's answer, as text: the members chosen, their competences and votes, and the neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from comite.core.base import Committee, Explanation
from comite.tables.spec import LABEL

NEAREST = 5


def explain_row(model: Any, row: pd.DataFrame, base: pd.DataFrame, unusual: pd.Series) -> str:
    """`model` was fitted on the whole of `base`, with its classes as codes."""
    odd = [f"{name!r} ({_cell(row[name].iloc[0])})" for name in unusual.index[unusual]]
    remark = f"Unusual for the base: {', '.join(odd)}." if odd else "None of its values is unusual."
    if not isinstance(model, Committee):
        return f"{remark}\n\nThis method has no members to show."
    explanation = model.explain(row)
    members = _members(model, explanation, base[LABEL].cat.categories)
    chosen = members[members["weight"] > 0]
    parts = [remark, f"{len(chosen)} of {len(members)} members were chosen:", _text(members)]
    if explanation.neighbours is not None and explanation.distances is not None:
        table = _neighbours(row, explanation.neighbours[0], explanation.distances[0], base)
        key = f"their {base.index.name!r}" if base.index.name else "position among its labelled rows, from 1"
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
    table = pd.concat([row.astype(object), near.astype(object)]).map(_cell)
    table[LABEL] = ["", *near[LABEL]]
    table.insert(table.shape[1], "distance", ["", *map("{:.3f}".format, distances[nearest])], True)
    return table.set_axis(["this row", *map(_cell, names)]).T


def _cell(value: Any) -> str:
    return "missing" if pd.isna(value) else f"{value:.12g}" if isinstance(value, float) else str(value)


def _text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.3f}".format)
