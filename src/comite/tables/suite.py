"""A base's expectations as people read and edit them: `expectations/<base>.yaml`."""

import math
import sys
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
import pandas as pd
import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    NonNegativeFloat,
    ValidationError,
    model_validator,
)

from comite.core.arrays import Ints
from comite.errors import ComiteError
from comite.tables.identifiers import is_private
from comite.tables.round_trip import STYLE, Dumper
from comite.tables.spec import FEW, LABEL

PREAMBLE = """\
# What this base must look like before a study uses it. Edit freely. Values that few rows have are not listed.
# A count is a number or [least, most]. null leaves a bound open.
# `missing`, `others` (values not listed) and `other_classes` are the most cells or, below 1, their share.
"""
_MOST_LISTED = 30


def _pair(written: Any) -> Any:
    bounds = written if isinstance(written, list) else [written, written]
    return [("inf" if end else "-inf") if bound == "null" else bound for end, bound in enumerate(bounds)]


def _ordered(bounds: tuple[float, float]) -> tuple[float, float]:
    if not bounds[0] <= bounds[1]:
        raise ValueError("the least value must come first")
    return bounds


Bounds = Annotated[tuple[float, float], BeforeValidator(_pair), AfterValidator(_ordered)]


Kind = Literal["numeric", "nominal", "date", "text"]
_KEYS = {"numeric": {"range", "median"}, "nominal": {"values", "others"}}


class Attribute(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Kind
    range: Bounds = (-math.inf, math.inf)
    median: Bounds | None = None
    values: list[str] | None = None
    others: NonNegativeFloat = 0  # cells of a value that is not listed or, below 1, their share
    missing: NonNegativeFloat = 0  # likewise

    @model_validator(mode="after")
    def _fits_type(self) -> Self:
        if wrong := self.model_fields_set - {"type", "missing"} - _KEYS.get(self.type, set()):
            raise ValueError(f"a {self.type} attribute has no {min(wrong)}")
        return self


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    rows: Bounds
    classes: dict[str, Bounds]
    other_classes: NonNegativeFloat = 0  # rows or, below 1, their share
    attributes: dict[str, Attribute] = {}
    exact_columns: bool = True  # if not, attributes may come and go, and new ones need only be finite


def kind_of(column: pd.Series) -> Kind:
    if column.dtype.kind in "fM":
        return "numeric" if column.dtype.kind == "f" else "date"
    return "nominal" if column.dtype == "category" else "text"


def most_cells(allowance: float, rows: int) -> int:
    return int(allowance * rows if allowance < 1 else min(allowance, sys.maxsize))


def load_suite(path: Path) -> Suite:
    if not path.is_file():
        raise ComiteError(f"There is no {path.parent.name}/{path.name}. `comite add` drafts one for a table.")
    return parse_suite(path.read_bytes(), path)


def parse_suite(text: str | bytes, path: Path) -> Suite:
    try:
        # BaseLoader leaves every scalar as text, so that the labels no, 010 and 1e3 stay themselves.
        return Suite.model_validate(yaml.load(text, yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ComiteError(f"{path.parent.name}/{path.name} is not valid YAML: {error}") from error
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ComiteError(f"In {path.parent.name}/{path.name}, {faults}") from error


def draft_suite(base: pd.DataFrame, groups: Ints | None = None) -> str:
    """The text of a suite that the base meets, and still will as it grows. One line an attribute.

    It goes into Git, so it holds nothing that is particular to a few rows, or to a few of their `groups`.
    """
    attributes = {name: _describe(column, groups) for name, column in base.drop(columns=LABEL).items()}
    common, counts = common_values(base[LABEL], groups), class_counts(base)
    # A few labels may be corrected later.
    classes = _OneLine({label: [math.ceil(0.9 * counts[label]), None] for label in common})
    suite: dict[str, Any] = {"rows": [len(base), None], "classes": classes}
    if rare := len(base) - sum(counts[label] for label in common):
        suite["other_classes"] = 2 * rare
    suite["attributes"] = attributes
    return PREAMBLE + yaml.dump(suite, Dumper=_Dumper, default_flow_style=None, **STYLE)


def common_values(column: pd.Series, groups: Ints | None) -> list[str]:
    """The categories that more than a few rows have, or more than a few groups."""
    cells = column if groups is None else column[~pd.MultiIndex.from_arrays([column, groups]).duplicated()]
    return [str(value) for value, count in cells.value_counts(sort=False).items() if count > FEW]


def allowance(cells: pd.Series) -> float:
    """For cells that are marked as odd: twice today's share, and a little."""
    share = min(round(2 * float(cells.mean()) + 0.05, 2), 0.99)
    return share if cells.mean() <= share else 2 * len(cells)


def class_counts(base: pd.DataFrame) -> dict[str, int]:
    return {str(label): int(count) for label, count in base[LABEL].value_counts(sort=False).items()}


class _OneLine(dict[str, Any]):
    """A mapping that YAML writes on one line."""


class _Dumper(Dumper):
    """Keeps that rule from other users of PyYAML."""


_Dumper.add_representer(
    _OneLine, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)


def _describe(column: pd.Series, groups: Ints | None) -> _OneLine:
    about = _OneLine(type=kind_of(column))
    if about["type"] == "nominal" and not is_private(column):
        if 0 < len(common := common_values(column, groups)) <= _MOST_LISTED:
            about["values"] = common
            if (others := column.notna() & ~column.isin(common)).any():
                about["others"] = allowance(others)
    elif about["type"] == "numeric" and column.count():
        ordered = np.sort(column.dropna().to_numpy())
        least, most = float(ordered[0]), float(ordered[-1])
        room = 2 * (most - least or abs(most) or 1)
        # New rows bring new extremes, so the range is wide. Other units show in the median.
        about["range"] = _outwards(max(least - room, 0 if least >= 0 else -math.inf), most + room)
        if len(ordered) > 2 * FEW:
            tail = max(len(ordered) // 20, FEW)
            about["median"] = _outwards(ordered[tail], ordered[-1 - tail])
    about["missing"] = allowance(column.isna())
    return about


def _outwards(least: float, most: float) -> list[float]:
    """Rounded away from each other to one digit, from which no row's value can be worked out."""
    ends = ((least, ROUND_FLOOR), (most, ROUND_CEILING))
    bounds = [float(Context(1, rounding).create_decimal(str(end))) for end, rounding in ends]
    return [int(bound) if bound.is_integer() and abs(bound) < 1e15 else bound for bound in bounds]
