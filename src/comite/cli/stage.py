import os
import sys
import threading
import time


def stage(name: str) -> None:
    """Run one stage, as dvc.yaml does."""
    from comite.study.workers.preloaded import delegate

    threading.Thread(target=_end_with, args=(os.getppid(),), daemon=True).start()
    if (status := delegate(name)) is None:
        from comite.study.__main__ import main

        status = main(name)
    sys.exit(status)


def _end_with(parent: int) -> None:
    """A stage whose DVC was killed must not go on writing into the next run."""
    while os.getppid() == parent:
        time.sleep(0.1)
    os._exit(1)
