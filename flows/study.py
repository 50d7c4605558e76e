"""The Prefect flow: one task for each stage of dvc.yaml, which alone defines the graph."""

import os
import sys
from pathlib import Path
from typing import Any

from prefect import flow, task
from prefect.artifacts import create_markdown_artifact
from prefect.cache_policies import NO_CACHE
from prefect.states import Cancelled, Completed, State

from comite.errors import ComiteError
from comite.operations import sharing
from comite.operations.lock import Busy, only_one
from comite.operations.prepare import prepare
from comite.operations.records import drop_late_runs, stage_log
from comite.operations.remotes import secure_remotes
from comite.operations.stages import reproduce, stage_order
from comite.operations.telemetry import TELEMETRY_OFF
from comite.report.summary import results
from comite.study.project import find_root
from comite.study.recovery import repair
from comite.study.workers.local import end_with_parent


def is_passing(_task: Any, _run: Any, state: State) -> bool:
    """A killed worker, a full disk or a lost connection may pass. Bad input or data will not."""
    error = state.result(raise_on_failure=False)
    if passing := not isinstance(error, ComiteError):
        print(f"That may pass, so trying again: {error}", file=sys.stderr)
    return passing


step = task(retries=2, retry_delay_seconds=[2, 10], retry_condition_fn=is_passing, cache_policy=NO_CACHE)


@step
def pull_inputs(root: Path) -> None:
    repair(root)
    new_commits = sharing.pull_commits(root)
    for note in secure_remotes(root):  # the commits may have brought a remote
        print(note)
    sharing.pull_data(root, new_commits)


@step
def run_stage(root: Path, name: str, force: bool) -> State:
    ran = reproduce(root, name, force, log=stage_log().info)
    return Completed() if ran else Completed(name="Unchanged")


@step
def push_results(root: Path) -> None:
    sharing.push_results(root)


@flow(name="comite", persist_result=False)
def study(folder: str = ".", force: bool = False, pull: bool = False, push: bool = False) -> State:
    """Bring the results in `folder` up to date."""
    os.environ.update(TELEMETRY_OFF)
    end_with_parent()
    root = find_root(Path(folder).resolve())
    try:
        # A lock on the server would stay held for minutes after a kill. This one goes with its process.
        with only_one(root, "run"):
            if pull:
                pull_inputs(root)
            prepare(root)
            run_stages(root, force)
            create_markdown_artifact(results(root), key="results", description=root.name)
            if push:
                push_results(root)
    except Busy as error:
        return Cancelled(name="Skipped", message=str(error))
    finally:
        drop_late_runs()
    return Completed()


def run_stages(root: Path, force: bool) -> None:
    """One after another, since each stage uses every core."""
    order = stage_order(root)
    done: dict[str, State] = {}
    for number, (name, upstream) in enumerate(order.items(), 1):
        print(f"[{number}/{len(order)}] {name}", file=sys.stderr)
        after = [done[above] for above in upstream]
        done[name] = run_stage.with_options(name=name)(root, name, force, wait_for=after, return_state=True)
        done[name].result()
