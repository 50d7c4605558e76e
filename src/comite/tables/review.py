"""Whether a user's table can be learnt from, and an account of how it was understood."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.errors import ComiteError
from comite.tables import limits, names
from comite.tables.leaks import settles
from comite.tables.load import read_labelled, to_base, understand, with_exact_names
from comite.tables.numbers import MARKS, to_numbers
from comite.tables.roles import IDENTIFIER, Roles, Table, find_roles, flag
from comite.tables.spec import KEEL, LABEL, NONE, TableSpec, keel_files
from comite.tables.spelling import name_rows
from comite.tables.suite import class_counts, kind_of

_MOST_NUMBERED_CLASSES = 30
_SHOWN = 20


@dataclass(frozen=True)
class Review:
    spec: TableSpec  # reads the file as it was understood
    base: pd.DataFrame
    notes: list[str]
    owners: Ints | None  # whose row each is, even if the folds are to ignore that

    def summary(self) -> str:
        attributes = self.base.drop(columns=LABEL)
        lists: dict[str, list[str]] = {"numeric": [], "nominal": [], "date": [], "text": []}
        for name, column in attributes.items():
            size = f" ({column.nunique():,} values)" if kind_of(column) == "nominal" else ""
            lists[kind_of(column)].append(f"{name!r}{size}")
        classes = [f"{label!r} ({count:,})" for label, count in class_counts(self.base).items()]
        lists[f"classes in {self.spec.target!r}"] = classes
        gaps = attributes.isna().sum().sum()
        lines = [
            f"{len(self.base):,} rows, {attributes.shape[1]:,} attributes, {gaps:,} missing cells",
            *(f"{len(items):,} {kind}: {_some(items)}" for kind, items in lists.items() if items),
            *self.notes,
        ]
        return "\n".join(f"  {line}" for line in lines)


def _some(items: list[str]) -> str:
    return ", ".join(items[:_SHOWN]) + (f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else "")


def review(spec: TableSpec, folds: int) -> Review:
    """Reads a table, and puts into its spec all that the ingest stage would otherwise infer."""
    file = read_labelled(spec, Path())
    spec = with_exact_names(spec, list(file.frame))
    target, twin = str(spec.target), f"{spec.target} (2)"
    if twin in file.frame and twin not in spec.drop:
        raise ComiteError(f"Two columns are called {target!r}. Rename one, or give --drop '{twin}'.")
    notes = file.notes + _check_labels(file.frame[target], folds, target in spec.nominal)
    if spec.fold == KEEL:
        _check_training_files(spec, file.frame)
    drop = tuple(name for name in spec.drop if name not in spec.keep)
    notes += [f"Left out {name!r}, as the options say. To undo: {flag('keep', name)}" for name in drop]
    settled = {"drop": drop, "id": None if spec.id in spec.keep else spec.id, "sheet": file.sheet}
    table = understand(file, spec.model_copy(update=settled))
    roles = find_roles(table, infer=True, flags=True)
    notes += roles.notes
    table = replace(table, spec=_with_choices(table, roles, notes))
    if table.spec.id:
        ids = file.frame.loc[table.columns.index, table.spec.id]
        table = replace(table, ids=ids.astype("str").str.removesuffix(".0") if ids.dtype == float else ids)
    notes += [
        f"Read the numbers of {name!r} as dates. To undo: {flag('numeric', name)}"
        for name in table.spec.dates
        if file.frame[name].dtype == float
    ]
    notes += _remarks(table)
    base = to_base(table)
    if base.shape[1] == 1:
        raise ComiteError(" ".join(["No column is left to learn from.", *notes]))
    if spec.group == NONE or table.folds is not None:
        open_spec = table.spec.model_copy(update={"group": None, "time": NONE})
        roles = find_roles(replace(table, spec=open_spec, folds=None), infer=True)
    return Review(table.spec, base, notes, roles.groups)


def _check_training_files(spec: TableSpec, rows: pd.DataFrame) -> None:
    """Only KEEL's files of test rows are kept, which is right if those of training rows add nothing."""
    for path, tested in zip(keel_files(Path(spec.file), "tra"), rows.attrs[KEEL], strict=True):
        if not path.is_file():
            continue
        training = read_labelled(spec.model_copy(update={"file": str(path), "fold": None}), Path()).frame
        known = pd.concat([rows, training], ignore_index=True).duplicated().iloc[len(rows) :]
        if len(training) != len(rows) - tested or not known.all():
            raise ComiteError(
                f"The rows of {path.name} are not the other folds' test rows. Give --fold none to use one "
                "file as a whole table."
            )


