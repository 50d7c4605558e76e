"""Spread work over threads, which kernels can use because they release the GIL."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import effective_n_jobs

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
    with ThreadPoolExecutor(n_threads) as executor:  # joblib's own threads poll, which costs 10 ms a call
        return _collect(executor.map(function, items), len(items), progress)


def _collect(results: Iterable[Result], total: int, progress: str | None) -> list[Result]:
    if progress is None:
        return list(results)
    from rich.console import Console
    from rich.progress import track

    return list(track(results, progress, total, console=Console(stderr=True)))
