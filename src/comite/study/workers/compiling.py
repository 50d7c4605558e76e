"""Let one worker compile a kernel, while the others wait and then read it from Numba's cache."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout
from numba.core import event
from platformdirs import user_cache_path

Result = TypeVar("Result")


class _NotOurTurn(BaseException):
    """Not an Exception, which Numba would wrap."""


class _Turn(event.Listener):
    def __init__(self) -> None:
        folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("comite"))
        self.lock = FileLock(folder / "compiling.lock")
        self.thread = threading.current_thread()

    def on_start(self, _: event.Event) -> None:
        if threading.current_thread() is self.thread:
            with suppress(OSError):  # with no writable cache there is nothing to share
                try:
                    self.lock.acquire(blocking=False)
                except Timeout:
                    raise _NotOurTurn from None

    def on_end(self, _: event.Event) -> None:
        """Keep the lock: Numba writes its cache only after this."""


def taking_turns(work: Callable[[], Result]) -> Result:
    """Numba tells of a compilation only after it has missed the cache, so a waiting worker starts over."""
    turn = _Turn()
    while True:
        try:
            with event.install_listener("numba:compile", turn):
                return work()
        except _NotOurTurn:
            turn.lock.acquire()
        finally:
            turn.lock.release(force=True)
