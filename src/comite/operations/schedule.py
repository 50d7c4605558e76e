"""Serve the flow as a Prefect deployment."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from zoneinfo import available_timezones

from prefect.schedules import Cron, Interval, Schedule

from comite.errors import ComiteError
from comite.operations.configured import configured_url, why_unusable
from comite.operations.deployments import claim_name
from comite.operations.disk import check_room
from comite.operations.environment import drop_unusable_proxies
from comite.operations.launch import folder_parameter, load_flow
from comite.operations.lock import Busy, only_one
from comite.operations.server import Server
from comite.operations.stages import dvc_repo
from comite.operations.upgrade import upgrade

UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}


def timetable(cron: str | None, every: str | None, timezone: str) -> Schedule:
    if timezone not in available_timezones():
        raise ComiteError(f"{timezone!r} is not a time zone. Name one like America/Recife or UTC.")
    if every and not cron:
        if not (match := re.fullmatch(r"([1-9]\d{0,4}) ?([smhd])", every)):
            raise ComiteError(f"--every takes a whole number and a unit, such as 15m or 1d, not {every!r}.")
        return Interval(timedelta(**{UNITS[match[2]]: int(match[1])}), timezone=timezone)
    if cron and not every:
        _check_cron(cron)
        return Cron(cron, timezone=timezone)
    raise ComiteError("Give either --cron or --every.")


def _check_cron(cron: str) -> None:
    """Prefect would read a sixth field as seconds, and takes 30 February."""
    from prefect.server.schemas.schedules import CronSchedule

    malformed = ComiteError(f'--cron takes five fields, such as "0 3 * * *", not {cron!r}.')
    if len(cron.split()) > 5:
        raise malformed
    try:
        schedule = CronSchedule(cron=cron)
    except ValueError:
        raise malformed from None
    with suppress(ValueError):
        if asyncio.run(schedule.get_dates(n=1)):
            return
    raise ComiteError(f"--cron {cron!r} would never fire: there is no such date.")


def serve(root: Path, name: str, schedule: Schedule, port: int, pull: bool, push: bool) -> None:
    """Until SIGTERM or Ctrl-C, which end the current run and pause the schedule."""
    check_room(root)
    with dvc_repo(root) as repo:
        if push and not repo.config["core"].get("remote"):
            raise ComiteError("--push needs a DVC remote. Add one with `dvc remote add --default NAME URL`.")
    name = re.sub(r"[^\w-]+", "-", name)  # Prefect refuses some signs, and cuts a name at others
    drop_unusable_proxies()
    with only_one(root, "schedule"):
        with suppress(Busy), only_one(root, "run"):  # a run that is at work has done this
            upgrade(root)
        with _lasting_server(root, port) as url:
            flow = load_flow(root)
            name = claim_name(flow.name, name, root)
            print(f"Serving {flow.name}/{name} at {url.removesuffix('/api')}. Ctrl-C stops it.", flush=True)
            parameters = {"folder": folder_parameter(root), "pull": pull, "push": push}
            flow.serve(name, schedule=schedule, parameters=parameters, limit=1, print_starting_message=False)


@contextmanager
def _lasting_server(root: Path, port: int) -> Iterator[str]:
    """Prefect's temporary server runs no schedules, so join the configured one or start a full one."""
    if url := configured_url():
        if fault := why_unusable():
            raise ComiteError(f"The Prefect server at {url} {fault}. See to that, or unset PREFECT_API_URL.")
        yield url
        return
    server = Server(root / ".dvc" / "tmp" / "prefect-schedule", port)
    with server.connected():
        print(f"The server's password is in {server.password_file}.")
        yield server.url
