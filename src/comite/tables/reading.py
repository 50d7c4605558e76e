"""The reader's options. Loads no heavy library."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, field_validator

Mark = Literal[".", ","]
Layout = Literal["tabnet", "sidra", "atlas", "table"]  # of a Brazilian export


class Reading(BaseModel):
    """What to tell the reader where a file does not speak for itself."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: NonNegativeInt | None = None  # the row that names the columns; 0 if none does
    all_rows: bool = False  # every row below the header is data, whatever it looks like
    names: tuple[str, ...] = ()  # replace the file's own
    decimal: Mark | None = None
    missing: tuple[str, ...] = ()  # further spellings of a missing value
    literal: tuple[str, ...] = ()  # words such as "NA" that are categories, just as written
    nominal: tuple[str, ...] = ()  # columns of categories, each spelling its own, even if they are numbers
    numeric: tuple[str, ...] = ()  # columns of numbers, even if they look like codes

    @field_validator("separator")
    @classmethod
    def _one_character(cls, given: str | None) -> str | None:
        given = "\t" if given == "\\t" else given  # a tab is hard to type
        if given is not None and (len(given) != 1 or given in '"\r\n'):
            raise ValueError("should be one character, and no quotation mark or line break")
        return given
