"""Spread work over threads, which kernels can use because they release the GIL."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from threading import Lock
from typing import TypeVar

from joblib import effective_n_jobs
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_threads(
    function: Callable[[Item], Result], items: Iterable[Item], n_jobs: int | None, progress: str | None = None
) -> list[Result]:
    """`function` of each item, in order. With `progress`, a bar of that name shows on standard error."""
    items = list(items)
    n_threads = 1 if len(items) < 2 else effective_n_jobs(n_jobs)
    if n_threads == 1:
        return _collect(map(function, items), len(items), progress)
    # joblib's own threads poll, which costs 10 ms a call.
    with one_blas_thread, ThreadPoolExecutor(n_threads) as executor:
        return _collect(executor.map(function, items), len(items), progress)


class _OneBlasThread:
    """Our products are too small for BLAS's threads, which slow them up to twentyfold on a busy machine.

    The limit is the whole process's, so the first thread to enter sets it, and the last to leave lifts it.
    """

    def __init__(self) -> None:
        self._lock, self._inside = Lock(), 0

    @cached_property
    def _blas(self) -> ThreadpoolController:
        return ThreadpoolController().select(user_api="blas")

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._limit = self._blas.limit(limits=1)
            self._inside += 1

    def __exit__(self, *_error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._limit.restore_original_limits()


one_blas_thread = _OneBlasThread()


def _collect(results: Iterable[Result], total: int, progress: str | None) -> list[Result]:
    if progress is None:
        return list(results)
    from rich.console import Console
    from rich.progress import track

    return list(track(results, progress, total, console=Console(stderr=True)))
