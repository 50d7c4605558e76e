"""Workers of a Dask cluster. Tasks carry their data and their results, so no disk is shared.

This uses Dask's own client. joblib's back end for it waits for ever on a task that has killed its workers.
"""

import pickle
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

from comite.errors import ComiteError
from comite.study.workers.task import call_among_others

try:
    from distributed import Client, Future, KilledWorker
except ImportError:
    raise ComiteError("A Dask scheduler is set, but Dask is missing. Install comite[cluster].") from None

PATIENCE = 60  # seconds that a cluster may be without any worker


class Cluster:
    def __init__(self, address: str) -> None:
        self.address = address
        try:
            self._client = Client(address, set_as_default=False)
        except ValueError as error:
            raise ComiteError(f"{address!r} is not the address of a Dask scheduler: {error}") from None
        except OSError as error:
            raise ConnectionError(f"No Dask scheduler answers at {address}.") from error
        self._count_workers()
        # Scattering the data, as Dask advises, would lose it with a killed worker.
        warnings.filterwarnings("ignore", "Sending large graph")

    def submit(self, function: Callable, task: tuple) -> Future:
        # As bytes, or Dask would search the task for keys and calls of its own.
        return self._client.submit(_run, _installation(), pickle.dumps((function, task)), pure=False)

    def result(self, future: Future) -> Any:
        try:
            while not self._finishes(future):
                self._count_workers()
            return future.result()
        except (CancelledError, KilledWorker) as error:
            raise ConnectionError(f"The cluster at {self.address} lost a task: {error}") from None

    def _finishes(self, future: Future) -> bool:
        try:
            future.exception(timeout=5)
        except TimeoutError:
            return False
        return True

    def _count_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise ConnectionError(f"The cluster at {self.address} has no worker.") from None
        self.count = max(1, sum(self._client.nthreads().values()))


cluster = cache(Cluster)


@cache
def _installation() -> dict[str, str]:
    from comite.study.versions import installed

    return installed()


def _run(expected: dict[str, str], work: bytes) -> Any:
    """Checked with every task, since a worker may join at any time."""
    found = _installation()
    if differences := [
        f"{name} {found.get(name)}, not {v}" for name, v in expected.items() if found.get(name) != v
    ]:
        raise ComiteError(f"A Dask worker would give other results: it has {'; '.join(differences)}.")
    return call_among_others(*pickle.loads(work))
