"""`comite predict`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from comite.cli import reading


def predict(
    file: Annotated[Path, Argument(help="The rows to label, in any format that `comite add` takes.")],
    base: Annotated[str | None, Option(help="The base to learn from, if you have several.")] = None,
    method: Annotated[str | None, Option(help="By default, the most accurate on the base.")] = None,
    study: Annotated[str | None, Option(help="By default, the first with the base and method.")] = None,
    output: Annotated[Path | None, Option("--output", "-o", help="By default, FILE.predictions.csv.")] = None,
    explain: Annotated[int | None, Option(min=1, metavar="ROW", help="Show how it was decided.")] = None,
    decimal: reading.Decimal = None,
    header: reading.Header = None,
    sheet: reading.Sheet = None,
    separator: reading.Separator = None,
    encoding: reading.Encoding = None,
    missing: reading.Missing = None,
) -> None:
    """Label a new file with a method trained on a whole base."""
    from comite.study.params import load_params
    from comite.study.predicting.labelling import label_file
    from comite.study.predicting.model import choose
    from comite.study.project import find_root

    given = {
        "decimal": decimal,
        "header": header,
        "sheet": sheet,
        "separator": separator,
        "encoding": encoding,
        "missing": missing,
    }
    options = {name: value for name, value in given.items() if value is not None}
    root = find_root()
    params = load_params(root)
    choice = choose(root, params, base, method, study)
    output = output or file.parent / f"{file.stem}.predictions.csv"
    for line in label_file(root, params, choice, file, options, output, explain):
        print(line, flush=True)
