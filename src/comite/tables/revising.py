"""Changes to a suite that is already there. Whatever else its user wrote in it stays."""

from collections.abc import Collection
from pathlib import Path

import pandas as pd

from comite.core.arrays import Ints
from comite.tables.identifiers import is_private
from comite.tables.round_trip import editing
from comite.tables.spec import LABEL, NAMESAKE, OPEN_PREAMBLE, TableSpec
from comite.tables.suite import PREAMBLE, allowance, common_values, draft_suite, load_suite, most_cells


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
    has `grown`, its new rows may bring new categories.
    """
    suite, text = load_suite(path), path.read_text(encoding="utf-8")
    document, dump = editing(text.replace(OPEN_PREAMBLE, PREAMBLE))
    before = dump()
    draft = editing(draft_suite(base, groups))[0]
    listed = document.get("attributes") or {}
    notes = []
    for name in redraft:
        if name in draft["attributes"]:
            listed[name] = draft["attributes"][name]
            document["attributes"] = listed
        else:
            listed.pop(name, None)
    for name, attribute in suite.attributes.items():
        if name in redraft or name not in base or attribute.values is None:
            continue
        column = base[name]
        others = column.notna() & ~column.isin(attribute.values)
        allowed = most_cells(attribute.others, len(base))
        if OPEN_PREAMBLE in text and (private := _private_values(column, attribute.values, groups)):
            notes.append(f"Took {len(private):,} values of {name!r} out of {path.name}: few rows have them.")
            listed[name].pop("values")
            listed[name].update(
                {
                    key: value
                    for key, value in draft["attributes"][name].items()
                    if key in ("values", "others")
                }
            )
        elif grown and others.sum() > allowed:
            # If a listed value is gone and earlier rows have new ones, the column was coded anew.
            earlier = others.iloc[: int(min(suite.rows[0], len(base)))]
            if earlier.sum() <= allowed or set(attribute.values) <= set(column.unique()):
                notes.append(f"{name!r} has new categories, which {path.name} now allows.")
                listed[name]["others"] = str(allowance(others))
    if OPEN_PREAMBLE in text:
        rare = set(suite.classes) & set(base[LABEL].cat.categories) - set(draft["classes"])
        for label in rare:
            del document["classes"][label]
        if rare:
            document.insert(list(document).index("classes") + 1, "other_classes", draft["other_classes"])
            notes.append(f"Took {len(rare):,} classes out of {path.name}: few rows have them.")
    unchanged = dump() == before and OPEN_PREAMBLE not in text
    return text if unchanged else dump(), notes


def _private_values(column: pd.Series, values: list[str], groups: Ints | None) -> set[str]:
    if column.dtype != "category" or is_private(column):
        return set(values)
    return set(values) - set(common_values(column, groups))
