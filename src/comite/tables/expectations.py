"""Checks a base against its suite. The checks have Great Expectations' names."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Bools
from comite.tables.spec import LABEL
from comite.tables.suite import Attribute, Suite, class_counts, kind_of, load_suite, most_cells

_SHOWN = 5
_WRITTEN_AS = {("text", "nominal"), ("date", "nominal"), ("date", "numeric")}

Outcome = dict[str, Any]


def validate(frame: pd.DataFrame, suite_path: Path, base: str) -> dict[str, Any]:
    """The outcome of each check, with no time or random id in it."""
    return check_base(frame, load_suite(suite_path), base)


def check_base(frame: pd.DataFrame, suite: Suite, base: str) -> dict[str, Any]:
    counts = class_counts(frame)
    checks = [*_base_checks(frame, suite), *_count_checks(counts, suite)]
    return {
        "base": base,
        "success": all(check["success"] for check in checks),
        "rows": len(frame),
        "attributes": frame.shape[1] - 1,
        "classes": counts,
        "missing_cells": int(frame.isna().sum().sum()),
        "checks": checks,
    }


def meets(column: pd.Series, attribute: Attribute) -> pd.Series:
    """Whether each cell is one that the suite admits, however many like it there are."""
    low, high, unlisted = _odd_cells(column, attribute)
    odd = low | high | (unlisted & (attribute.others == 0))
    return ~(column.isna() & (attribute.missing == 0) | odd)


def failure_message(result: dict[str, Any]) -> str:
    failed = [check for check in result["checks"] if not check["success"]]
    places = {None: "table", LABEL: "the target"}
    lines = [f"  {places.get(c['column']) or 'column ' + repr(c['column'])}: {c['detail']}" for c in failed]
    more = [f"  and {len(lines) - 20} more"] if len(lines) > 20 else []
    base = result["base"]
    return "\n".join([f"The base {base} does not meet expectations/{base}.yaml:", *lines[:20], *more])


def _outcome(expectation: str, column: str | None, passed: object, wanted: str, found: object) -> Outcome:
    return {
        "expectation": f"expect_{expectation}",
        "column": column,
        "success": bool(passed),
        "detail": wanted if passed else f"expected {wanted}, found {found}",
    }


def _base_checks(frame: pd.DataFrame, suite: Suite) -> Iterator[Outcome]:
    least, most = max(suite.rows[0], 1), suite.rows[1]  # an empty table would pass most other checks
    enough = least <= len(frame) <= most
    yield _outcome("table_row_count_to_be_between", None, enough, f"{_span(least, most)} rows", len(frame))
    listed = suite.attributes
    if not suite.exact_columns:
        listed = {
            name: listed.get(name) or Attribute(type=kind_of(frame[name]), missing=len(frame))
            for name in frame.columns.drop(LABEL)
        }
    label = Attribute(type="nominal", values=list(suite.classes), others=suite.other_classes)
    columns = {**listed, LABEL: label}
    odd = {
        "absent": [name for name in columns if name not in frame],
        "not listed": [name for name in frame if name not in columns],
    }
    yield _outcome(
        "table_columns_to_match_set",
        None,
        not any(odd.values()),
        f"the {len(listed)} listed attributes",
        " and ".join(f"{names} {how}" for how, names in odd.items() if names),
    )
    for name, attribute in columns.items():
        if name in frame and len(frame):
            yield from _column_checks(name, frame[name], attribute)


def _odd_cells(column: pd.Series, attribute: Attribute) -> tuple[Bools, Bools, Bools]:
    """Those below the range, those above it, and those of a value that is not listed. A gap is none."""
    low = high = unlisted = np.zeros(len(column), bool)
    if kind_of(column) == "numeric":
        least, most = _finite(attribute.range)
        low, high = column.to_numpy() < least, column.to_numpy() > most
    elif attribute.values is not None and kind_of(column) != "date":
        unlisted = (column.notna() & ~column.isin(attribute.values)).to_numpy()
    return low, high, unlisted


def _column_checks(name: str, column: pd.Series, attribute: Attribute) -> Iterator[Outcome]:
    def at_most(allowed: int, cells: Bools, expectation: str, wanted: str) -> Outcome:
        passed = cells.sum() <= allowed
        return _outcome(f"column_{expectation}", name, passed, wanted, passed or _offenders(column, cells))

    kind, gaps = kind_of(column), pd.isna(column.array)
    # Text and dates are written as words, and some dates as numbers.
    fits = kind == attribute.type or (kind, attribute.type) in _WRITTEN_AS
    yield at_most(len(column) if fits else -1, ~gaps, "values_to_be_of_type", f"{attribute.type} values")
    allowed = most_cells(attribute.missing, len(column))
    yield at_most(
        allowed, gaps, "proportion_of_non_null_values_to_be_between", f"at most {allowed} missing cells"
    )
    low, high, unlisted = _odd_cells(column, attribute)
    if attribute.values is not None:
        allowed = most_cells(attribute.others, len(column))
        wanted = f"only the {len(attribute.values)} listed values" + f" and {allowed} other cells" * bool(
            allowed
        )
        yield at_most(allowed, unlisted, "distinct_values_to_be_in_set", wanted)
    elif kind == attribute.type == "numeric" and not gaps.all():
        yield at_most(0, low, "min_to_be_between", f"finite values of at least {attribute.range[0]:.15g}")
        yield at_most(0, high, "max_to_be_between", f"finite values of at most {attribute.range[1]:.15g}")
        if attribute.median:
            median = float(np.median(column.to_numpy()[~gaps]))
            passed = attribute.median[0] <= median <= attribute.median[1]
            wanted = f"a median of {_span(*attribute.median)}"
            yield _outcome("column_median_to_be_between", name, passed, wanted, median)


def _count_checks(counts: dict[str, int], suite: Suite) -> Iterator[Outcome]:
    for label, (least, most) in suite.classes.items():
        count, wanted = counts.get(label, 0), f"{_span(least, most)} rows of {label!r}"
        yield _outcome("column_sum_to_be_between", LABEL, least <= count <= most, wanted, count)


def _finite(bounds: tuple[float, float]) -> tuple[float, float]:
    """Even an open range keeps infinity out."""
    return max(bounds[0], -sys.float_info.max), min(bounds[1], sys.float_info.max)


def _span(least: float, most: float) -> str:
    if most > sys.float_info.max:
        return f"at least {least:.15g}"
    return f"{least:.15g}" if least == most else f"{least:.15g} to {most:.15g}"


def _offenders(column: pd.Series, wrong: Bools) -> str:
    """The first few, each with its id, or else its row of the base counted from 1."""
    cells = column[wrong]
    key = column.index.name
    shown = [
        f"{'a gap' if pd.isna(value) else repr(value)} ({f'{key} {place}' if key else f'row {place + 1}'})"
        for place, value in cells.head(_SHOWN).items()
    ]
    return ", ".join(shown) + (f" and {len(cells) - _SHOWN:,} more" if len(cells) > _SHOWN else "")
