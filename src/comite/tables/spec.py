"""How a file becomes a base: the model of `ingest.<base>` in params.yaml. Loads no heavy library."""

from typing import Annotated

from pydantic import Field, NonNegativeFloat

from comite.tables.reading import Reading

LABEL = "class"
# A base's name becomes part of paths, on file systems that may ignore letter case.
BASE_NAME = r"[a-z0-9][a-z0-9_-]{0,63}"


class TableSpec(Reading):
    """A base that is one table."""

    file: str  # relative to the project
    target: str | None = None  # the last column by default
    id: str | None = None  # becomes the index
    drop: tuple[str, ...] = ()
    group: str | None = None  # a column whose equal values stay in one fold, or "none"
    time: str | None = None  # a column that dates the rows, "row" for the file's order, or "none"
    fold: str | None = None  # a column that gives each row's ready-made test fold
    metric: str | None = None  # ranks the methods on this base, in place of the study's
    positive: str | None = None  # the class to find
    costs: dict[str, NonNegativeFloat] = Field(default_factory=dict)  # of a wrong row, by its class; else 1
    recall: Annotated[float, Field(gt=0, lt=1)] | None = None  # the share of the positive class to find
