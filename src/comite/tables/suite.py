"""A base's expectations as people read and edit them: `expectations/<base>.yaml`."""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from pathlib import Path
from typing import Annotated, Any, Literal, Self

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

from comite.errors import ComiteError
from comite.tables.spec import LABEL

_PREAMBLE = """\
# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open.
# `missing` is the most cells allowed or, below 1, their share.
"""


def _pair(written: Any) -> Any:
    bounds = written if isinstance(written, list) else [written, written]
    return [("inf" if end else "-inf") if bound == "null" else bound for end, bound in enumerate(bounds)]


def _ordered(bounds: tuple[float, float]) -> tuple[float, float]:
    if not bounds[0] <= bounds[1]:
        raise ValueError("the least value must come first")
    return bounds


Bounds = Annotated[tuple[float, float], BeforeValidator(_pair), AfterValidator(_ordered)]


class Attribute(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    type: Literal["numeric", "nominal"]
    range: Bounds = (-math.inf, math.inf)
    median: Bounds | None = None
    values: list[str] | None = None
    missing: NonNegativeFloat = 0  # cells or, below 1, their share

    @model_validator(mode="after")
    def _fits_type(self) -> Self:
        if wrong := self.model_fields_set & ({"values"} if self.type == "numeric" else {"range", "median"}):
            raise ValueError(f"a {self.type} attribute has no {min(wrong)}")
        return self


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    rows: Bounds
    classes: dict[str, Bounds]
    attributes: dict[str, Attribute] = {}
    exact_columns: bool = True  # if not, attributes may come and go, and new ones need only be finite


def load_suite(path: Path) -> Suite:
    if not path.is_file():
        raise ComiteError(f"There is no {path.parent.name}/{path.name}. `comite add` drafts one for a table.")
    try:
        # BaseLoader leaves every scalar as text, so that the labels no, 010 and 1e3 stay themselves.
        return Suite.model_validate(yaml.load(path.read_bytes(), yaml.BaseLoader))
    except yaml.YAMLError as error:
        raise ComiteError(f"{path.parent.name}/{path.name} is not valid YAML: {error}") from error
    except ValidationError as error:
        faults = "; ".join(f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors())
        raise ComiteError(f"In {path.parent.name}/{path.name}, {faults}") from error


def draft_suite(base: pd.DataFrame) -> str:
    """The text of a suite that the base meets, and still will as it grows. One line an attribute."""
    attributes = {name: _describe(column) for name, column in base.drop(columns=LABEL).items()}
    # A few labels may be corrected later.
    classes = _OneLine({label: [math.ceil(0.9 * n), None] for label, n in class_counts(base).items()})
    suite = {"rows": [len(base), None], "classes": classes, "attributes": attributes}
    return _PREAMBLE + yaml.dump(
        suite, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=math.inf, default_flow_style=None
    )


def class_counts(base: pd.DataFrame) -> dict[str, int]:
    return {str(label): int(count) for label, count in base[LABEL].value_counts(sort=False).items()}


class _OneLine(dict[str, Any]):
    """A mapping that YAML writes on one line."""


class _Dumper(yaml.SafeDumper):
    """Keeps that rule from other users of PyYAML."""


_Dumper.add_representer(
    _OneLine, lambda dumper, data: dumper.represent_mapping("tag:yaml.org,2002:map", data, True)
)


def _describe(column: pd.Series) -> _OneLine:
    if isinstance(column.dtype, pd.CategoricalDtype):
        about = _OneLine(type="nominal", values=list(column.cat.categories))
    else:
        least, most = float(column.min()), float(column.max())
        room = 2 * (most - least or abs(most) or 1)
        # New rows bring new extremes, so the range is wide. Other units show in the median.
        wide = [max(least - room, 0 if least >= 0 else -math.inf), most + room]
        middle = column.quantile([0.05, 0.95], interpolation="nearest")
        about = _OneLine(type="numeric", range=_outwards(*wide), median=_outwards(*middle))
    about["missing"] = min(round(2 * float(column.isna().mean()) + 0.05, 2), 0.99)
    if column.isna().mean() > about["missing"]:
        about["missing"] = 2 * len(column)
    return about


def _outwards(least: float, most: float) -> list[float]:
    """Rounded to three digits, away from each other."""
    ends = ((least, ROUND_FLOOR), (most, ROUND_CEILING))
    bounds = [float(Context(3, rounding).create_decimal(str(end))) for end, rounding in ends]
    return [int(bound) if bound.is_integer() and abs(bound) < 1e15 else bound for bound in bounds]
