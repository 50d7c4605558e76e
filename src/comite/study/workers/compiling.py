"""Let one process compile a package's kernels, while the others wait and then read them from the cache."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from filelock import FileLock, Timeout
from numba.core import event

from comite.study.workers.ahead import cache_folder

Result = TypeVar("Result")


class _NotOurTurn(BaseException):
    """Not an Exception, which Numba would wrap."""


class _Turns(event.Listener):
    def __init__(self) -> None:
        self.locks: dict[str, FileLock] = {}
        self.thread = threading.current_thread()
        self.depth = 0

    def on_start(self, started: event.Event) -> None:
        if threading.current_thread() is not self.thread:
            return
        self.depth += 1
        if self.depth > 1:  # a helper, or a part of Numba, which is compiled into the kernel
            return
        package = started.data["dispatcher"].py_func.__module__.rpartition(".")[0]
        lock = self.locks.setdefault(package, FileLock(cache_folder() / f"compiling-{package}.lock"))
        with suppress(OSError):  # with no writable cache there is nothing to share
            try:
                lock.acquire(blocking=False)
            except Timeout:
                self.depth = 0
                raise _NotOurTurn(lock) from None

    def on_end(self, _: event.Event) -> None:
        """Keep the lock: Numba writes its cache only after this."""
        if threading.current_thread() is self.thread:
            self.depth = max(0, self.depth - 1)


def taking_turns(work: Callable[[], Result]) -> Result:
    """Numba tells of a compilation only after it has missed the cache, so a waiting worker starts over."""
    turns = _Turns()
    while True:
        try:
            with event.install_listener("numba:compile", turns):
                return work()
        except _NotOurTurn as refusal:
            awaited = refusal.args[0]
        finally:
            for lock in turns.locks.values():
                lock.release(force=True)
        with awaited:
            pass
