"""DVC's stages, one at a time. DVC's Python API is used from the main thread only: it fails in others."""

import logging
import os
import re
import signal
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from unittest.mock import patch

from dvc.exceptions import DvcException
from dvc.lock import LockError
from dvc.repo import Repo
from dvc.repo.reproduce import plan_repro
from dvc.stage.exceptions import StageCmdFailedError

from comite.errors import ComiteError
from comite.operations.output import watch_output

BAD_INPUT = 2  # a stage's exit status when running it again cannot help
INTERRUPTED = (-signal.SIGINT, 128 + signal.SIGINT)


@contextmanager
def dvc_repo(root: Path) -> Iterator[Repo]:
    """Open the project in DVC, and give DVC's errors as ours."""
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


def reproduce(root: Path, stage: str, force: bool, log: Callable[[str], None]) -> bool:
    """`dvc repro -s STAGE`, in this process to spare DVC's start-up. Returns whether the stage ran.

    Raises ComiteError when the input is at fault, and OSError when trying again may help.
    """
    settings = {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", ""),
        "PYTHONUNBUFFERED": "1",
    } | ({"COMITE_FORCE": "1"} if force else {})
    with dvc_repo(root) as repo, patch.dict(os.environ, settings), watch_output(log):
        try:
            return bool(repo.reproduce(stage, single_item=True, force=force))
        except DvcException as error:
            raise _fault(stage, error) from None


def _fault(stage: str, error: DvcException) -> BaseException:
    cause = error.__cause__
    if isinstance(cause, OSError | LockError):
        return cause
    if not isinstance(cause, StageCmdFailedError):
        hint = " Get it with `dvc pull`." if "missing data" in str(cause) else ""
        return ComiteError(f"{explain(error)}.{hint}")
    status = int(re.findall(r"-?\d+", str(cause))[-1])  # DVC keeps it only in its message
    if status in INTERRUPTED:
        return KeyboardInterrupt()
    if status == BAD_INPUT:
        return ComiteError(f"The {stage} stage stopped, for the reason above.")
    return ChildProcessError(f"The {stage} stage failed, with exit status {status}. Finished bases are kept.")
