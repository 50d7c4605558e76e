"""Read new rows as a base's attributes."""

import re
from collections import defaultdict
from pathlib import Path

import pandas as pd

from comite.errors import ComiteError
from comite.tables.dates import proven_order, to_dates
from comite.tables.encodings import WESTERN
from comite.tables.reading import Reading
from comite.tables.spec import LABEL, NAMESAKE, DateOrder, TableSpec
from comite.tables.spelling import find_column, fold
from comite.tables.table import ParsedFile, read


def read_like(
    path: Path,
    base: pd.DataFrame,
    reading: Reading,
    date_order: DateOrder | None = None,
    favoured: str = WESTERN,
) -> tuple[ParsedFile, pd.DataFrame]:
    """New rows for a base: the file's whole table, and the base's attributes drawn from it.

    Columns are matched by name and take the base's types. Nominal values take the base's spelling, and
    unseen ones become further categories. The file's other columns, such as ids, stay as they were written.
    `base` need have no rows. `date_order` is by default that of `reading`, if that is the base's spec.
    """
    if isinstance(reading, TableSpec):
        date_order = date_order or reading.date_order
    attributes = base.drop(columns=LABEL, errors="ignore")
    nominal = attributes.select_dtypes("category")
    known = [word for _, column in nominal.items() for word in column.cat.categories]
    reading = reading.model_copy(update={"literal": (*reading.literal, *known)})
    sources: dict[str, str] = {}

    def with_types(columns: list[str]) -> Reading:
        written = {name: LABEL if name == NAMESAKE else name for name in attributes}
        present = set(map(fold, columns))
        if absent := [name for name in written.values() if fold(name) not in present]:
            raise ComiteError(f"{path.name} lacks these columns of the base: {', '.join(map(repr, absent))}.")
        sources.update({name: find_column(wanted, columns) for name, wanted in written.items()})
        numeric = {sources[name] for name in attributes.select_dtypes("number")}
        return reading.model_copy(
            update={"numeric": tuple(numeric), "nominal": tuple(set(sources.values()) - numeric)}
        )

    table = read(path, reading, with_types, only_named=True, favoured=favoured)
    columns = {name: table.frame[source] for name, source in sources.items()}
    date_order = date_order or proven_order(columns[name] for name in attributes.select_dtypes("datetime"))
    matched = {name: _like(columns[name], known, date_order) for name, known in attributes.items()}
    return table, pd.DataFrame(matched).reset_index(drop=True)


def _like(column: pd.Series, known: pd.Series, date_order: DateOrder | None) -> pd.Series:
    if known.dtype.kind == "M":
        return to_dates(column, date_order)
    if not isinstance(known.dtype, pd.CategoricalDtype):
        return column.astype(known.dtype)
    categories = list(known.cat.categories)
    exact, alike = set(categories), defaultdict(list)
    for category in categories:
        alike[_key(category)].append(category)
    spelling = {
        word: alike[_key(word)][0] if word not in exact and len(alike[_key(word)]) == 1 else word
        for word in column.dropna().unique()
    }
    unseen = sorted(set(spelling.values()) - exact)
    return column.astype("str").map(spelling).astype(pd.CategoricalDtype(categories + unseen))


def _key(word: str) -> str:
    """What `Yes` and `yes ` have in common, and 1 and 1.0."""
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", fold(word))
