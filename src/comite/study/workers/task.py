"""How one task runs, wherever that is."""

import os
import sys
from collections.abc import Callable
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Result = TypeVar("Result")
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def call(function: Callable[..., Result], task: tuple) -> Result:
    """Run a task on one thread, since the order of a threaded sum changes its last digits."""
    os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))  # for libraries that the task itself loads
    _thread_pools(len(sys.modules)).limit(limits=1)
    return function(*task)


def call_among_others(function: Callable[..., Result], task: tuple) -> Result:
    """`call`, for a worker whose neighbours may be about to compile the same kernels."""
    if "numba" not in sys.modules:
        return call(function, task)
    from comite.study.workers.compiling import taking_turns

    return taking_turns(lambda: call(function, task))


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Searching for the libraries costs as much as a small task, so search again only after an import."""
    return ThreadpoolController()
