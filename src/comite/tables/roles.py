"""What ties a table's rows together: groups, time and ready-made folds."""

from dataclasses import dataclass, field

import pandas as pd

from comite.tables.columns import find_column
from comite.tables.spec import TableSpec

NONE, FILE_ORDER = "none", "row"


@dataclass(frozen=True)
class Roles:
    """`codes` has a row for each row of the base, and no value of the table: only whole numbers.

    Its columns, each there only if it applies, are `group` (copies of a row included), `time` (ranks)
    and `fold` (-1 for a row that is never tested).
    """

    codes: pd.DataFrame
    group: str | None = None  # the column behind the groups; None if only copies make them
    time: str | None = None  # the column behind the times, or FILE_ORDER
    left_out: dict[str, str] = field(default_factory=dict)  # attributes that no method may see, and why
    notes: list[str] = field(default_factory=list)  # each choice that `spec` did not make, and how to undo it


def find_roles(rows: pd.DataFrame, spec: TableSpec, infer: bool) -> Roles:
    """`rows` has every column of the file, for the labelled rows. `infer` settles what `spec` leaves open."""
    named = {
        role: name for role in ("group", "time", "fold") if (name := getattr(spec, role)) not in (None, NONE)
    }
    codes = {
        role: range(len(rows))
        if (role, name) == ("time", FILE_ORDER)
        else pd.factorize(rows[find_column(name, list(rows))], sort=True)[0]
        for role, name in named.items()
    }
    return Roles(pd.DataFrame(codes, index=range(len(rows))), named.get("group"), named.get("time"))
