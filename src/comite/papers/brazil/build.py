"""Follow a recipe from the exports to the base."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from comite.errors import ComiteError
from comite.papers.brazil import formula
from comite.papers.brazil.exports import Export, read_export
from comite.papers.brazil.join import gazetteer, join, whole_states
from comite.papers.brazil.leaks import refuse_leaks
from comite.papers.brazil.recipe import EXPORTS, Recipe, require_files
from comite.tables.exports.rows import Kind


def build(recipe: Recipe, root: Path) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The base, indexed by IBGE code with `class` last, and the report of the join.

    Whole states in which a source is zero or missing are printed.
    """
    require_files(recipe, root)
    exports = {}
    for key, source in recipe.sources.items():
        with _blaming(source.file):
            exports[key] = read_export(root / EXPORTS / source.file, source)
    columns, sources = _join_all(recipe, exports)
    _refuse_words_as_numbers(recipe, columns)
    for name, text in recipe.derived.items():
        columns[name] = formula.evaluate(text, columns)

    labelled = columns[recipe.label.column].notna()
    unlabelled = columns.index[~labelled].tolist()
    columns = columns[labelled]
    classes = (columns[recipe.label.column] > recipe.label.above).map({False: "0", True: "1"})
    if classes.nunique() < 2:
        raise ComiteError(
            f"The label needs municipalities on both sides of {recipe.label.above:g}, but "
            f"{recipe.label.column} runs from {columns[recipe.label.column].min():g} "
            f"to {columns[recipe.label.column].max():g}."
        )
    refuse_leaks(recipe, exports, columns)

    base = columns[recipe.attributes].assign(**{"class": classes.astype("category")})
    return base, {
        "rows": len(base),
        "dropped_without_label": unlabelled,
        "missing_cells": {name: int(count) for name, count in base.isna().sum().items() if count},
        "sources": sources,
    }


def _join_all(recipe: Recipe, exports: dict[str, Export]) -> tuple[pd.DataFrame, dict[str, Any]]:
    with _blaming(recipe.sources[recipe.rows].file):
        codes = _codes(exports[recipe.rows])
    names = gazetteer(exports.values())
    frames, reports = [], {}
    for key, source in recipe.sources.items():
        with _blaming(source.file):
            frame, report = join(exports[key], codes, names, zero=source.absent == "zero")
        frames.append(frame)
        reports[key] = {"file": source.file, **report}
        for line in whole_states(frame):
            print(f"{source.file}: {line}")
        for name in sorted(set(frame.select_dtypes("category")) - set(source.nominal)):
            print(f"{source.file}: {name} holds words, so it is a nominal attribute.")
    return pd.concat(frames, axis=1), reports


def _refuse_words_as_numbers(recipe: Recipe, columns: pd.DataFrame) -> None:
    needed = {recipe.label.column}.union(*map(formula.inputs, recipe.derived.values()))
    if words := needed & set(columns.select_dtypes("category")):
        raise ComiteError(f"{min(words)} holds categories, so neither a formula nor the label can use it.")


def _codes(export: Export) -> pd.Index:
    uncoded = [(record.row, record.label) for record in export.records if not record.place.code]
    uncoded += [(row, label) for row, label, reason in export.dropped if reason == Kind.UNREADABLE]
    if uncoded:
        row, label = min(uncoded)
        raise ComiteError(f"it gives the base its rows, but row {row} ({label!r}) has no IBGE code")
    # Sorted, so that the folds do not depend on the order in which an export lists its rows.
    return pd.Index(sorted({record.place.code or 0 for record in export.records}), name="ibge_code")


@contextmanager
def _blaming(file: str) -> Iterator[None]:
    try:
        yield
    except ComiteError as error:
        message = str(error).rstrip(".")
        raise ComiteError(f"{message}." if file in message else f"{file}: {message}.") from None
