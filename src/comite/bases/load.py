"""From a table to a base: its attributes, then `class`."""

from pathlib import Path

import pandas as pd

from comite.bases.columns import find_column, fold
from comite.bases.spec import LABEL, Reading, TableSpec
from comite.bases.table import Table, read
from comite.errors import ComiteError

_NAMESAKE = f"{LABEL} (attribute)"  # an attribute that has the label's name


def load_base(spec: TableSpec, root: Path) -> pd.DataFrame:
    """Attributes as floats or categories, then the label. Rows with no label are left out."""
    return to_base(read_labelled(spec, root).frame, spec)


def read_labelled(spec: TableSpec, root: Path) -> Table:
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
    attributes = frame.drop(
        columns=[target, *(find_column(name, columns) for name in spec.drop)], errors="ignore"
    )
    words = {name: "category" for name, kind in attributes.dtypes.items() if isinstance(kind, pd.StringDtype)}
    attributes = attributes.astype(words).rename(columns={LABEL: _NAMESAKE})
    return pd.concat([attributes, labels.rename(LABEL)], axis=1)


def read_like(path: Path, base: pd.DataFrame, reading: Reading) -> tuple[Table, pd.DataFrame]:
    """New rows for a base: the file's whole table, and the base's attributes drawn from it.

    Columns are matched by name and take the base's types. Nominal values take the base's spelling, and
    unseen ones become further categories. The file's other columns, such as ids, stay as they were written.
    """
    attributes = base.drop(columns=LABEL, errors="ignore")
    nominal = attributes.select_dtypes("category")
    known = [word for _, column in nominal.items() for word in column.cat.categories]
    reading = reading.model_copy(update={"literal": (*reading.literal, *known)})
    sources: dict[str, str] = {}

    def with_types(columns: list[str]) -> Reading:
        written = {name: LABEL if name == _NAMESAKE else name for name in attributes}
        present = set(map(fold, columns))
        if absent := [name for name in written.values() if fold(name) not in present]:
            raise ComiteError(f"{path.name} lacks these columns of the base: {', '.join(map(repr, absent))}.")
        sources.update({name: find_column(wanted, columns) for name, wanted in written.items()})
        numeric = {sources[name] for name in attributes.select_dtypes("number")}
        return reading.model_copy(
            update={"numeric": tuple(numeric), "nominal": tuple(set(sources.values()) - numeric)}
        )

    table = read(path, reading, with_types, only_named=True)
    matched = {name: _spell_like(table.frame[sources[name]], column) for name, column in attributes.items()}
    return table, pd.DataFrame(matched).reset_index(drop=True)


def _spell_like(column: pd.Series, known: pd.Series) -> pd.Series:
    if not isinstance(known.dtype, pd.CategoricalDtype):
        return column
    categories = list(known.cat.categories)
    exact, folded = set(categories), {fold(category): category for category in categories}
    spelling = {
        word: word if word in exact else folded.get(fold(word), word) for word in column.dropna().unique()
    }
    unseen = sorted(set(spelling.values()) - exact)
    return column.astype("str").map(spelling).astype(pd.CategoricalDtype(categories + unseen))
