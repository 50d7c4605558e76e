"""Tell a full disk from other faults."""

import errno
import os
import tempfile
from pathlib import Path

from comite.errors import ComiteError

ROOM = 2**20  # bytes; with fewer, Git, DVC and SQLite all fail


def check_room(folder: Path) -> None:
    if cause := why_full(folder):
        raise ComiteError(cause)


def why_full(folder: Path) -> str | None:
    """A line for the user, if `folder` has no room. Only writing finds a quota or a limit on files' size."""
    try:
        with tempfile.TemporaryFile(dir=folder) as probe:
            probe.write(os.urandom(ROOM))
            probe.flush()
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return f"Cannot write in {folder.resolve()}: {error.strerror}. Make room, and try again."
    return None
