"""Spread work over threads, which kernels can use because they release the GIL."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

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
    with one_blas_thread(), ThreadPoolExecutor(n_threads) as executor:
        return _collect(executor.map(function, items), len(items), progress)


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS's own threads would fight ours for the cores."""
    return _libraries().limit(limits=1, user_api="blas")


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()


def _collect(results: Iterable[Result], total: int, progress: str | None) -> list[Result]:
    if progress is None:
        return list(results)
    from rich.console import Console
    from rich.progress import track

    return list(track(results, progress, total, console=Console(stderr=True)))
