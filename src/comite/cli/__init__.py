"""The `comite` command. Each subcommand has a module here, and imports its libraries only when it runs."""

import os
import sys
from io import TextIOWrapper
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
from comite.errors import ComiteError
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


def main() -> None:
    os.environ.update(TELEMETRY_OFF)
    # A class called São must be no error on an ASCII terminal.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        app(prog_name="comite")
    except (ComiteError, OSError) as error:
        sys.exit(f"Error: {error}")
