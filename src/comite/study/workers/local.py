"""Worker processes on this machine."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from queue import SimpleQueue
from typing import Any

from comite.study.workers.task import call_among_others

CAN_FORK = sys.platform == "linux"  # it is not safe on other systems
_ARROW = "comite.study.workers.arrow"  # both ends of a pipe need it, and a stage with no task does not


class LocalWorkers:
    """Processes that each have a pipe of their own.

    Users would lose with joblib's pool. Measured on two workers: it imports the libraries again in each,
    for 4 s of CPU a stage; it draws every task, and holds every result, while one slow task is awaited; and
    it waits for ever when a worker is killed halfway through a reply, since its workers share one pipe.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._idle: SimpleQueue[Connection] = SimpleQueue()
        self._processes: list[BaseProcess] = []
        self._threads = ThreadPoolExecutor(count)
        # A fork inherits the stage's imports, which take seconds.
        context: Any = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
        import_module(_ARROW)
        gc.freeze()  # or each worker's collector would touch, and so copy, every inherited page
        for _ in range(count):
            ours, theirs = context.Pipe()
            self._processes.append(context.Process(target=_serve, args=(theirs,), daemon=True))
            self._processes[-1].start()
            theirs.close()
            self._idle.put(ours)

    def submit(self, function: Callable, task: tuple) -> Future:
        return self._threads.submit(self._ask, function, task)

    def result(self, future: Future) -> Any:
        return future.result()

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.join()
        self._threads.shutdown(cancel_futures=True)

    def _ask(self, function: Callable, task: tuple) -> Any:
        pipe = self._idle.get()
        try:
            pipe.send((function, task))
            result, error = pipe.recv()
        except (EOFError, OSError):
            local_workers.cache_clear()
            raise ChildProcessError(
                "A worker process was killed. If memory ran short, lower --workers (or COMITE_WORKERS)."
            ) from None
        finally:
            self._idle.put(pipe)
        if error is not None:
            raise error
        return result


local_workers = cache(LocalWorkers)  # kept for the life of the process, with the kernels that they loaded


def end_with_parent() -> None:
    """If `multiprocessing` started this process, make it end when its parent does, even by `kill -9`."""

    def watch(parent: Any) -> None:
        parent.join()
        os._exit(1)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=watch, args=(parent,), daemon=True).start()


def _serve(pipe: Connection) -> None:
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # end at once, with no traceback
    end_with_parent()
    import_module(_ARROW)
    while True:
        pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable, task: tuple) -> tuple[Any, Exception | None]:
    try:
        return call_among_others(function, task), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error
