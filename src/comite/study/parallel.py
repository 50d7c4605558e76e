"""Run a stage's tasks on local cores, or on a Dask cluster.

Where a task runs changes no result, so the two settings are in the environment and not in params.yaml:
COMITE_WORKERS (default: every core) and COMITE_SCHEDULER (the address of a Dask scheduler).
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Protocol, TypeVar

from comite.errors import ComiteError
from comite.study.workers.task import call

Result = TypeVar("Result")
_AHEAD = 4  # tasks a worker: enough to work on while the caller writes a base's results


class Workers(Protocol):
    count: int

    def submit(self, function: Callable, task: tuple) -> Any: ...
    def result(self, future: Any) -> Any: ...


def run_tasks(function: Callable[..., Result], tasks: Iterable[tuple]) -> Iterator[Result]:
    """Yield `function(*task)` for each task, in order.

    `function` is defined at the top of a module, and leaves its arguments unchanged: a task may run twice.
    Tasks are drawn only a few a worker ahead of the results, so a generator of large tasks is never all in
    memory. Pass all of a stage's tasks in one call where you can: workers idle at the end of each.
    """
    tasks = iter(tasks)
    for first in tasks:  # nothing starts, or connects, before there is a task
        every = chain([first], tasks)
        if workers := _workers():
            yield from in_order(workers, function, every)
        else:
            yield from (call(function, task) for task in every)


def in_order(workers: Workers, function: Callable[..., Result], tasks: Iterable[tuple]) -> Iterator[Result]:
    pending: deque = deque()
    try:
        for task in tasks:
            pending.append(workers.submit(function, task))
            if len(pending) >= _AHEAD * workers.count:
                yield workers.result(pending.popleft())
        while pending:
            yield workers.result(pending.popleft())
    finally:
        for future in pending:
            future.cancel()


def _workers() -> Workers | None:
    """None when one core is all there is."""
    if address := os.environ.get("COMITE_SCHEDULER"):
        from comite.study.workers.cluster import cluster

        return cluster(address)
    from comite.study.workers.local import local_workers

    return local_workers(count) if (count := worker_count()) > 1 else None


def local_cores() -> int:
    """Those of this machine that the tasks will run on."""
    return 0 if os.environ.get("COMITE_SCHEDULER") else worker_count()


def worker_count() -> int:
    if not (setting := os.environ.get("COMITE_WORKERS")):
        from joblib import cpu_count  # unlike the standard library's, it respects a container's quota

        return cpu_count()
    if not setting.isdecimal() or not 1 <= int(setting) <= 1024:
        raise ComiteError(f"COMITE_WORKERS must be a whole number from 1 to 1024, not {setting!r}.")
    return int(setting)
