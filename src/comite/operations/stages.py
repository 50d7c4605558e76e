"""DVC's stages, one at a time. DVC's Python API is used from the main thread only: it fails in others."""

import logging
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.lock import LockError
from dvc.repo import Repo
from dvc.repo.reproduce import plan_repro
from dvc.stage.exceptions import StageCmdFailedError

from comite.errors import ComiteError
from comite.operations.environment import environment, stage_settings
from comite.operations.output import watch_output
from comite.study.faults import BAD_INPUT, TRANSIENT, TRANSIENT_ERRORS
from comite.study.workers.ahead import compiling_ahead
from comite.study.workers.preloaded import ADDRESS, preloading

RETRY_DELAYS = [2.0, 10.0]  # seconds


@contextmanager
def dvc_repo(root: Path) -> Iterator[Repo]:
    """Open the project in DVC, and give DVC's errors as ours."""
    try:
        str(root).encode()
    except UnicodeEncodeError:
        raise ComiteError(
            f"DVC cannot work in {root}, whose name suits neither UTF-8 nor the locale. Rename it."
        ) from None
    logging.getLogger("dvc").setLevel(logging.WARNING)
    try:
        with chdir(root), Repo(str(root)) as repo:
            yield repo
    except LockError as error:
        raise BlockingIOError("Another DVC command is at work in this folder. Let it finish.") from error
    except DvcException as error:
        raise ComiteError(explain(error)) from error


def explain(error: BaseException) -> str:
    return f"{error}: {explain(error.__cause__)}" if error.__cause__ else str(error)


def stage_order(root: Path) -> dict[str, list[str]]:
    """Each stage with those that it depends on, in the order of `dvc repro`."""
    with dvc_repo(root) as repo:
        graph = repo.index.graph  # its edges point upstream
        wanted = [stage for stage in repo.index.stages if stage.cmd]
        order = plan_repro(graph, wanted)
        return {stage.addressing: [above.addressing for above in graph[stage]] for stage in order}


def up_to_date(root: Path) -> bool:
    with dvc_repo(root) as repo:
        return not repo.status()


@contextmanager
def head_start() -> Iterator[None]:
    """Import and compile in the background what the stages in the block will need. It nests."""
    if ADDRESS in os.environ:
        yield
        return
    with compiling_ahead(), preloading() as settings, environment(settings):
        yield


def numbered_stages(root: Path) -> Iterator[tuple[str, list[str]]]:
    """Announce each stage in turn. They run one after another, since each uses every core."""
    order = stage_order(root)
    for number, (name, upstream) in enumerate(order.items(), 1):
        print(f"[{number}/{len(order)}] {name}", file=sys.stderr)
        yield name, upstream


def reproduce(root: Path, stage: str, force: bool, log: Callable[[str], object] = len) -> bool:
    """`dvc repro -s STAGE`, in this process to spare DVC's start-up. Returns whether the stage ran."""
    with dvc_repo(root) as repo, environment(stage_settings(force)), watch_output(log):
        try:
            return bool(repo.reproduce(stage, single_item=True, force=force))
        except DvcException as error:
            cause = error.__cause__
            if isinstance(cause, StageCmdFailedError):
                raise _fault(stage, _exit_status(cause, repo.stage.get_target(stage).cmd)) from None
            if isinstance(cause, OSError | LockError):
                raise cause from None
            raise ComiteError(f"{explain(error)}.{_hint(repo, stage)}") from None


def will_retry(error: object) -> bool:
    """Whether an error is transient, which the user is then told. Bad input and bugs would only recur."""
    if transient := isinstance(error, TRANSIENT_ERRORS):
        print(f"That may pass, so trying again: {error}", file=sys.stderr)
    return transient


def _hint(repo: Repo, stage: str) -> str:
    return " Get it with `dvc pull`." if repo.stage.get_target(stage).is_data_source else ""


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
