"""What a run tells the Prefect server, beside its states."""

import logging
from datetime import UTC, datetime
from functools import cache

from prefect import get_client
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.logging.handlers import APILogHandler
from prefect.runtime import deployment
from prefect.states import Cancelled, State


def log_progress(stage: str, line: str) -> None:
    """Only lines that start with the stage's name are progress. Errors and warnings may quote cells."""
    if line.startswith(f"{stage}: "):
        _server_log().info(line)


@cache
def _server_log() -> logging.Logger:
    """Sends lines to the current task's log on the server only: the terminal has shown them already."""
    logger = logging.getLogger("comite.stage")
    logger.setLevel(logging.INFO)
    logger.propagate = False
    logger.addHandler(APILogHandler())
    return logger


def drop_late_runs() -> None:
    """Cancel the schedule's overdue runs. One run brings everything up to date, so they add nothing."""
    if not deployment.id:
        return
    ours = DeploymentFilter.model_validate({"id": {"any_": [deployment.id]}})
    late = FlowRunFilter.model_validate(
        {
            "state": {"type": {"any_": ["SCHEDULED"]}},
            "tags": {"all_": ["auto-scheduled"]},
            "expected_start_time": {"before_": datetime.now(UTC)},
        }
    )
    with get_client(sync_client=True) as client:
        while runs := client.read_flow_runs(deployment_filter=ours, flow_run_filter=late):
            for run in runs:
                state: State = Cancelled(name="Skipped", message="Another run took its place.")
                client.set_flow_run_state(run.id, state, force=True)
