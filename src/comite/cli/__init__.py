"""The `comite` command. Each subcommand has a module here, and imports its libraries only when it runs."""

import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import cast

import typer

from comite.cli.add import add
from comite.cli.audit import audit
from comite.cli.fetch import fetch
from comite.cli.init import init
from comite.cli.lineage import lineage
from comite.cli.predict import predict
from comite.cli.run import run
from comite.cli.schedule import schedule
from comite.cli.stage import stage
from comite.errors import ComiteError
from comite.operations.disk import why_full
from comite.operations.encoding import read_paths_as_utf8
from comite.operations.telemetry import TELEMETRY_OFF

app = typer.Typer(
    help="Find out which committee of classifiers is best on your tables, and whether to trust the answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

app.command()(init)
app.command()(run)
app.command()(add)
app.command()(fetch)
app.command()(predict)
app.command()(lineage)
app.command()(audit)
app.command()(schedule)
app.command(hidden=True)(stage)


def main() -> None:
    os.environ.update(TELEMETRY_OFF)
    read_paths_as_utf8()
    # A class called São must be no error on an ASCII terminal.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        app(prog_name="comite")
    except Exception as error:
        # SQLite, Git and DVC each have errors of their own for a full disk, and few name it.
        if cause := why_full(Path()) or (error if isinstance(error, ComiteError | OSError) else None):
            sys.exit(f"Error: {cause}")
        raise
