"""`python -m comite.study STAGE` runs one stage. DVC gets here through `comite stage`."""

import fcntl
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from comite.errors import ComiteError
from comite.study.faults import BAD_INPUT, TRANSIENT, TRANSIENT_ERRORS
from comite.study.graph import read_stages
from comite.study.project import find_root
from comite.study.runner import run_stage

STAGE_LOCK = Path(".dvc/tmp/comite-stage.lock")


def main(name: str) -> int:
    try:
        os.chdir(find_root())
        with _alone():
            run_stage(read_stages(Path())[name], force=os.environ.get("COMITE_FORCE") == "1")
    except (ComiteError, OSError) as error:
        print(f"Error in {name}: {error}", file=sys.stderr)
        return TRANSIENT if isinstance(error, TRANSIENT_ERRORS) else BAD_INPUT
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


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
    sys.exit(main(sys.argv[1]))
