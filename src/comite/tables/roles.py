"""What ties a table's rows together (groups, time, ready-made folds), and what no method may see."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.core.splits import UNTESTED
from comite.errors import ComiteError
from comite.tables import groups, names, order
from comite.tables.copies import by_copying, equal_rows
from comite.tables.identifiers import identifies
from comite.tables.leaks import leak
from comite.tables.spec import FILE_ORDER, NONE, TableSpec

IDENTIFIER = "an identifier"
_NEVER_TESTED = {"-1", "train", "training", "tra", "treino", "treinamento"}


@dataclass(frozen=True)
class Roles:
    """`codes` has a row for each row of the base, and no value of the table: only whole numbers.

    Its columns, each there only if it applies, are `group` (copies of a row included), `time` (ranks)
    and `fold` (-1 for a row that is never tested).
    """

    codes: pd.DataFrame
    group: str | None = None  # the columns behind the groups; None if only copies make them
    time: str | None = None  # the column behind the times, or FILE_ORDER
    left_out: dict[str, str] = field(default_factory=dict)  # attributes that no method may see, and why
    notes: list[str] = field(default_factory=list)  # each choice that `spec` did not make, and how to undo it
    group_columns: tuple[str, ...] = ()

    @property
    def groups(self) -> Ints | None:
        return self.codes["group"].to_numpy() if "group" in self.codes else None


@dataclass(frozen=True)
class Table:
    """The labelled rows of a file, with every column in its type."""

    spec: TableSpec  # with the columns' exact names
    columns: pd.DataFrame  # all but the target, indexed by the file's row numbers
    labels: pd.Series
    ids: pd.Series | None = None  # as written
    folds: pd.Series | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def attributes(self) -> pd.DataFrame:
        return self.columns.drop(columns=list(self.spec.unused), errors="ignore")


def find_roles(table: Table, infer: bool, flags: bool = False) -> Roles:
    """`infer` settles what the spec leaves open. With `flags`, notes speak of `comite add`'s options."""
    spec, y = table.spec, table.labels.cat.codes.to_numpy()
    free = infer and table.folds is None  # ready-made folds are someone's protocol
    find_group, find_time = free and spec.group is None, free and spec.time is None
    identifiers = _identifiers(table) if infer else []
    named, tied = _group_by(table, identifiers) if find_group else _named_groups(table)
    left_out = _left_out(table, identifiers, named, tied) if infer else {}
    attributes = table.attributes.drop(columns=list(left_out))

    time = None if spec.time == NONE else spec.time
    if find_time:
        leaks = [name for name, reason in left_out.items() if reason != IDENTIFIER]
        time = order.dating_column(table.columns.drop(columns=leaks), y)
    if find_group and not named and (hidden := _hidden_identifier(attributes, time, y)):
        named, tied = (hidden,), groups.by_identifier(attributes[hidden])
        if hidden not in spec.keep and _only_names(attributes[hidden]):
            left_out[hidden] = IDENTIFIER
            attributes = attributes.drop(columns=[hidden])
    copies = 0
    if (find_group or named) and attributes.shape[1]:
        copied = by_copying(attributes, y, time)
        if (joined := groups.join(tied, copied)).max() < tied.max() and groups.can_split(joined):
            copies, tied = len(y) - copied.max() - 1, joined
    if find_time and not time and order.follows_file(attributes, y, tied):
        time = FILE_ORDER

    codes = {"group": tied} if named or copies else {}
    if time:
        codes["time"] = np.arange(len(y)) if time == FILE_ORDER else _times(table.columns[time])
    if table.folds is not None:
        codes["fold"] = _fold_codes(table.folds)
    frame = pd.DataFrame(codes, index=range(len(y)), dtype=np.int64)
    roles = Roles(frame, " or ".join(named) or None, time, left_out, list(table.notes), named)
    for choice, key, value in _choices(roles, spec, copies):
        setting = f"{key}: [{value}]" if key == "keep" else f"{key}: {value}"
        roles.notes.append(f"{choice}. To undo: {flag(key, value) if flags else setting}")
    return roles


def flag(option: str, value: object) -> str:
    return f"--{option} {shlex.quote(str(value))}"


