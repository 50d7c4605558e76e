"""The `comite` command. Each subcommand has a module here, and imports its libraries only when it runs."""

import gc
import os
import sys
from io import TextIOWrapper
from pathlib import Path
from typing import cast

from comite.errors import ComiteError
from comite.operations.disk import why_full
from comite.operations.encoding import read_paths_as_utf8
from comite.operations.telemetry import TELEMETRY_OFF


def main() -> None:
    gc.set_threshold(50_000)  # importing makes many objects and frees few
    os.environ.update(TELEMETRY_OFF)
    read_paths_as_utf8()
    # A class called São must be no error on an ASCII terminal.
    cast(TextIOWrapper, sys.stdout).reconfigure(errors="backslashreplace")
    try:
        _dispatch(sys.argv[1:])
    except Exception as error:
        # SQLite, Git and DVC each have errors of their own for a full disk, and few name it.
        if cause := why_full(Path()) or (error if isinstance(error, ComiteError | OSError) else None):
            sys.exit(f"Error: {cause}")
        raise
    finally:
        gc.freeze()  # collecting the libraries' objects on the way out would take as long as a small command


def _dispatch(arguments: list[str]) -> None:
    match arguments:
        case ["stage", name]:  # a run starts a dozen of these, and loading Typer would double each start
            from comite.cli.stage import stage

            stage(name)
        case _:
            from comite.cli.commands import app

            app(prog_name="comite")
