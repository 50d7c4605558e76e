"""Whether a user's table can be learnt from, and an account of how it was understood."""

import shlex
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.columns import find_column
from comite.tables.headers import name_rows
from comite.tables.load import read_labelled, to_base
from comite.tables.numbers import MARKS, to_numbers
from comite.tables.spec import LABEL, TableSpec
from comite.tables.suite import class_counts
from comite.tables.suspects import objection, row_names, settles

_MOST_NUMBERED_CLASSES = 30
_SHOWN = 20


@dataclass(frozen=True)
class Review:
    spec: TableSpec  # reads the file as it was understood
    base: pd.DataFrame
    notes: list[str]

    def summary(self) -> str:
        attributes = self.base.drop(columns=LABEL)
        numeric = [repr(name) for name in attributes.select_dtypes("number")]
        nominal = [
            f"{name!r} ({column.nunique():,} values)"
            for name, column in attributes.select_dtypes("category").items()
        ]
        classes = [f"{label!r} ({count:,})" for label, count in class_counts(self.base).items()]
        lists = {"numeric": numeric, "nominal": nominal, f"classes in {self.spec.target!r}": classes}
        gaps = attributes.isna().sum().sum()
        lines = [
            f"{len(self.base):,} rows, {attributes.shape[1]:,} attributes, {gaps:,} missing cells",
            *(f"{len(items):,} {kind}: {_some(items)}" for kind, items in lists.items() if items),
            *self.notes,
        ]
        return "\n".join(f"  {line}" for line in lines)


def _some(items: list[str]) -> str:
    return ", ".join(items[:_SHOWN]) + (f" and {len(items) - _SHOWN:,} more" if len(items) > _SHOWN else "")


def review(spec: TableSpec, folds: int, keep: Collection[str] = (), accepted: Collection[str] = ()) -> Review:
    """Reads a table and leaves out its suspect columns, but for those to `keep` or `accepted` before."""
    table = read_labelled(spec, Path())
    columns = list(table.frame)

    def exact(names: Collection[str]) -> list[str]:
        return [find_column(name, columns) for name in names]

    target, kept = find_column(spec.target or columns[-1], columns), exact(keep)
    if f"{target} (2)" in columns and f"{target} (2)" not in exact(spec.drop):
        raise ComiteError(f"Two columns are called {target!r}. Rename one, or give --drop '{target} (2)'.")
    notes = table.notes + _check_labels(table.frame[target], folds, target in exact(spec.nominal))
    rows = table.frame[table.frame[target].notna()]
    labels = rows[target].astype("category")
    drop = [name for name in exact(spec.drop) if name not in kept]
    key = find_column(spec.id, columns) if spec.id else None
    if set(kept) & {key, *exact(spec.drop)}:  # they were read as words, to no purpose now
        freed = {"drop": tuple(drop), "id": None if key in kept else key}
        return review(spec.model_copy(update=freed), folds, keep, accepted)
    identifiers = []
    notes += [f"Left out {name!r}, as told." for name in drop]
    for name, column in rows.drop(columns=[target, *drop, *filter(None, [key])], errors="ignore").items():
        reason = objection(column, labels)
        if reason and (name not in (*kept, *accepted) or not column.count()):
            drop.append(name)
            identifiers += [name] * (reason.startswith("an identifier") and name != LABEL)
            hint = f" To use it, add the file again with --replace --keep {shlex.quote(str(name))}"
            notes.append(f"Left out {name!r}: {reason}." + hint * bool(column.count()))
            continue
        _check_finite(column)
        if reason:
            notes.append(f"Kept {name!r}, though it looks like {reason}.")
        elif settles(column, labels):
            notes.append(f"{name!r} alone gives every label. If it is known only afterwards, --drop it.")
    if not key and (key := row_names(rows[identifiers])):
        drop.remove(key)
        notes.append(f"Rows go by their {key!r} in messages and explanations.")
    spec = spec.model_copy(update={"target": target, "id": key, "drop": tuple(drop), "sheet": table.sheet})
    base = to_base(table.frame, spec)
    if base.shape[1] == 1:
        raise ComiteError(" ".join(["No column is left to learn from.", *notes]))
    return Review(spec, base, notes)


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
