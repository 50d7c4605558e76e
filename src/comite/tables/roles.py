"""What ties a table's rows together (groups, time, ready-made folds), and what no method may see."""

import shlex
from dataclasses import dataclass, field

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
    notes = list(table.notes)

    def say(choice: str, key: str, value: str) -> None:
        setting = f"{key}: [{value}]" if key == "keep" else f"{key}: {value}"
        notes.append(f"{choice}. To undo: {f'--{key} {shlex.quote(value)}' if flags else setting}")

    identifiers = _identifiers(table) if infer else []
    left_out = {name: IDENTIFIER for name in identifiers if name not in {*spec.unused, *spec.keep}}
    named, tied = spec.group_columns, np.arange(len(y))
    for name in named:
        tied = groups.join(tied, groups.by_identifier(table.columns[name]))
    if named and not tied.any():
        raise ComiteError(
            f"By {' or '.join(map(repr, named))} there are too few groups: all rows are in one."
        )
    free = infer and table.folds is None  # ready-made folds are someone's protocol
    if free and spec.group is None:
        named, tied = _group_by(table, identifiers)
    for name, column in table.attributes.items() if infer else ():
        if name not in (*named, *spec.keep) and (reason := leak(column, table.labels, tied)):
            left_out[str(name)] = reason
    attributes = table.attributes.drop(columns=list(left_out))

    time = None if spec.time == NONE else spec.time
    if free and spec.time is None:
        dated = table.columns.drop(columns=[name for name in left_out if left_out[name] != IDENTIFIER])
        time = order.dating_column(dated, y)
    copies = 0
    contents = attributes.drop(columns=[time], errors="ignore")
    if (free or named) and spec.group != NONE and contents.shape[1]:
        if free and spec.group is None and not named:
            rows = np.unique(equal_rows(contents), return_index=True)[1]
            if hidden := groups.hidden_identifier(contents.iloc[rows], y[rows]):
                named, tied = (hidden,), groups.by_identifier(contents[hidden])
                if hidden not in spec.keep and _only_names(contents[hidden]):
                    left_out[hidden] = IDENTIFIER
        copied = by_copying(attributes, y, time)
        if groups.can_split(joined := groups.join(tied, copied)):
            copies, tied = (len(y) - copied.max() - 1) * (joined.max() < tied.max()), joined
    if free and spec.time is None and not time and order.follows_file(attributes, y, tied):
        time = FILE_ORDER

    if named and spec.group is None:
        shared = " or ".join(map(repr, named))
        say(f"Rows of one {shared} stay in one fold ({tied.max() + 1:,} groups)", "group", NONE)
    if copies:
        say(f"Equal rows stay in one fold ({copies:,} of the rows repeat another)", "group", NONE)
    if time and spec.time is None:
        why = "the file's order, as neighbouring rows are alike" if time == FILE_ORDER else repr(time)
        say(f"Folds follow {why}: methods learn from earlier rows and are tested on later ones", "time", NONE)
    for name, reason in left_out.items():
        if name not in named:
            say(f"Left out {name!r}: {reason}", "keep", name)

    codes: dict[str, Ints] = {"group": tied} if named or groups.repeats(tied) else {}
    if time:
        codes["time"] = np.arange(len(y)) if time == FILE_ORDER else _times(table.columns[time])
    if table.folds is not None:
        codes["fold"] = _fold_codes(table.folds)
    frame = pd.DataFrame(codes, index=range(len(y)), dtype=np.int64)
    return Roles(frame, " or ".join(named) or None, time, left_out, notes, named)


def _identifiers(table: Table) -> list[str]:
    """Judged on distinct rows, since a copy of a row repeats even its serial number."""
    spec = table.spec
    distinct = table.columns.iloc[np.unique(equal_rows(table.columns), return_index=True)[1]]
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

    named, tied = [], np.arange(len(table.labels))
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
