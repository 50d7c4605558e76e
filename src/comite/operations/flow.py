"""What the Prefect flow does: one task for each stage of dvc.yaml, which alone defines the graph."""

import os
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, Completed, State

from comite.operations import sharing
from comite.operations.head_start import head_start
from comite.operations.lock import Busy, only_one
from comite.operations.pipeline import RETRY_DELAYS, Pipeline, open_pipeline, will_retry
from comite.operations.prepare import prepare
from comite.operations.publishing import publish
from comite.operations.records import drop_late_runs, log_progress
from comite.operations.remotes import secure_remotes
from comite.operations.stages import up_to_date
from comite.operations.telemetry import TELEMETRY_OFF
from comite.study.project import find_root
from comite.study.recovery import repair
from comite.study.workers.local import end_with_parent


def run_study(folder: str, force: bool, pull: bool, push: bool) -> State:
    """Bring the results in `folder` up to date. Call it in a flow."""
    os.environ.update(TELEMETRY_OFF)
    end_with_parent()
    root = find_root(Path(folder).resolve())
    try:
        # A lock on the server would stay held for minutes after a kill. This one goes with its process.
        with only_one(root, "run"):
            if pull:
                pull_inputs(root)
            prepare(root)
            _run_stages(root, force)
            publish(root)
            if push:
                push_results(root)
    except Busy as error:
        return Cancelled(name="Skipped", message=str(error))
    finally:
        drop_late_runs()
    return Completed()


def _run_stages(root: Path, force: bool) -> None:
    done: dict[str, State] = {}
    idle = not force and up_to_date(root)
    with nullcontext() if idle else head_start(root), open_pipeline(root, force) as pipeline:
        for name, upstream in pipeline.stages():
            after = [done[above] for above in upstream]
            done[name] = run_stage.with_options(name=name)(pipeline, name, wait_for=after, return_state=True)
            done[name].result()


def _is_transient(_task: Any, _run: Any, state: State) -> bool:
    return will_retry(state.result(raise_on_failure=False))


_step = task(
    retries=len(RETRY_DELAYS),
    retry_delay_seconds=RETRY_DELAYS,
    retry_condition_fn=_is_transient,
    cache_policy=NO_CACHE,
)


@_step
def pull_inputs(root: Path) -> None:
    repair(root)
    new_commits = sharing.pull_commits(root)
    for note in secure_remotes(root):  # the commits may have brought a remote
        print(note)
    sharing.pull_data(root, new_commits)


@_step
def run_stage(pipeline: Pipeline, name: str) -> State:
    ran = pipeline.reproduce(name, log=partial(log_progress, name))
    return Completed() if ran else Completed(name="Unchanged")


@_step
def push_results(root: Path) -> None:
    sharing.push_results(root)
