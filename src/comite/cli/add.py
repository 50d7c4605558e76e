"""`comite add`: put a user's table in a study."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from comite.cli import reading
from comite.errors import ComiteError

_COLUMNS, _FOLDS, _GOAL = "Columns", "Folds", "What counts as best"


def _option(metavar: str, panel: str, text: str) -> Any:
    return Option(metavar=metavar, help=text, rich_help_panel=panel)


Names = list[str] | None


def add(
    file: Annotated[Path, Argument(help="A table: delimited text, a workbook, Parquet, ARFF and others.")],
    target: Annotated[str, Option(metavar="COLUMN", help="The column that holds the classes.")],
    study: Annotated[str, Option(help="The study that the table joins.")] = "own",
    name: Annotated[str | None, Option(help="The base's name, if not the file's.")] = None,
    drop: Annotated[Names, _option("COLUMN", _COLUMNS, "Leave it out.")] = None,
    keep: Annotated[Names, _option("COLUMN", _COLUMNS, "Use it, whatever it looks like.")] = None,
    nominal: Annotated[Names, _option("COLUMN", _COLUMNS, "It holds categories.")] = None,
    numeric: Annotated[Names, _option("COLUMN", _COLUMNS, "It holds numbers.")] = None,
    text: Annotated[Names, _option("COLUMN", _COLUMNS, "It holds free text.")] = None,
    dates: Annotated[Names, _option("COLUMN", _COLUMNS, "It holds dates.")] = None,
    date_order: reading.DateOrder = None,
    group: Annotated[
        Names, _option("COLUMN", _FOLDS, "Rows that share it stay in one fold. Or none.")
    ] = None,
    time: Annotated[str | None, _option("COLUMN", _FOLDS, "Folds follow it. Or row, or none.")] = None,
    fold: Annotated[str | None, _option("COLUMN", _FOLDS, "It gives ready-made folds. Or none.")] = None,
    metric: Annotated[str | None, _option("NAME", _GOAL, "It ranks the methods.")] = None,
    positive: Annotated[str | None, _option("LABEL", _GOAL, "The class to find.")] = None,
    cost: Annotated[Names, _option("LABEL=NUMBER", _GOAL, "Of a wrong row of that class; else 1.")] = None,
    recall: Annotated[float | None, _option("SHARE", _GOAL, "Of the positive class, to find.")] = None,
    missing: reading.Missing = None,
    literal: reading.Literal_ = None,
    decimal: reading.Decimal = None,
    header: reading.Header = None,
    all_rows: reading.AllRows = None,
    sheet: reading.Sheet = None,
    separator: reading.Separator = None,
    encoding: reading.Encoding = None,
    update: Annotated[bool, Option("--update", help="New data for a base, under its expectations.")] = False,
    replace: Annotated[bool, Option("--replace", help="Start a base afresh, expectations too.")] = False,
) -> None:
    """Version a table, draft its expectations and put it in a study."""
    given = dict(locals())
    from comite.operations.adding import add_table
    from comite.operations.lock import only_one
    from comite.operations.prepare import prepare
    from comite.study.project import find_root
    from comite.tables.spec import TableSpec

    if update and replace:
        raise ComiteError("Give either --update or --replace.")
    given |= {
        "file": None,
        "costs": _costs(cost or []),
        "group": group[0] if group and not group[1:] else group,
    }
    options = {key: given[key] for key in TableSpec.model_fields if given.get(key) is not None}
    root = find_root()
    with only_one(root, "run"):
        prepare(root)
        base, found = add_table(root, file, options, study=study, name=name, update=update, replace=replace)
    print(f"Added {base} to the study {study}.", found.summary(), sep="\n")
    if any("To undo: " in note for note in found.notes):
        print("To change a choice, give this command again with its option.")
    print(f"Look over expectations/{base}.yaml, then `comite run`.")


def _costs(pairs: list[str]) -> dict[str, str] | None:
    if wrong := [pair for pair in pairs if "=" not in pair]:
        raise ComiteError(f"--cost takes LABEL=NUMBER, such as bad=5, and not {wrong[0]!r}.")
    return dict(pair.rsplit("=", 1) for pair in pairs) or None  # a label may hold "=", as in <=50K
