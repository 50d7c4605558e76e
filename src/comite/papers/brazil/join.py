"""Line an export up with the base's municipalities, and account for every row that does not fit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil.exports import Export, Record
from comite.tables.exports.places import STATES
from comite.tables.exports.rows import Kind

Gazetteer = dict[tuple[int, str], int]
_FEDERAL_DISTRICT = 53  # a single municipality, so one gap there says nothing


def gazetteer(exports: Iterable[Export]) -> Gazetteer:
    """Codes by state and name, from every export that gives both, since spellings change between years."""
    codes = defaultdict(set)
    for export in exports:
        for place in (record.place for record in export.records):
            if place.code and place.name:
                codes[place.state, place.name].add(place.code)
    return {name: found.pop() for name, found in codes.items() if len(found) == 1}


def join(
    export: Export, codes: pd.Index, names: Gazetteer, zero: bool
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The export's columns for each of `codes`, and its report. `zero` says what an absent row means."""
    states = codes // 10_000
    by_state = not any(record.place.code or record.place.name for record in export.records)
    wanted = states if by_state else codes
    keyed, unmatched = _keyed(export.records, names)
    in_base = set(wanted)
    matched = {key: record.row for key, record in keyed.items() if key in in_base}
    if not matched:
        raise ComiteError(f"none of its {len(export.records)} places is in the base")
    frame = export.values.reindex(wanted.map(matched)).set_axis(codes)
    for name in frame.select_dtypes("str"):
        frame[name] = frame[name].astype("category")

    absent = ~wanted.isin(list(matched))
    covered = states.isin(export.complete_states)
    # An unmatched name may be any absent municipality of its state, so none of those is known to be zero.
    doubtful = states.isin({record.place.state for record in unmatched})
    doubtful |= any(reason == Kind.UNREADABLE for *_, reason in export.dropped)  # or of any state
    zeroed = absent & covered & ~doubtful & zero
    for name in frame.select_dtypes(float):
        frame.loc[zeroed, name] = 0.0

    uncovered = [key for key, row in matched.items() if row in export.uncovered]
    outside = [
        (record.row, record.label, "not in the base") for k, record in keyed.items() if k not in in_base
    ]
    return frame, {
        "joined_on": _joined_on(export.records),
        "matched": len(matched),
        "filtered_out": export.filtered_out,
        "totals": export.totals,
        "dropped": [
            {"row": row, "place": label, "reason": reason}
            for row, label, reason in sorted([*export.dropped, *outside])
        ],
        "unmatched": [{"row": record.row, "place": record.label} for record in unmatched],
        **({"not_covered": sorted(uncovered)} if uncovered else {}),
        "absent_as_zero": codes[zeroed].tolist(),
        "absent_as_missing": codes[absent & ~zeroed].tolist(),
        "missing_cells": {
            name: codes[gaps].tolist() for name in frame if (gaps := frame[name].isna() & ~absent).any()
        },
    }


def _keyed(records: list[Record], names: Gazetteer) -> tuple[dict[int, Record], list[Record]]:
    """Records by their municipality's or state's code, and those whose name has no known code."""
    seen: dict[Any, Record] = {}
    for record in records:
        state, code, name = record.place
        key = code or ((names.get((state, name)) or record.place) if name else state)
        if (first := seen.setdefault(key, record)) is not record:
            raise ComiteError(
                f"duplicate key: rows {first.row} and {record.row} are both {record.label!r}. "
                "Remove one, or choose a year or category with `where`"
            )
    keyed = {key: record for key, record in seen.items() if isinstance(key, int)}
    return keyed, [record for key, record in seen.items() if key not in keyed]


def _joined_on(records: list[Record]) -> str:
    if any(record.place.code for record in records):
        return "code"
    return "name and state" if any(record.place.name for record in records) else "state"


def whole_states(columns: pd.DataFrame) -> Iterator[str]:
    """Lines on the states in which a source's columns hold nothing, or nothing but zeros."""
    states = pd.Series(columns.index // 10_000, columns.index)
    lines: dict[tuple[str, tuple[int, ...]], list[str]] = {}
    for name, column in columns.items():
        missing = column.isna().groupby(states).all()
        zero = (column.isna() | (column.astype(object) == 0)).groupby(states).all() & ~missing
        for what, found in (("missing", missing), ("zero", zero)):
            if found.drop(_FEDERAL_DISTRICT, errors="ignore").any():
                lines.setdefault((what, tuple(found.index[found])), []).append(str(name))
    for (what, found), names in lines.items():
        letters = ", ".join(sorted(STATES[state][0].upper() for state in found))
        yield (
            f"{', '.join(names)} {'are' if len(names) > 1 else 'is'} {what} in all of {letters} "
            f"({states.isin(found).sum():,} of the {len(states):,} municipalities)."
        )