def _choices(roles: Roles, spec: TableSpec, copies: int) -> Iterator[tuple[str, str, str]]:
    """Each choice that the spec did not make, with the option and the value that undo it."""
    if roles.group and spec.group is None:
        shared, count = " or ".join(map(repr, roles.group_columns)), roles.codes["group"].nunique()
        yield f"Rows of one {shared} stay in one fold ({count:,} groups)", "group", NONE
    if copies:
        yield f"Equal rows stay in one fold ({copies:,} of the rows repeat another)", "group", NONE
    if roles.time and spec.time is None:
        by = (
            "the file's order, as neighbouring rows are alike"
            if roles.time == FILE_ORDER
            else repr(roles.time)
        )
        yield f"Folds follow {by}: methods learn from earlier rows and are tested on later ones", "time", NONE
    for name, reason in roles.left_out.items():
        if name not in roles.group_columns:
            yield f"Left out {name!r}: {reason}", "keep", name


def _left_out(table: Table, identifiers: list[str], named: tuple[str, ...], tied: Ints) -> dict[str, str]:
    reasons = {
        str(name): (name not in named and leak(column, table.labels, tied))
        or IDENTIFIER * (name in identifiers)
        for name, column in table.attributes.items()
        if name not in table.spec.keep
    }
    return {name: reason for name, reason in reasons.items() if reason}


def _named_groups(table: Table) -> tuple[tuple[str, ...], Ints]:
    named = table.spec.group_columns
    each = [groups.by_identifier(table.columns[name]) for name in named]
    tied: Ints = reduce(groups.join, each) if each else np.arange(len(table.labels))
    if named and not tied.any():
        raise ComiteError(
            f"By {' or '.join(map(repr, named))} there are too few groups: all rows are in one."
        )
    return named, tied


def _hidden_identifier(attributes: pd.DataFrame, time: str | None, labels: Ints) -> str | None:
    contents = attributes.drop(columns=[time], errors="ignore")
    rows = _distinct_rows(contents)
    return groups.hidden_identifier(contents.iloc[rows], labels[rows])


def _distinct_rows(columns: pd.DataFrame) -> Ints:
    return (
        np.unique(equal_rows(columns), return_index=True)[1] if columns.shape[1] else np.arange(len(columns))
    )


def _identifiers(table: Table) -> list[str]:
    """Judged on distinct rows, since a copy of a row repeats even its serial number."""
    spec = table.spec
    distinct = table.columns.iloc[_distinct_rows(table.columns)]
    return [
        str(name)
        for name, column in distinct.drop(columns=[*spec.text, spec.fold_column], errors="ignore").items()
        if name == spec.id or identifies(column, name in spec.nominal)
    ]


def _group_by(table: Table, identifiers: list[str]) -> tuple[tuple[str, ...], Ints]:
    """The identifiers that repeat, joined for as long as folds can be made, and their groups."""
    codes = {name: groups.by_identifier(table.columns[name]) for name in identifiers}

    def weakness(name: str) -> tuple[bool, bool, int]:
        said = names.words(name)
        return bool(said & names.PART_NAME), not said & names.SUBJECT, -codes[name].max()

    named: list[str] = []
    tied: Ints = np.arange(len(table.labels))
    for name in sorted(codes, key=weakness):
        if weakness(name)[0] and named:  # strangers share a first name
            continue
        joined = groups.join(tied, codes[name])
        if joined.max() < tied.max() and groups.can_split(joined):
            named, tied = [*named, name], joined
    return tuple(named), tied


def _only_names(column: pd.Series) -> bool:
    """Whether a column that acts as an identifier measures nothing: it holds codes, or counts its values."""
    if column.dtype == float:
        return bool((column.dropna() % 1 == 0).all() and column.max() - column.min() < 1.1 * column.nunique())
    return column.dtype == "category" and groups.is_coded(column)


def _times(column: pd.Series) -> Ints:
    if column.dtype.kind not in "fM":
        raise ComiteError(f"Column {column.name!r} cannot give the time: it holds neither dates nor numbers.")
    if column.nunique() < 2:
        raise ComiteError(f"Column {column.name!r} cannot give the time: all rows have the same.")
    return order.ranks(column)


def _fold_codes(column: pd.Series) -> Ints:
    words = column.astype("str").str.lower().str.removesuffix(".0")
    words = words.mask(words.isin(_NEVER_TESTED))
    in_order = sorted(words.dropna().unique(), key=lambda word: (len(word), word))  # 2 before 10
    if not in_order or (len(in_order) == 1 and not words.hasnans):
        raise ComiteError(
            f"Column {column.name!r} gives no folds: it needs rows to test and rows to train on."
        )
    return words.map({word: number for number, word in enumerate(in_order)}).fillna(UNTESTED).to_numpy(int)
