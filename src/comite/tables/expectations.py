"""Checks a base against its suite, with Great Expectations.

Only aggregate expectations are used, since its row-by-row ones cost several times as much. The
offending values are looked up once a check has failed.
"""

import os
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from comite.tables.spec import LABEL
from comite.tables.suite import Attribute, Suite, class_counts, load_suite

os.environ["GX_ANALYTICS_ENABLED"] = "false"
import great_expectations as gx
import great_expectations.expectations as gxe
from great_expectations.data_context.types.base import ProgressBarsConfig

_TYPES = {"numeric": "float64", "nominal": "CategoricalDtypeType"}
_SHOWN = 5


@dataclass(frozen=True)
class Check:
    expectation: gxe.Expectation
    column: str | None
    wanted: str
    found: Callable[[], object]  # called only on failure


def validate(frame: pd.DataFrame, suite_path: Path, base: str) -> dict[str, Any]:
    """The outcome of each check, with no time or random id in it."""
    suite = load_suite(suite_path)
    counts = class_counts(frame)
    tally = pd.DataFrame([dict.fromkeys(suite.classes, 0) | counts])
    groups = [(frame, _base_checks(frame, suite)), (tally, _count_checks(tally, suite))]
    checks = [outcome for table, group in groups for outcome in _run_in_parts(table, group)]
    return {
        "base": base,
        "success": all(check["success"] for check in checks),
        "rows": len(frame),
        "attributes": frame.shape[1] - 1,
        "classes": counts,
        "missing_cells": int(frame.isna().sum().sum()),
        "checks": checks,
    }


def failure_message(result: dict[str, Any]) -> str:
    failed = [check for check in result["checks"] if not check["success"]]
    places = {None: "table", LABEL: "the target"}
    lines = [f"  {places.get(c['column']) or 'column ' + repr(c['column'])}: {c['detail']}" for c in failed]
    more = [f"  and {len(lines) - 20} more"] if len(lines) > 20 else []
    base = result["base"]
    return "\n".join([f"The base {base} does not meet expectations/{base}.yaml:", *lines[:20], *more])


@cache
def _batches() -> Any:
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    asset = context.data_sources.add_pandas("bases").add_dataframe_asset("base")
    return asset.add_batch_definition_whole_dataframe("whole")


def _run_in_parts(frame: pd.DataFrame, checks: Iterator[Check]) -> Iterator[dict[str, Any]]:
    """Great Expectations' time grows with the checks times the columns, so a wide base goes in parts."""
    while part := list(islice(checks, 200)):
        names = {getattr(check.expectation, "column", None) for check in part}
        yield from _run(frame if None in names else frame.loc[:, frame.columns.isin(names)], part)


def _run(frame: pd.DataFrame, checks: list[Check]) -> list[dict[str, Any]]:
    for position, check in enumerate(checks):
        check.expectation.meta = {"position": position}  # results come back in another order
    suite = gx.ExpectationSuite("base", expectations=[check.expectation for check in checks])
    results = _batches().get_batch({"dataframe": frame}).validate(suite).results
    passed = {result.expectation_config.meta["position"] for result in results if result.success}
    return [
        {
            "expectation": check.expectation.expectation_type,
            "column": check.column,
            "success": position in passed,
            "detail": check.wanted
            if position in passed
            else f"expected {check.wanted}, found {check.found()}",
        }
        for position, check in enumerate(checks)
    ]


def _base_checks(frame: pd.DataFrame, suite: Suite) -> Iterator[Check]:
    least, most = _finite(suite.rows)
    least = max(least, 1)  # an empty table would pass most other checks
    rows = gxe.ExpectTableRowCountToBeBetween(min_value=int(least), max_value=int(max(least, most)))
    yield Check(rows, None, f"{_span(max(suite.rows[0], 1), suite.rows[1])} rows", lambda: len(frame))
    listed = suite.attributes
    if not suite.exact_columns:
        listed = {name: listed.get(name) or _anything(frame[name]) for name in frame.columns.drop(LABEL)}
    columns = {**listed, LABEL: Attribute(type="nominal", values=list(suite.classes))}
    absent, extra = (
        [name for name in columns if name not in frame],
        [name for name in frame if name not in columns],
    )
    yield Check(
        gxe.ExpectTableColumnsToMatchSet(column_set=list(columns)),
        None,
        f"the {len(columns) - 1} listed attributes",
        lambda: " and ".join(
            f"{names} {how}" for names, how in ((absent, "absent"), (extra, "not listed")) if names
        ),
    )
    for name, attribute in columns.items():
        if name in frame and len(frame):
            yield from _column_checks(name, frame[name], attribute)


