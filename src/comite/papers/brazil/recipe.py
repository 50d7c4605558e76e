"""The recipe: which exports to read, what to take from each, and how the class is set."""

import keyword
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    model_validator,
)

from comite.errors import ComiteError
from comite.papers.brazil import formula
from comite.tables.reading import Layout, Mark
from comite.yaml_files import read_yaml

EXPORTS = Path("data/raw/brazil")


def _usable_name(name: str) -> str:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError(f"{name!r} cannot name a column: use letters, digits and _, and no word like class")
    return name


def _inside_exports(file: str) -> str:
    path = PurePosixPath(file)
    if not path.parts or path.is_absolute() or ".." in path.parts or {"\\", ":", "\0"} & set(file):
        raise ValueError(f"{file!r} must be the name of a file inside {EXPORTS.as_posix()}")
    return file


Name = Annotated[str, AfterValidator(_usable_name)]


class _Model(BaseModel):
    # Headings and filters are often years, which YAML reads as numbers.
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Source(_Model):
    """One export. `columns` maps our names to its headings; `where` keeps the rows with these values."""

    file: Annotated[str, AfterValidator(_inside_exports)]
    layout: Layout
    absent: Literal["zero", "missing"]
    columns: dict[Name, str] = Field(min_length=1)
    where: dict[str, str] = {}
    nominal: list[str] = []  # of our names, those whose numbers are codes for categories
    sheet: str | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    rates: bool = False
    url: str | None = Field(None, pattern=r"^https?://")
    sha256: str | None = Field(None, pattern=r"^[0-9a-f]{64}$")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.url and not self.sha256:
            raise ValueError("a url needs the file's sha256")
        if unknown := set(self.nominal) - self.columns.keys():
            raise ValueError(f"nominal names {min(unknown)!r}, which is not one of this source's columns")
        return self


class Label(_Model):
    """The class is 1 where `column` is above the threshold, else 0."""

    column: str
    above: FiniteFloat


class Recipe(_Model):
    """Every column, read or derived, is an attribute, but for the label and those in `leave_out`."""

    rows: str
    label: Label
    sources: dict[str, Source]
    derived: dict[Name, str] = {}
    leave_out: list[str] = []

    @property
    def columns(self) -> list[str]:
        return [*(name for source in self.sources.values() for name in source.columns), *self.derived]

    @property
    def attributes(self) -> list[str]:
        return [name for name in self.columns if name not in (self.label.column, *self.leave_out)]

    def ingredients(self) -> dict[str, set[str]]:
        """For each column, itself and every column that it is computed from."""
        made_of = {name: {name} for source in self.sources.values() for name in source.columns}
        for name, text in self.derived.items():
            inputs = formula.inputs(text)
            if unknown := inputs - made_of.keys():
                raise ValueError(f"derived.{name} uses {min(unknown)!r}, which is not a column above it")
            made_of[name] = {name}.union(*(made_of[part] for part in inputs))
        return made_of

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.rows not in self.sources:
            raise ValueError(f"rows names {self.rows!r}, which is not one of the sources")
        columns = self.columns
        if twice := {name for name in columns if columns.count(name) > 1}:
            raise ValueError(f"two columns are named {min(twice)!r}")
        if unknown := {self.label.column, *self.leave_out} - self.ingredients().keys():
            raise ValueError(f"label or leave_out names {min(unknown)!r}, which is not a column")
        if not self.attributes:
            raise ValueError("no column is left to be an attribute")
        return self


def load_recipe(path: Path) -> Recipe:
    try:
        return Recipe.model_validate(read_yaml(path))
    except ValidationError as error:
        faults = (
            f"{'.'.join(map(str, fault['loc'])) or 'recipe'}: {fault['msg'].removeprefix('Value error, ')}"
            for fault in error.errors()
        )
        raise ComiteError(f"{path.name}: {'; '.join(faults)}.") from None


def source_files(recipe: Recipe, root: Path) -> list[Path]:
    """Where the recipe's exports belong, whether or not they are there."""
    return sorted({root / EXPORTS / source.file for source in recipe.sources.values()})


def require_files(recipe: Recipe, root: Path) -> None:
    """Refuse to go on with only some of the exports, and say where the others come from."""
    lacking = [source for source in recipe.sources.values() if not (root / EXPORTS / source.file).is_file()]
    if lacking:
        pinned = all(source.sha256 for source in lacking)
        raise ComiteError(
            f"{EXPORTS.as_posix()} lacks {', '.join(sorted({source.file for source in lacking}))}. "
            f"{'Run `comite fetch`' if pinned else 'Copy your own exports there'}, "
            "or run `dvc pull` if your team shares them."
        )
