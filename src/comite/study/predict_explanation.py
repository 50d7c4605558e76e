"""One row's answer, as text: the members chosen, their competences and votes, and the neighbours."""

from typing import Any

import numpy as np
import pandas as pd

from comite.bases.spec import LABEL
from comite.core.base import Committee, Explanation


def explain_row(model: Any, row: pd.DataFrame, base: pd.DataFrame) -> str:
    """`model` was fitted on the whole of `base`, with its classes as codes."""
    if not isinstance(model, Committee):
        return "This method has no members to show."
    explanation = model.explain(row)
    members = _members(model, explanation, base[LABEL].cat.categories)
    chosen = members[members["weight"] > 0]
    parts = [f"{len(chosen)} of {len(members)} members were chosen:", _text(members)]
    if explanation.neighbours is not None and explanation.distances is not None:
        parts += [
            "Its neighbours in the base:",
            _text(_neighbours(explanation.neighbours[0], explanation.distances[0], base)),
        ]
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


def _neighbours(positions: Any, distances: Any, base: pd.DataFrame) -> pd.DataFrame:
    """Each by its id, or else by its row of the base counted from 1."""
    neighbours = pd.DataFrame({"class": base[LABEL].array[positions], "distance": distances})
    names = base.index[positions] if base.index.name else positions + 1
    neighbours.insert(0, base.index.name or "row", names, allow_duplicates=True)
    return neighbours.iloc[np.argsort(distances, kind="stable")]


def _text(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.3f}".format)
