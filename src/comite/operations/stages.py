"""The project in DVC. DVC's Python API is used from the main thread only: it fails in others."""

import logging
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

from dvc.exceptions import DvcException
from dvc.lock import LockError
from dvc.repo import Repo

from comite.errors import ComiteError


@contextmanager
def dvc_repo(root: Path) -> Iterator[Repo]:
    """Open the project in DVC, and give DVC's errors as ours."""
    try:
        str(root).encode()
    except UnicodeEncodeError:
        raise ComiteError(
            f"DVC cannot work in {root}, whose name suits neither UTF-8 nor the locale. Rename it."
        ) from None
    logging.getLogger("dvc").setLevel(logging.WARNING)
    try:
        with chdir(root), Repo(str(root)) as repo:
            yield repo
    except LockError as error:
        raise BlockingIOError("Another DVC command is at work in this folder. Let it finish.") from error
    except DvcException as error:
        raise ComiteError(explain(error)) from error


def explain(error: BaseException) -> str:
    return f"{error}: {explain(error.__cause__)}" if error.__cause__ else str(error)


def up_to_date(root: Path) -> bool:
    with dvc_repo(root) as repo:
        return not repo.status()
