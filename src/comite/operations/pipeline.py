"""`dvc repro`, one stage at a time, so that each can be announced, watched and tried again."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.lock import LockError
from dvc.repo import Repo, lock_repo
from dvc.repo.reproduce import get_active_graph, plan_repro
from dvc.stage import PipelineStage
from dvc.stage.exceptions import StageCmdFailedError

from comite.errors import ComiteError
from comite.operations.environment import environment, stage_settings
from comite.operations.output import watch_output
from comite.operations.stages import dvc_repo, explain
from comite.study.faults import BAD_INPUT, TRANSIENT, TRANSIENT_ERRORS

RETRY_DELAYS = [2.0, 10.0]  # seconds


class Pipeline:
    """dvc.lock is read once and written once. Doing both for each stage would be most of DVC's time."""

    def __init__(self, repo: Repo, force: bool) -> None:
        self._repo, self._force = repo, force
        self._graph = get_active_graph(repo.index.graph)  # its edges point upstream
        order = plan_repro(self._graph, [stage for stage in repo.index.stages if stage.cmd])
        self._stages = {stage.addressing: stage for stage in order}
        self._failed: set[str] = set()
        self._finished: list[PipelineStage] = []

    def stages(self) -> Iterator[tuple[str, list[str]]]:
        """Announce each stage, and give those that it depends on. They run in turn, each on every core."""
        for number, (name, stage) in enumerate(self._stages.items(), 1):
            print(f"[{number}/{len(self._stages)}] {name}", file=sys.stderr)
            yield name, [above.addressing for above in self._graph[stage]]

    def reproduce(self, name: str, log: Callable[[str], object] = len) -> bool:
        """Returns whether the stage ran."""
        stage = self._stages[name]
        force = self._force or name in self._failed  # DVC has by then taken its inputs for seen
        self._failed.add(name)
        with self._repo.scm_context(), environment(stage_settings(self._force)), watch_output(log):
            try:
                if any(out.persist for out in stage.outs):
                    # DVC's run cache holds no such stage, but would parse params.yaml again to find that out.
                    if ran := bool(force or stage.changed()):
                        stage.reproduce(force=True, no_commit=True)
                        stage.commit()
                else:
                    ran = bool(stage.reproduce(force=force))
            except StageCmdFailedError as error:
                raise _fault(name, _exit_status(error, stage.cmd)) from None
            except LockError:
                raise BlockingIOError("Another DVC command is at work in this folder.") from None
            except DvcException as error:
                hint = " Get it with `dvc pull`." if stage.is_data_source else ""
                raise ComiteError(f"{name}: {explain(error)}.{hint}") from None
            if ran and isinstance(stage, PipelineStage):
                self._finished.append(stage)
            elif ran:
                stage.dump()
        self._failed.remove(name)
        return ran

    def write_lock(self) -> None:
        """After a kill, the stages' own records spare their finished work."""
        with self._repo.scm_context():
            for _, group in groupby(self._finished, lambda stage: stage.path):
                stages = list(group)
                stages[0].dvcfile.dump_stages(stages, update_pipeline=False)


@contextmanager
def open_pipeline(root: Path, force: bool = False) -> Iterator[Pipeline]:
    with dvc_repo(root) as repo, lock_repo(repo):
        pipeline = Pipeline(repo, force)
        try:
            yield pipeline
        finally:
            pipeline.write_lock()


def will_retry(error: object) -> bool:
    """Whether an error is transient, which the user is then told. Bad input and bugs would only recur."""
    if transient := isinstance(error, TRANSIENT_ERRORS):
        print(f"That may pass, so trying again: {error}", file=sys.stderr)
    return transient


def _exit_status(error: StageCmdFailedError, commands: str | list[str]) -> int | None:
    """DVC's error does not keep the status, so find the one that gives the same error."""
    lines = commands.splitlines() if isinstance(commands, str) else commands
    tries = ((line, status) for line in lines for status in range(-signal.NSIG, 256))
    return next(
        (status for line, status in tries if StageCmdFailedError(line, status).args == error.args), None
    )


def _fault(stage: str, status: int | None) -> BaseException:
    if status in (-signal.SIGINT, 128 + signal.SIGINT):
        return KeyboardInterrupt()
    if status in (-signal.SIGKILL, 128 + signal.SIGKILL):
        return ChildProcessError(f"The {stage} stage was killed. If memory ran short, lower --workers.")
    if status == TRANSIENT:
        return ChildProcessError(f"The {stage} stage was cut short. Finished work is kept.")
    ending = "stopped" if status == BAD_INPUT else f"failed with exit status {status}"
    return ComiteError(f"The {stage} stage {ending}, for the reason that it printed to the terminal.")
