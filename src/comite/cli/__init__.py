"""The `comite` command. Each subcommand has a module here, and imports its libraries only when it runs."""

import os
import sys

import typer

from comite.errors import ComiteError
from comite.operations.telemetry import TELEMETRY_OFF

app = typer.Typer(
    help="Find out which committee of classifiers is best on your tables, and whether to trust the answer.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.callback()(lambda: None)  # keeps subcommands named, however few they are

# One line for each command: `app.command()(function)`, with its import above.


def main() -> None:
    os.environ.update(TELEMETRY_OFF)
    try:
        app(prog_name="comite")
    except (ComiteError, OSError) as error:
        sys.exit(f"Error: {error}")
