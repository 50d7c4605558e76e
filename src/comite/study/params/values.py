"""The kinds of value that params.yaml holds, each with its check."""

import re
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    JsonValue,
)

from comite.errors import hint
from comite.experiment.definitions import as_data
from comite.experiment.metrics import METRICS
from comite.tables.spec import BASE_NAME


def _safe_name(name: str) -> str:
    if not re.fullmatch(BASE_NAME, name):
        raise ValueError(f"{name!r} cannot be a name: use up to 64 of a-z, 0-9, - and _")
    return name


def _dotted(path: str) -> str:
    if "." not in path or not all(part.isidentifier() for part in path.split(".")):
        raise ValueError(f"{path!r} is not a dotted path, such as sklearn.svm.SVC or methods.mine.MySelector")
    return path


def _arguments(given: Any) -> Any:
    return {key: as_data(value) for key, value in given.items()} if isinstance(given, dict) else given


def _known_metric(name: str) -> str:
    if name not in METRICS:
        raise ValueError(f"unknown metric {name!r}; {hint(name, METRICS)}")
    return name


def _distinct(values: tuple) -> tuple:
    if twice := [value for value in values if values.count(value) > 1]:
        raise ValueError(f"{twice[0]!r} is listed twice")
    return values


def whole(least: int, most: int) -> Any:
    return Field(strict=True, ge=least, le=most)


Name = Annotated[str, AfterValidator(_safe_name)]
Members = Annotated[int, whole(1, 10_000)]
Repeats = Annotated[int, whole(1, 1_000)]
FoldCount = Annotated[int, whole(2, 10_000)]
Count = Annotated[int, whole(1, 10**9)]
Share = Annotated[float, Field(strict=True, gt=0, lt=1)]
Distinct = AfterValidator(_distinct)
MayBeEmpty = BeforeValidator(lambda value: {} if value is None else value)  # YAML reads a bare `key:` as null
DottedPath = Annotated[str, AfterValidator(_dotted)]
MetricName = Annotated[str, AfterValidator(_known_metric)]
Arguments = Annotated[dict[str, JsonValue], BeforeValidator(_arguments), MayBeEmpty]
