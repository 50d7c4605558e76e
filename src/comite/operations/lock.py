"""One run at a time in a project."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from comite.errors import ComiteError


class Busy(ComiteError):
    """Another process holds the lock."""


@contextmanager
def only_one(root: Path, activity: str) -> Iterator[None]:
    """Hold the lock for "run" or "schedule". It nests, and the system frees it when its process dies."""
    lock = FileLock(root / ".dvc" / "tmp" / f"comite-{activity}.lock", is_singleton=True)
    try:
        held = lock.acquire(blocking=False)
    except Timeout:
        raise Busy(f"Another {activity} is at work in {root}. Let it finish, or stop it.") from None
    with held:
        yield
