"""From a table to a base: its attributes, then `class`."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables import dates
from comite.tables.identifiers import identifies, is_prose
from comite.tables.reading import Reading
from comite.tables.roles import Roles, Table, find_roles
from comite.tables.spec import FILE_ORDER, KEEL, LABEL, NAMESAKE, NONE, TableSpec
from comite.tables.spelling import find_column
from comite.tables.table import ParsedFile, read


def load_base(spec: TableSpec, root: Path) -> pd.DataFrame:
    """Attributes as floats, categories, dates or text, then the label. Rows with no label are left out."""
    return to_base(understand(read_labelled(spec, root), spec))


def ingest_table(spec: TableSpec, root: Path, infer: bool) -> tuple[pd.DataFrame, Roles]:
    """The base, and what ties its rows together. `infer` settles what `spec` leaves open."""
    table = understand(read_labelled(spec, root), spec)
    roles = find_roles(table, infer) if len(table.labels) else Roles(pd.DataFrame())  # validation refuses it
    if LABEL in roles.left_out:
        roles.left_out[NAMESAKE] = roles.left_out.pop(LABEL)
    return to_base(table), roles


def read_labelled(spec: TableSpec, root: Path) -> ParsedFile:
    """Every column. Those that are no attributes are read as words, whatever they look like."""

    def with_words(columns: list[str]) -> Reading:
        exact = with_exact_names(spec, columns)
        words = {
            exact.target,
            *exact.nominal,
            *exact.text,
            *exact.dates,
            *(exact.unused - ({exact.time} - {exact.id})),
        }
        return spec.model_copy(update={"nominal": tuple(name for name in columns if name in words)})

    parts = [read(file, spec, with_words) for file in spec.files(root)]
    if spec.fold != KEEL:
        return parts[0]
    if any(list(part.frame) != list(parts[0].frame) for part in parts):
        raise ComiteError(f"The folds' files beside {Path(spec.file).name} do not all have the same columns.")
    frame = pd.concat([part.frame for part in parts], ignore_index=True)
    frame.index += 1
    frame.attrs[KEEL] = [len(part.frame) for part in parts]
    return ParsedFile(frame, parts[0].notes)


def with_exact_names(spec: TableSpec, columns: list[str]) -> TableSpec:
    """The spec with each column's name as the file spells it."""

    def exact(given: Any) -> Any:
        return tuple(map(exact, given)) if isinstance(given, tuple) else given and find_column(given, columns)

    keys = ["id", "drop", "keep", "text", "dates", "nominal", "numeric"]
    keys += ["group"] * bool(spec.group_columns) + ["fold"] * bool(spec.fold_column)
    keys += ["time"] * (spec.time not in (NONE, FILE_ORDER))
    found = {key: exact(getattr(spec, key)) for key in keys} | {"target": exact(spec.target or columns[-1])}
    spec = spec.model_copy(update=found)
    if spec.target in (*spec.group_columns, spec.fold_column, found.get("time")):
        raise ComiteError(f"The target {spec.target!r} cannot also be the group, the time or the fold.")
    return spec


def understand(file: ParsedFile, spec: TableSpec) -> Table:
    """Tells dates and free text from categories. The table's spec names them, and the order of its dates."""
    spec = with_exact_names(spec, list(file.frame))
    labelled = file.frame[spec.target].notna()
    rows = file.frame[labelled]
    labels = rows[spec.target].astype("category").cat.remove_unused_categories()
    written = rows.drop(columns=spec.target)
    used, told = set(written) - spec.unused, {*spec.nominal, *spec.numeric, *spec.text}
    columns = {str(name): column if name in used else _as_numbers(column) for name, column in written.items()}

    dated = [
        name
        for name, column in columns.items()
        if name in spec.dates or (name not in told and _is_dated(column))
    ]
    order = spec.date_order or dates.proven_order(columns[name] for name in dated)
    notes = []
    for name in dated:
        try:
            columns[name] = dates.to_dates(columns[name], order)
        except ComiteError:
            if name in used or name == spec.time:
                raise
            if spec.time is None:
                notes.append(
                    f"The folds cannot follow {name!r}: its dates are unclear. Name it as time to see why."
                )
    text = [
        name
        for name, column in columns.items()
        if name in spec.text or (name in used - told and _is_text(column))
    ]
    for name, column in columns.items():
        if name in text or isinstance(column.dtype, pd.StringDtype):
            columns[name] = column.astype("str" if name in text else "category")

    folds = rows[spec.fold_column] if spec.fold_column else None
    if spec.fold == KEEL:
        sizes = file.frame.attrs[KEEL]
        folds = pd.Series(np.repeat(range(len(sizes)), sizes)[labelled], name=KEEL)
    found = {
        "text": tuple(text),
        "dates": tuple(n for n in dated if n in used or n in spec.dates),
        "date_order": order,
    }
    ids = rows[spec.id] if spec.id and spec.id not in spec.keep else None
    return Table(spec.model_copy(update=found), pd.DataFrame(columns, rows.index), labels, ids, folds, notes)


def to_base(table: Table) -> pd.DataFrame:
    attributes = table.attributes.rename(columns={LABEL: NAMESAKE})
    base = pd.concat([attributes, table.labels.rename(LABEL)], axis=1)
    base.attrs = {}
    return base.reset_index(drop=True) if table.ids is None else base.set_axis(pd.Index(table.ids))


def _is_dated(column: pd.Series) -> bool:
    return dates.are_dates(column) or dates.are_numbered_dates(column)


def _is_text(column: pd.Series) -> bool:
    return column.dtype == "str" and is_prose(column) and not identifies(column)


def _as_numbers(words: pd.Series) -> pd.Series:
    """A column that was read as words, as the numbers that it plainly holds."""
    text = words.astype("str")
    return text.astype(float) if text.dropna().str.fullmatch(r"-?(0|[1-9]\d{0,14})(\.\d+)?").all() else words
