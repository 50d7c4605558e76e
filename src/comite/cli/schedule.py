from typing import Annotated

import typer

from comite.cli.settings import Scheduler, Workers, place_work


def schedule(
    cron: Annotated[str | None, typer.Option(help='When to run, such as "0 3 * * *".')] = None,
    every: Annotated[str | None, typer.Option(help="How often to run, such as 90s, 15m, 6h or 1d.")] = None,
    timezone: Annotated[str, typer.Option(help="For --cron, such as America/Recife.")] = "UTC",
    pull: Annotated[bool, typer.Option("--pull", help="First get new commits and their data.")] = False,
    push: Annotated[bool, typer.Option("--push", help="Then commit and push the results.")] = False,
    name: Annotated[str | None, typer.Option(help="Of the deployment. By default, the folder's.")] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="Of the server, if one is started.")] = 4200,
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run on a cron or an interval, as a Prefect deployment, until stopped."""
    from comite.operations.schedule import serve, timetable
    from comite.study.project import find_root

    root = find_root()
    place_work(workers, scheduler)
    serve(root, name or root.name, timetable(cron, every, timezone), port, pull, push)
