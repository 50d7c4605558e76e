"""`python -m comite.study STAGE`: what DVC runs for each stage."""

import fcntl
import gc
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from comite.errors import ComiteError
from comite.study.graph import read_stages
from comite.study.project import find_root
from comite.study.runner import run_stage

STAGE_LOCK = Path(".dvc/tmp/comite-stage.lock")
BAD_INPUT, PASSING_FAULT = 2, 1  # exit statuses; only the second is worth a retry


def main(name: str) -> int:
    gc.set_threshold(50_000)  # importing makes many objects and frees few
    if "DVC_STAGE" in os.environ:
        threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    try:
        os.chdir(find_root())
        with _alone():
            run_stage(read_stages(Path())[name], force=os.environ.get("COMITE_FORCE") == "1")
    except (ComiteError, OSError) as error:
        print(f"Error in {name}: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, ComiteError) else PASSING_FAULT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


def _end_with(parent: int) -> None:
    """A stage whose DVC was killed must not go on writing into the next run."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(PASSING_FAULT)


@contextmanager
def _alone() -> Iterator[None]:
    """Wait for any earlier stage to end. The system frees the lock however its holder dies."""
    STAGE_LOCK.parent.mkdir(parents=True, exist_ok=True)
    with STAGE_LOCK.open("w") as file:
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            print("Waiting for a stage of an earlier run to end.", flush=True)
            fcntl.lockf(file, fcntl.LOCK_EX)
        yield


if __name__ == "__main__":
    status = main(sys.argv[1])
    gc.freeze()  # collecting the libraries' objects on the way out would take as long as a small stage
    sys.exit(status)
