"""`comite predict`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from comite.cli import reading


def predict(
    file: Annotated[Path, Argument(help="The rows to label, in any format that `comite add` takes.")],
    base: Annotated[str | None, Option(help="Whose model to use, if you have several.")] = None,
    method: Annotated[str | None, Option(help="By default, the stored model's.")] = None,
    study: Annotated[str | None, Option(help="By default, the stored model's.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="By default, FILE.predictions.csv.")] = None,
    explain: Annotated[int | None, Option(min=1, metavar="ROW", help="Show how it was decided.")] = None,
    reasons: Annotated[bool, Option("--reasons", help="Add each row's top three reasons.")] = False,
    decimal: reading.Decimal = None,
    header: reading.Header = None,
    sheet: reading.Sheet = None,
    separator: reading.Separator = None,
    encoding: reading.Encoding = None,
    missing: reading.Missing = None,
    literal: reading.Literal_ = None,
    all_rows: reading.AllRows = None,
) -> Path:
    """Label a new file with a base's model, and check it for drift."""
    from comite.study.predicting.labelling import Request, label_file
    from comite.study.project import find_root

    given = {
        "decimal": decimal,
        "header": header,
        "sheet": sheet,
        "separator": separator,
        "encoding": encoding,
        "missing": missing,
        "literal": literal,
        "all_rows": all_rows,
    }
    options = {name: value for name, value in given.items() if value is not None}
    output = output or file.parent / f"{file.stem}.predictions.csv"
    asked = Request(file, output, base, method, study, explain, reasons, options)
    label_file(find_root(), asked, partial(print, flush=True))
    return output