def _with_choices(table: Table, roles: Roles, notes: list[str]) -> TableSpec:
    spec, named = table.spec, roles.group_columns
    empty = [name for name, column in table.attributes.items() if not column.count()]
    notes += [f"Left out {name!r}: empty." for name in empty]
    key = spec.id or _row_names(table.columns[[n for n, why in roles.left_out.items() if why == IDENTIFIER]])
    if key and not spec.id:
        notes.append(f"Rows go by their {key!r} in messages and explanations.")
    # A measurement that ties rows together, such as an exact age, is still a measurement.
    measured = [name for name in named if name in table.attributes and name not in roles.left_out]
    gone = {*roles.left_out, *empty}
    choices = {
        "id": key,
        "drop": (*spec.drop, *(name for name in table.columns if name in gone - {key, *named})),
        "keep": tuple(name for name in dict.fromkeys([*spec.keep, *measured]) if name not in empty),
        "text": tuple(name for name in spec.text if name not in gone),
        "dates": tuple(name for name in spec.dates if name not in gone),
        "group": spec.group or (named[0] if len(named) == 1 else named or None),
        "time": spec.time or roles.time,
    }
    return spec.model_copy(update=choices)


def _row_names(identifiers: pd.DataFrame) -> str | None:
    """The one column that tells every row apart or, among several, the one that is named as a key."""
    whole = [str(name) for name, column in identifiers.items() if column.is_unique and not column.hasnans]
    if len(whole) > 1:
        whole = [name for name in whole if names.words(name) & names.KEY]
    return whole[0] if len(whole) == 1 and whole != [LABEL] else None


def _remarks(table: Table) -> list[str]:
    notes = []
    for name, column in table.attributes.items():
        _check_finite(column)
        if kind_of(column) == "date":
            notes.append(f"{name!r} is used by its date, month, day and hour. To undo: {flag('drop', name)}")
        elif kind_of(column) == "text":
            notes.append(f"{name!r} is used by its words. To undo: {flag('nominal', name)}")
        elif settles(column, table.labels):
            notes.append(f"{name!r} alone gives every label. If it is known only afterwards, --drop it.")
        elif names.words(name) in ({"fold"}, {"kfold"}) and table.spec.fold is None:
            notes.append(f"If {name!r} holds ready-made folds, give {flag('fold', name)}")
    return notes


def _check_labels(labels: pd.Series, folds: int, declared_nominal: bool) -> list[str]:
    """Refuses a target that makes no classification task. Returns what the user should know."""
    counts = labels.value_counts().loc[lambda count: count > 0]
    target = f"The target {labels.name!r}"
    if len(counts) < 2:
        found = f"only one class, {counts.index[0]!r}" if len(counts) else "no values"
        raise ComiteError(f"{target} has {found}, so there is nothing to tell apart.")
    if not declared_nominal and _is_continuous(pd.Series(counts.index, dtype="str")):
        first = labels.dropna()
        raise ComiteError(
            f"{target} looks continuous: it has {len(counts):,} numbers, such as {first.iloc[0]} in "
            f"row {first.index[0]}. Group them into classes, or give it to --nominal if they are classes."
        )
    limits.check(len(counts), limits.CLASSES, f"classes in {labels.name!r}")
    if counts.iloc[0] < folds:
        raise ComiteError(
            f"{target} has no class large enough for {folds} folds: the largest, {counts.index[0]!r}, is in "
            f"{name_rows(labels.index[labels == counts.index[0]])}. Lower the study's folds."
        )
    notes = [
        f"The class {label!r} is only in {name_rows(labels.index[labels == label])}, fewer than the {folds} "
        "folds. It stays, and some folds will not test it."
        for label in counts.index[counts < folds]
    ]
    if labels.hasnans:
        notes.append(
            f"Left out {name_rows(labels.index[labels.isna()])}, where the label is missing. "
            "If a word such as NA is a class, give it to --literal."
        )
    return notes


def _is_continuous(labels: pd.Series) -> bool:
    numbers = max((to_numbers(labels, mark).dropna() for mark in MARKS), key=len)
    most = 10 if (numbers % 1).any() else _MOST_NUMBERED_CLASSES
    return len(numbers) > max(most, 0.9 * len(labels))


def _check_finite(column: pd.Series) -> None:
    if column.dtype == float and (infinite := np.isinf(column)).any():
        raise ComiteError(
            f"Column {column.name!r} is infinite in {name_rows(column.index[infinite])}. "
            "Correct it, or give that spelling to --missing."
        )