def _anything(column: pd.Series) -> Attribute:
    return Attribute(type="numeric" if column.dtype == float else "nominal", missing=len(column))


def _column_checks(name: str, column: pd.Series, attribute: Attribute) -> Iterator[Check]:
    typed = gxe.ExpectColumnValuesToBeOfType(column=name, type_=_TYPES[attribute.type])
    yield Check(typed, name, f"{attribute.type} values", lambda: _offenders(column, column.notna()))
    # Ranges and sets pass over NaN, so it has a check of its own. Half a row keeps rounding out of it.
    is_share = 0 < attribute.missing < 1
    gaps = int(attribute.missing * len(column) if is_share else min(attribute.missing, sys.maxsize))
    share = max(0, 1 - (gaps + 0.5) / len(column))
    yield Check(
        gxe.ExpectColumnProportionOfNonNullValuesToBeBetween(column=name, min_value=share),
        name,
        f"at most {gaps} missing cells",
        lambda: _offenders(column, column.isna()),
    )
    if attribute.values is not None:
        yield Check(
            gxe.ExpectColumnDistinctValuesToBeInSet(column=name, value_set=attribute.values),
            name,
            f"only the {len(attribute.values)} listed values",
            lambda: _offenders(column, column.notna() & ~column.isin(attribute.values)),
        )
    elif attribute.type == "numeric" and column.dtype == float and column.count():
        least, most = _finite(attribute.range)
        yield Check(
            gxe.ExpectColumnMinToBeBetween(column=name, min_value=least),
            name,
            f"finite values of at least {attribute.range[0]:.15g}",
            lambda: _offenders(column, column < least),
        )
        yield Check(
            gxe.ExpectColumnMaxToBeBetween(column=name, max_value=most),
            name,
            f"finite values of at most {attribute.range[1]:.15g}",
            lambda: _offenders(column, column > most),
        )
        if attribute.median:
            least, most = _finite(attribute.median)
            median = gxe.ExpectColumnMedianToBeBetween(column=name, min_value=least, max_value=most)
            yield Check(median, name, f"a median of {_span(*attribute.median)}", column.median)


def _count_checks(tally: pd.DataFrame, suite: Suite) -> Iterator[Check]:
    """`tally` has one row, and a column for each class."""
    for label, bounds in suite.classes.items():
        least, most = _finite(bounds)
        count = gxe.ExpectColumnSumToBeBetween(column=label, min_value=least, max_value=most)
        yield Check(count, LABEL, f"{_span(*bounds)} rows of {label!r}", tally[label].item)


def _finite(bounds: tuple[float, float]) -> tuple[float, float]:
    """Even an open range keeps infinity out."""
    return max(bounds[0], -sys.float_info.max), min(bounds[1], sys.float_info.max)


def _span(least: float, most: float) -> str:
    if most > sys.float_info.max:
        return f"at least {least:.15g}"
    return f"{least:.15g}" if least == most else f"{least:.15g} to {most:.15g}"


def _offenders(column: pd.Series, wrong: pd.Series) -> str:
    """The first few, each with its id, or else its row of the base counted from 1."""
    cells = column[wrong]
    key = column.index.name
    shown = [
        f"{'a gap' if pd.isna(value) else repr(value)} ({f'{key} {place}' if key else f'row {place + 1}'})"
        for place, value in cells.head(_SHOWN).items()
    ]
    return ", ".join(shown) + (f" and {len(cells) - _SHOWN:,} more" if len(cells) > _SHOWN else "")
