"""Options that say where the work runs. Stages read them from the environment."""

import os
from typing import Annotated

import typer

Workers = Annotated[
    int | None,
    typer.Option(envvar="COMITE_WORKERS", min=1, max=1024, help="Local processes. By default, one a core."),
]
Scheduler = Annotated[
    str | None,
    typer.Option(envvar="COMITE_SCHEDULER", metavar="ADDRESS", help="Send the work to this Dask scheduler."),
]


def place_work(workers: int | None, scheduler: str | None) -> None:
    os.environ.update(COMITE_WORKERS=str(workers or ""), COMITE_SCHEDULER=scheduler or "")
