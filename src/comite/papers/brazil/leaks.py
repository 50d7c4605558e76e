"""Refuse attributes that encode the label: by what they are called, made of, or equal to."""

import re

import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil.exports import Export
from comite.papers.brazil.recipe import Recipe
from comite.tables.exports.places import fold

# The Atlas computes these from one life table, of which infant mortality is the first line.
_KNOWN = {
    "child mortality": r"\bmort ?[15]\b"
    r"|(mortalidade|obitos?|mortes?)\b.*(infan|neonat|menor|\bate (um|1|5|cinco)\b)"
    r"|(infant|child|neonatal) (mortality|deaths?)",
    "life expectancy": r"espvida|(esperanca|expectativa) de vida|life expectancy|longevi",
    "survival": r"\bsobre ?[46]0\b|sobrevivencia|survival",
    "the IDHM, a third of which is life expectancy": r"(\bidh-?m?\b|\bhdi\b|indice de desenvolvimento humano)"
    r"(?!.*\b(e$|r$|educa|renda|income))",
}
# The age bands of TabNet's infant deaths, which mark the export even when it has lost its title.
_INFANT_AGES = {"0 a 6 dias", "7 a 27 dias", "28 a 364 dias"}

# Of the Atlas's other columns, the closest to the rate has a rank correlation of 0.87.
MAX_CORRELATION = 0.9
MAX_SEPARATION = 0.99  # area under the ROC curve: catches a copy of the class, which ranks coarsely
MIN_ROWS = 20  # in each class; with fewer, chance alone can pass those limits


def refuse_leaks(recipe: Recipe, exports: dict[str, Export], columns: pd.DataFrame) -> None:
    """`columns` holds every column of the recipe, read or derived, on the rows that have a label."""
    label = recipe.label.column
    made_of = recipe.ingredients()
    described = _descriptions(recipe, exports)
    for attribute in recipe.attributes:
        for part in sorted(made_of[attribute], key=lambda name: (name == attribute, name)):
            if part == label:
                reason: str | None = "is the label"
            else:
                reason = _known(part) or _known(described.get(part, ""))
                reason = reason or _tracks(columns[part], columns[label], recipe.label.above)
            if reason:
                subject = "it" if part == attribute else f"it is computed from {part}, which"
                raise ComiteError(
                    f"The attribute {attribute} encodes the label: {subject} {reason}. "
                    "Take it out of the recipe."
                )
    needed = made_of[label] - recipe.derived.keys()
    if needed <= set().union(*(made_of[attribute] for attribute in recipe.attributes)):
        raise ComiteError(
            f"The attributes encode the label, which is computed from {', '.join(sorted(needed))}. "
            "Put one of these in leave_out, and use it in no other formula."
        )


def _descriptions(recipe: Recipe, exports: dict[str, Export]) -> dict[str, str]:
    """What its export says that each column is. TabNet and SIDRA say it in the title."""
    described = {}
    for key, source in recipe.sources.items():
        export = exports[key]
        subject = [*export.title] if source.layout in ("tabnet", "sidra") else []
        if _INFANT_AGES & set(map(fold, export.headings)):
            subject.append("infant deaths")
        for name, heading in source.columns.items():
            described[name] = " ".join([*subject, *source.where.values(), heading])
    return described


def _known(description: str) -> str | None:
    found = (what for what, pattern in _KNOWN.items() if re.search(pattern, fold(description)))
    return next((f"measures {what}" for what in found), None)


def _tracks(values: pd.Series, rate: pd.Series, threshold: float) -> str | None:
    """Ranks see through a new name, a new unit, or any other change that keeps the order."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        # Each row gets the mean rate of its category. In small categories, that would be its own.
        large = values.count() >= MIN_ROWS * values.nunique()
        values = rate.groupby(values, observed=True).transform("mean").where(values.notna() & large)
    rate = rate[values.notna()]
    ranks = values.dropna().rank()
    high = rate > threshold
    if min(high.sum(), (~high).sum()) < MIN_ROWS or ranks.nunique() < 2:
        return None
    if (correlation := abs(ranks.corr(rate.rank()))) >= MAX_CORRELATION:
        return f"orders the municipalities as the label does (rank correlation {correlation:.2f})"
    if 0.5 + abs(ranks[high].mean() - ranks[~high].mean()) / len(ranks) >= MAX_SEPARATION:
        return "separates the two classes on its own"
    return None
