"""How a file becomes a base: the model of `ingest.<base>` in params.yaml. Loads no heavy library."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from comite.tables.reading import Reading

LABEL = "class"
NAMESAKE = f"{LABEL} (attribute)"  # an attribute that has the label's name
# A base's name becomes part of paths, on file systems that may ignore letter case.
BASE_NAME = r"[a-z0-9][a-z0-9_-]{0,63}"
NONE, FILE_ORDER, KEEL = "none", "row", "keel"  # what `group`, `time` and `fold` take besides a column
KEEL_FILE = re.compile(r"(?P<name>.+)(?P<scheme>-(?P<folds>[2-9]|[1-9][0-9])[a-z]*-)[0-9]+t(ra|st)\.dat")
GOAL_KEYS = {"metric", "positive", "costs", "recall"}  # they bear on studies, and not on reading
FEW = 5  # a value that no more rows or groups share may be personal, and is never written down
# How a draft of expectations begins if it lists every value of its table, however few rows have it.
OPEN_PREAMBLE = """\
# What this base must look like before a study uses it. Edit freely.
# A count is a number or [least, most]. null leaves a bound open.
# `missing` is the most cells allowed or, below 1, their share.
"""

Cost = Annotated[float, Field(ge=0, allow_inf_nan=False)]
DateOrder = Literal["dmy", "mdy", "ymd"]


class TableSpec(Reading):
    """A base that is one table."""

    file: str  # relative to the project
    target: str | None = None  # the last column by default
    id: str | None = None  # becomes the index
    drop: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()  # attributes, whatever they look like
    text: tuple[str, ...] = ()  # columns of free text
    dates: tuple[str, ...] = ()  # columns of dates, even if they are written as numbers
    date_order: DateOrder | None = None  # of dates such as 03/04/2024
    group: str | tuple[str, ...] | None = None  # columns whose equal values stay in one fold, or NONE
    time: str | None = None  # a column that dates the rows, FILE_ORDER or NONE
    fold: str | None = None  # a column that gives each row's ready-made test fold, KEEL or NONE
    metric: str | None = None  # ranks the methods on this base, in place of the study's
    positive: str | None = None  # the class to find
    costs: dict[str, Cost] = Field(default_factory=dict)  # of a wrong row, by its class; else 1
    recall: Annotated[float, Field(gt=0, lt=1)] | None = None  # the share of the positive class to find

    @field_validator("positive", "costs", mode="before")
    @classmethod
    def _labels_as_words(cls, given: Any) -> Any:
        """YAML reads the labels true and 1 as other types."""
        if isinstance(given, dict):
            return {str(label): cost for label, cost in given.items()}
        return str(given) if isinstance(given, bool) else given

    @model_validator(mode="after")
    def _keel_names(self) -> Self:
        if self.fold == KEEL and not KEEL_FILE.fullmatch(Path(self.file).name):
            raise ValueError(f"fold: {KEEL} needs a file with a name such as iris-5-1tst.dat")
        return self

    @property
    def group_columns(self) -> tuple[str, ...]:
        named = (self.group,) if isinstance(self.group, str) else self.group or ()
        return () if named == (NONE,) else named

    @property
    def fold_column(self) -> str | None:
        return None if self.fold in (NONE, KEEL) else self.fold

    @property
    def unused(self) -> set[str]:
        """The columns that are no attributes, beside the target."""
        return {*self.drop, *self.group_columns, *filter(None, [self.id, self.fold_column])} - set(self.keep)

    def files(self, root: Path) -> list[Path]:
        """Every raw file that the entry reads."""
        return keel_files(root / self.file, "tst") if self.fold == KEEL else [root / self.file]


def keel_files(one: Path, part: Literal["tra", "tst"]) -> list[Path]:
    """Each fold's file of training or of test rows, from the name of any one of them."""
    if not (named := KEEL_FILE.fullmatch(one.name)):
        return []
    numbers = range(1, int(named["folds"]) + 1)
    return [one.with_name(f"{named['name']}{named['scheme']}{number}{part}.dat") for number in numbers]
