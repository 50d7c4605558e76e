"""Let one process compile a kernel, while the others wait and then read it from the cache."""

import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from filelock import FileLock, Timeout
from numba.core import event

from comite.study.hashes import bytes_hash
from comite.study.workers.ahead import cache_folder

Result = TypeVar("Result")


class _NotOurTurn(BaseException):
    """Not an Exception, which Numba would wrap."""


class _Turns(event.Listener):
    def __init__(self) -> None:
        self.lock: FileLock | None = None
        self.thread = threading.current_thread()
        self.depth = 0

    def on_start(self, started: event.Event) -> None:
        if threading.current_thread() is not self.thread or started.kind != "numba:compile":
            return
        self.depth += 1
        if self.depth > 1:  # a helper, or a part of Numba, which is compiled into the kernel
            return
        function = started.data["dispatcher"].py_func
        kernel = f"{function.__module__}.{function.__qualname__}{started.data['args']}"
        self.lock = FileLock(cache_folder() / "locks" / bytes_hash(kernel.encode()))
        with suppress(OSError):  # with no writable cache there is nothing to share
            try:
                self.lock.acquire(blocking=False)
            except Timeout:
                self.depth = 0
                raise _NotOurTurn(self.lock) from None

    def on_end(self, ended: event.Event) -> None:
        """Numba writes its cache after the compilation has ended, and before it frees its own lock."""
        if threading.current_thread() is not self.thread:
            return
        if ended.kind == "numba:compile":
            self.depth = max(0, self.depth - 1)
        elif self.lock and not self.depth:
            self.lock.release()


def taking_turns(work: Callable[[], Result]) -> Result:
    """Numba tells of a compilation only after it has missed the cache, so a waiting worker starts over."""
    turns = _Turns()
    while True:
        try:
            with (
                event.install_listener("numba:compile", turns),
                event.install_listener("numba:compiler_lock", turns),
            ):
                return work()
        except _NotOurTurn as refusal:
            awaited = refusal.args[0]
        with awaited:
            pass
