"""Changes to a suite that is already there. Whatever else its user wrote in it stays."""

import math
from collections.abc import Collection
from pathlib import Path

import pandas as pd

from comite.core.arrays import Ints
from comite.tables.expectations import meets
from comite.tables.identifiers import is_private
from comite.tables.round_trip import editing
from comite.tables.spec import LABEL, NAMESAKE, OPEN_PREAMBLE, TableSpec
from comite.tables.suite import (
    PREAMBLE,
    Attribute,
    allowance,
    common_values,
    draft_suite,
    load_suite,
    most_cells,
)


def changed_columns(earlier: TableSpec, spec: TableSpec) -> list[str]:
    """The attributes that other options add, remove or read in another way."""

    def choices(of: TableSpec) -> set[tuple[str, str]]:
        lists = {
            "unused": of.unused,
            "nominal": of.nominal,
            "numeric": of.numeric,
            "text": of.text,
            "dates": of.dates,
        }
        return {(key, name) for key, names in lists.items() for name in names}

    return sorted({NAMESAKE if name == LABEL else name for _, name in choices(earlier) ^ choices(spec)})


def revise_suite(
    path: Path, base: pd.DataFrame, groups: Ints | None, redraft: Collection[str] = (), grown: bool = False
) -> tuple[str, list[str]]:
    """The suite's new text, and a note on each change.

    The attributes in `redraft` are described afresh, or removed if the base no longer has them. If the base
    has `grown`, its new rows may bring new categories. A draft that lists every value loses the private ones.
    """
    suite, text = load_suite(path), path.read_text(encoding="utf-8")
    is_open = OPEN_PREAMBLE in text
    if not (is_open or redraft or grown):
        return text, []
    document, dump = editing(text.replace(OPEN_PREAMBLE, PREAMBLE))
    unedited, draft = dump(), editing(draft_suite(base, groups))[0]
    listed, fresh = document.get("attributes") or {}, draft["attributes"]
    for name in redraft:
        if name in fresh:
            listed[name] = fresh[name]
            document["attributes"] = listed
        else:
            listed.pop(name, None)
    notes = []
    for name, attribute in suite.attributes.items():
        if name in redraft or name not in base:
            continue
        column = base[name]
        others = column.notna() & ~meets(column, attribute.model_copy(update={"others": 0}))
        allowed = most_cells(attribute.others, len(base))
        if grown and attribute.values is not None and others.sum() > allowed:
            earlier = others.iloc[: int(min(suite.rows[0], len(base)))]
            if earlier.sum() > allowed and not set(attribute.values) <= set(column.unique()):
                continue  # a listed value is gone from earlier rows, which validation will refuse
            listed[name]["others"] = str(allowance(others))
            notes.append(f"{name!r} has new categories, which {path.name} now allows.")
        if is_open and _shows_extremes(column, attribute):
            listed[name]["range"] = fresh[name]["range"]
        if is_open and (private := _private_values(column, attribute.values or [], groups)):
            del listed[name]["values"]
            listed[name].update({key: fresh[name][key] for key in ("values", "others") if key in fresh[name]})
            notes.append(
                f"Took {len(private):,} values of {name!r} out of {path.name}, as they may be private."
            )
    if is_open and (rare := set(suite.classes) & set(base[LABEL].cat.categories) - set(draft["classes"])):
        for label in rare:
            del document["classes"][label]
        document.insert(list(document).index("classes") + 1, "other_classes", draft["other_classes"])
        notes.append(f"Took {len(rare):,} classes out of {path.name}, as few rows have them.")
    return dump() if is_open or dump() != unedited else text, notes


def _shows_extremes(column: pd.Series, attribute: Attribute) -> bool:
    """Whether a range is still as it was drafted, to three digits, from which the extremes follow."""
    if column.dtype != float:
        return False
    return math.isclose(attribute.range[1], 3 * column.max() - 2 * column.min(), rel_tol=0.011)


def _private_values(column: pd.Series, values: list[str], groups: Ints | None) -> set[str]:
    if not values or column.dtype != "category" or is_private(column):
        return set(values)
    return set(values) - set(common_values(column, groups))
