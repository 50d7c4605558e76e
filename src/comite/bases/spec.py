"""How a file becomes a base: the model of `ingest.<base>` in params.yaml. Loads no heavy library."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, field_validator

LABEL = "class"
# A base's name becomes part of paths, on file systems that may ignore letter case.
BASE_NAME = r"[a-z0-9][a-z0-9_-]{0,63}"

Mark = Literal[".", ","]


class Reading(BaseModel):
    """What to tell the reader where a file does not speak for itself."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: NonNegativeInt | None = None  # the row that names the columns; 0 if none does
    names: tuple[str, ...] = ()  # replace the file's own
    decimal: Mark | None = None
    missing: tuple[str, ...] = ()  # further spellings of a missing value
    literal: tuple[str, ...] = ()  # words such as "NA" that are categories, not missing values
    nominal: tuple[str, ...] = ()  # columns of categories, even if they look like numbers
    numeric: tuple[str, ...] = ()  # columns of numbers, even if they look like codes

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        given = "\t" if given == "\\t" else given  # a tab is hard to type
        if given is not None and (len(given) != 1 or given in '"\r\n'):
            raise ValueError("should be one character, and no quotation mark or line break")
        return given


class TableSpec(Reading):
    """A base that is one table."""

    file: str  # relative to the project
    target: str | None = None  # the last column by default
    id: str | None = None  # becomes the index
    drop: tuple[str, ...] = ()
