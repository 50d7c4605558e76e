"""A recipe's municipalities by their held-out risk of being above its threshold."""

import re
from pathlib import Path

import pandas as pd

from comite.papers.brazil.exports import read_export
from comite.papers.brazil.recipe import EXPORTS, Recipe
from comite.tables.exports.places import STATES

HIGH = "1"  # the class above the threshold
SURPRISE = 0.2  # the most probability that a surprising outcome was given


def places(recipe: Recipe, root: Path) -> pd.DataFrame:
    """By IBGE code: the name, the state and, if the same export has it, the figure behind the class."""
    source = recipe.sources[recipe.rows]
    export = read_export(root / EXPORTS / source.file, source)
    records = {record.place.code: record for record in export.records}
    table = pd.DataFrame(
        {
            "municipality": [_name(record.label) or str(code) for code, record in records.items()],
            "state": [STATES[record.place.state][0].upper() for record in records.values()],
        },
        pd.Index(records, name="ibge_code"),
    )
    if recipe.label.column in export.values:
        table[recipe.label.column] = export.values[recipe.label.column][
            [own.row for own in records.values()]
        ].array
    return table


def risk_tables(
    known: pd.DataFrame, risk: pd.Series, is_high: pd.Series, reasons: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """All are indexed by IBGE code. `known` is from `places`."""
    known = known.reindex(risk.index)
    actual = is_high.map({True: "high", False: "low"})
    table = known.iloc[:, :2].assign(ibge_code=risk.index, risk=risk.round(3), actual=actual)
    table = pd.concat([table, known.iloc[:, 2:], reasons], axis=1).reset_index(drop=True)
    excess = (is_high - risk).round(3).set_axis(table.index)
    surprises = table[excess.abs() >= 1 - SURPRISE]
    surprises.insert(3, "did", excess.gt(0).map({True: "worse", False: "better"}))
    return {
        "risk": _falling(table, table["risk"], known.columns[2:]),
        "surprises": _falling(surprises, excess, known.columns[2:]),
        "states": _by_state(table, excess),
    }


def _falling(table: pd.DataFrame, key: pd.Series, figures: pd.Index) -> pd.DataFrame:
    """Votes give many equal risks, and then the real figure decides."""
    return (
        table.assign(_key=key)
        .sort_values(["_key", *figures], ascending=False, kind="stable")
        .drop(columns="_key")
    )


def _by_state(table: pd.DataFrame, excess: pd.Series) -> pd.DataFrame:
    rows = table.assign(
        high=table["actual"] == "high", worse=excess >= 1 - SURPRISE, better=excess <= SURPRISE - 1
    )
    states = rows.groupby("state").agg(
        **{
            "municipalities": ("risk", "size"),
            "mean risk": ("risk", "mean"),
            "share high": ("high", "mean"),
            "much worse": ("worse", "sum"),
            "much better": ("better", "sum"),
        }
    )
    return states.round(3).sort_values("mean risk", ascending=False, kind="stable").reset_index()


def _name(label: str) -> str:
    """Without the code and the state that an export may write beside it."""
    name = re.sub(r"^[\d.\s-]+|[\d.\s]+$", "", label)
    return re.sub(r"\s*(\([A-Z]{2}\)|[-/ ] ?[A-Z]{2})$", "", name) if not name.isupper() else name
