"""Import and compile in the background what the stages will need. This module itself loads at once."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from comite.operations.environment import environment
from comite.study.workers.preloaded import ADDRESS, preloading


@contextmanager
def head_start(root: Path) -> Iterator[None]:
    """For the stages in the block. It nests."""
    if ADDRESS in os.environ:
        yield
        return
    with preloading(root) as settings, environment(settings):
        from comite.study.params import load_params
        from comite.study.workers.ahead import compiling_ahead

        with compiling_ahead(load_params(root)):
            yield


def has_spare_core() -> bool:
    """Then a head start may come before DVC has said whether anything is stale, and delay nothing."""
    return sys.platform == "linux" and len(os.sched_getaffinity(0)) > 1 and os.getenv("COMITE_WORKERS") != "1"
