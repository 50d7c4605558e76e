"""One reader for every table that users bring."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from comite.errors import ComiteError
from comite.tables.columns import read_columns
from comite.tables.encodings import WESTERN
from comite.tables.reading import Reading
from comite.tables.sources import open_table
from comite.tables.spelling import find_column, fold, unique_names
from comite.tables.typed import as_written, redeclare
from comite.tables.words import Context


@dataclass(frozen=True)
class ParsedFile:
    frame: pd.DataFrame  # indexed by the file's row numbers
    notes: list[str]  # whatever was skipped or reinterpreted. They quote cells
    sheet: str | None = None  # set if there was a choice


def read_table(path: str | PathLike[str], **options: Any) -> pd.DataFrame:
    """Every column of a table: numbers as floats, words as words.

    It takes delimited text, xlsx, xls, ods, Parquet, ARFF, KEEL, SPSS and Stata files, compressed or not.
    Whatever it skips or changes is logged as a warning, with the option that undoes it. An ambiguous file
    raises a `ValueError` that names the cause and the option that settles it: `encoding`, `separator`,
    `sheet`, `header`, `all_rows`, `names`, `decimal`, `missing`, `literal`, `nominal` or `numeric`.
    """
    table = read(Path(path), Reading(**options))
    for note in table.notes:
        logging.getLogger(__name__).warning("%s: %s", Path(path).name, note)
    return table.frame.reset_index(drop=True)


def read(
    path: Path,
    reading: Reading,
    adapt: Callable[[list[str]], Reading] | None = None,
    only_named: bool = False,
    favoured: str = WESTERN,
) -> ParsedFile:
    """`adapt` revises the options once the columns' names are known.

    The columns that `reading` calls nominal keep every spelling. Those that `adapt` adds are read like any
    other words. `only_named` is for rows to predict: every row that could be data is kept, no spellings are
    merged, and columns that are neither nominal nor numeric stay exactly as they were written. `favoured` is
    the likeliest encoding of a file that is not Unicode.
    """
    try:
        return _read(path, reading, adapt, only_named, favoured)
    except MemoryError:
        raise ComiteError(f"There is not enough memory to read {path.name}.") from None


def _read(
    path: Path,
    given: Reading,
    adapt: Callable[[list[str]], Reading] | None,
    only_named: bool,
    favoured: str,
) -> ParsedFile:
    notes: list[str] = []
    found = open_table(path, given, only_named, notes, favoured)
    frame = found.frame
    if given.names:
        if len(given.names) != frame.shape[1]:
            raise ComiteError(f"{len(given.names)} names are given for {frame.shape[1]} columns.")
        frame = frame.set_axis(unique_names(given.names, notes), axis=1)
    names = list(frame)
    reading = adapt(names) if adapt else given
    nominal = tuple(find_column(name, names) for name in reading.nominal)
    numeric = tuple(find_column(name, names) for name in reading.numeric)
    told = set(map(fold, given.nominal))
    context = Context(
        reading.model_copy(
            update={"nominal": nominal, "numeric": numeric, "literal": reading.literal + found.literal}
        ),
        exact=frozenset(name for name in nominal if fold(name) in told),
        new_rows=only_named,
        notes=notes,
    )
    wanted = {*nominal, *numeric} if only_named else set(names)
    if found.typed:
        columns = {
            name: redeclare(frame[name], found.labels.get(position, {}), context)
            for position, name in enumerate(names)
            if name in wanted
        }
    else:
        columns = read_columns(frame[[name for name in names if name in wanted]], found.separator, context)
    context.note_gaps()
    columns = {name: columns[name] if name in wanted else as_written(frame[name]) for name in names}
    return ParsedFile(pd.DataFrame(columns), notes, found.sheet)
