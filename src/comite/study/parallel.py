"""Run a stage's tasks on local cores, or on a Dask cluster.

Where a task runs changes no result, so the two settings are in the environment and not in params.yaml:
COMITE_WORKERS (default: every core) and COMITE_SCHEDULER (the address of a Dask scheduler).
"""

import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, lru_cache
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from comite.errors import ComiteError

Result = TypeVar("Result")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def run_tasks(function: Callable[..., Result], tasks: Iterable[tuple]) -> Iterator[Result]:
    """Yield `function(*task)` for each task, in order.

    `function` is defined at the top of a module. Tasks are drawn only two a worker ahead of the results,
    so a generator of large tasks is never all in memory. Pass all of a stage's tasks in one call where
    you can: workers idle at the end of each.
    """
    if (count := worker_count()) == 1:
        yield from (call(function, task) for task in tasks)
        return
    workers = _local_workers(count)
    pending: deque[Future] = deque()
    try:
        for task in tasks:
            pending.append(workers.submit(function, task))
            if len(pending) >= 2 * workers.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def worker_count() -> int:
    if not (setting := os.environ.get("COMITE_WORKERS")):
        from joblib import cpu_count  # unlike the standard library's, it respects a container's quota

        return cpu_count()
    if not setting.isdecimal() or int(setting) < 1:
        raise ComiteError(f"COMITE_WORKERS must be a whole number from 1 up, not {setting!r}.")
    return int(setting)


def call(function: Callable[..., Result], task: tuple) -> Result:
    """Run one task on one thread, since the order of a threaded sum changes its last digits."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))  # for libraries that the task itself loads
    _thread_pools(len(sys.modules)).limit(limits=1)
    return function(*task)


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Searching for the libraries costs as much as a small task, so search again only after an import."""
    return ThreadpoolController()


class LocalWorkers:
    """Processes that each have a pipe of their own.

    The standard pools share one pipe, and wait for ever when a worker is killed halfway through a reply.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._threads = ThreadPoolExecutor(count)
        # A fork inherits the stage's imports, which take seconds. It is not safe on other systems.
        context: Any = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
        for _ in range(count):
            ours, theirs = context.Pipe()
            context.Process(target=_serve, args=(theirs,), daemon=True).start()
            theirs.close()
            self._idle.put(ours)

    def submit(self, function: Callable, task: tuple) -> Future:
        return self._threads.submit(self._ask, function, task)

    def _ask(self, function: Callable, task: tuple) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send((function, task))
            result, error = pipe.recv()
        except (EOFError, OSError):
            _local_workers.cache_clear()
            raise ComiteError(
                "A worker process was killed, perhaps for lack of memory. Finished bases are kept: "
                "run again, with a lower --workers (or COMITE_WORKERS) if memory is short."
            ) from None
        finally:
            self._idle.put(pipe)
        if error is not None:
            raise error
        return result


_local_workers = cache(LocalWorkers)


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a worker at once, with no traceback
    threading.Thread(target=_end_with_parent, daemon=True).start()
    while True:
        pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable, task: tuple) -> tuple[Any, Exception | None]:
    try:
        return call(function, task), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
