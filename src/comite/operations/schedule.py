"""Serve the flow as a Prefect deployment."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from zoneinfo import available_timezones

from prefect.schedules import Cron, Interval, Schedule

from comite.errors import ComiteError
from comite.operations.launch import load_flow
from comite.operations.lock import only_one
from comite.operations.server import Server, configured_answers, configured_url
from comite.operations.stages import dvc_repo

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def timetable(cron: str | None, every: str | None, timezone: str) -> Schedule:
    if timezone not in available_timezones():
        raise ComiteError(f"{timezone!r} is not a time zone. Name one like America/Recife or UTC.")
    if every and not cron:
        if not (match := re.fullmatch(r"([1-9]\d{0,4}) ?([smhd])", every)):
            raise ComiteError(f"--every takes a whole number and a unit, such as 15m or 1d, not {every!r}.")
        return Interval(timedelta(**{UNITS[match[2]]: int(match[1])}), timezone=timezone)
    if cron and not every:
        try:
            return Cron(cron, timezone=timezone)
        except ValueError:
            raise ComiteError(f'--cron takes five fields, such as "0 3 * * *", not {cron!r}.') from None
    raise ComiteError("Give either --cron or --every.")


def serve(root: Path, name: str, schedule: Schedule, port: int, pull: bool, push: bool) -> None:
    """Until SIGTERM or Ctrl-C, which end the current run and pause the schedule."""
    with dvc_repo(root) as repo:
        if push and not repo.config["core"].get("remote"):
            raise ComiteError("--push needs a DVC remote. Add one with `dvc remote add --default NAME URL`.")
    name = re.sub(r"[^\w-]+", "-", name)  # Prefect refuses some signs, and cuts a name at others
    with only_one(root, "schedule"), _lasting_server(root, port) as url:
        flow = load_flow(root)
        print(f"Serving {flow.name}/{name} at {url.removesuffix('/api')}. Ctrl-C stops it.", flush=True)
        parameters = {"folder": str(root), "pull": pull, "push": push}
        flow.serve(name, schedule=schedule, parameters=parameters, limit=1, print_starting_message=False)


@contextmanager
def _lasting_server(root: Path, port: int) -> Iterator[str]:
    """Prefect's temporary server runs no schedules, so join the configured one or start a full one."""
    if url := configured_url():
        if not configured_answers():
            raise ComiteError(f"No Prefect server answers at {url}. Start it, or unset PREFECT_API_URL.")
        yield url
        return
    server = Server(root / ".dvc" / "tmp" / "prefect-schedule", port)
    with server.connected():
        yield server.url
