"""`comite add`: put a user's table in a study."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from comite.cli import reading
from comite.errors import ComiteError


def add(
    file: Annotated[Path, Argument(help="A CSV, TSV, xlsx, xls, Parquet or ARFF file.")],
    target: Annotated[str, Option(metavar="COLUMN", help="The column that holds the classes.")],
    study: Annotated[str, Option(help="The study that the table joins.")] = "own",
    name: Annotated[str | None, Option(help="The base's name, if not the file's.")] = None,
    drop: Annotated[list[str] | None, Option(metavar="COLUMN", help="Leave it out.")] = None,
    keep: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="Use it, whatever it looks like.")
    ] = None,
    nominal: Annotated[list[str] | None, Option(metavar="COLUMN", help="It holds categories.")] = None,
    numeric: Annotated[list[str] | None, Option(metavar="COLUMN", help="It holds numbers.")] = None,
    missing: reading.Missing = None,
    literal: Annotated[list[str] | None, Option(metavar="WORD", help="It is not a missing value.")] = None,
    decimal: reading.Decimal = None,
    header: reading.Header = None,
    sheet: reading.Sheet = None,
    separator: reading.Separator = None,
    encoding: reading.Encoding = None,
    update: Annotated[bool, Option("--update", help="New data for a base, under its expectations.")] = False,
    replace: Annotated[bool, Option("--replace", help="Start a base afresh, expectations too.")] = False,
) -> None:
    """Version a table, draft its expectations and put it in a study."""
    from comite.operations.adding import add_table
    from comite.operations.lock import only_one
    from comite.study.project import find_root

    if update and replace:
        raise ComiteError("Give either --update or --replace.")
    columns = {"target": target, "drop": drop, "nominal": nominal, "numeric": numeric}
    values = {"missing": missing, "literal": literal, "decimal": decimal}
    layout = {
        "header": header,
        "sheet": sheet,
        "separator": separator,
        "encoding": encoding,
    }
    options = {key: value for key, value in (columns | values | layout).items() if value is not None}
    root = find_root()
    with only_one(root, "run"):
        base, found = add_table(
            root,
            file,
            options,
            study=study,
            name=name,
            keep=tuple(keep or ()),
            update=update,
            replace=replace,
        )
    print(f"Added {base} to the study {study}.", found.summary(), sep="\n")
    print(f"Look over expectations/{base}.yaml, then `comite run`.")
