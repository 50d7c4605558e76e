"""From a table to a base: its attributes, then `class`."""

from pathlib import Path

import pandas as pd

from comite.tables.columns import find_column
from comite.tables.reading import Reading
from comite.tables.roles import NONE, Roles, find_roles
from comite.tables.spec import LABEL, TableSpec
from comite.tables.table import ParsedFile, read

NAMESAKE = f"{LABEL} (attribute)"  # an attribute that has the label's name


def load_base(spec: TableSpec, root: Path) -> pd.DataFrame:
    """Attributes as floats or categories, then the label. Rows with no label are left out."""
    return to_base(read_labelled(spec, root).frame, spec)


def ingest_table(spec: TableSpec, root: Path, infer: bool) -> tuple[pd.DataFrame, Roles]:
    """The base, and what ties its rows together."""
    frame = read_labelled(spec, root).frame
    target = find_column(spec.target or frame.columns[-1], list(frame))
    return to_base(frame, spec), find_roles(frame[frame[target].notna()], spec, infer)


def read_labelled(spec: TableSpec, root: Path) -> ParsedFile:
    """Every column, with the target and the id read as words whatever they look like."""

    def with_words(columns: list[str]) -> Reading:
        words = [spec.target or columns[-1], *filter(None, [spec.id]), *spec.drop]
        return spec.model_copy(update={"nominal": (*spec.nominal, *words)})

    return read(root / spec.file, spec, with_words)


def to_base(frame: pd.DataFrame, spec: TableSpec) -> pd.DataFrame:
    columns = list(frame)
    target = find_column(spec.target or columns[-1], columns)
    frame = frame[frame[target].notna()].reset_index(drop=True)
    if spec.id:
        frame = frame.set_index(find_column(spec.id, columns))
    labels = frame[target].astype("category").cat.remove_unused_categories()
    unused = [*spec.drop, *(name for name in (spec.group, spec.fold) if name not in (None, NONE) and name)]
    attributes = frame.drop(
        columns=[target, *(find_column(name, columns) for name in unused)], errors="ignore"
    )
    words = {name: "category" for name, kind in attributes.dtypes.items() if isinstance(kind, pd.StringDtype)}
    attributes = attributes.astype(words).rename(columns={LABEL: NAMESAKE})
    return pd.concat([attributes, labels.rename(LABEL)], axis=1)
