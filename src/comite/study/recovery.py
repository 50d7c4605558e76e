"""Clears what a kill or a full disk can leave of DVC's own files, which it rewrites in place."""

import json
import os
import re
from pathlib import Path

import psutil

from comite.errors import ComiteError
from comite.study.project import LOCK
from comite.yaml_files import read_yaml

RWLOCK = Path(".dvc/tmp/rwlock")


def repair(root: Path) -> None:
    """Delete a file that was cut short, or that only dead commands hold, since DVC would refuse to start.

    No work is lost: the next run writes dvc.lock again, and the records spare it every finished base.
    """
    for path, is_needed in ((root / RWLOCK, _is_held), (root / LOCK, _is_lock)):
        if path.exists() and not is_needed(path):
            path.unlink()


def _is_held(rwlock: Path) -> bool:
    try:
        held = json.loads(rwlock.read_bytes())
        readers = [reader for readers in held.get("read", {}).values() for reader in readers]
        return any(_is_running(**holder) for holder in (*readers, *held.get("write", {}).values()))
    except (ValueError, TypeError, AttributeError):
        return False


def _is_running(pid: int, cmd: str) -> bool:
    """DVC asks only whether the pid exists. A zombie's does, and another program may have been given it."""
    try:
        process = psutil.Process(pid)
        words = process.cmdline()  # a zombie has none
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True
    if pid == os.getpid() or not words or not re.match("python|dvc", Path(words[0]).name.lower()):
        return False
    # `cmd` is its sys.argv, whose first word Python may have changed, and which may hold spaces.
    return " " not in cmd or (len(words) > 1 and cmd.endswith(words[-1]))


def _is_lock(path: Path) -> bool:
    if re.search(
        rb"\n      (size|nfiles): \d+\n\Z", path.read_bytes()
    ):  # the usual end, which spares parsing
        return True
    from dvc.schema import COMPILED_LOCKFILE_SCHEMA
    from voluptuous import Invalid

    try:
        COMPILED_LOCKFILE_SCHEMA(read_yaml(path))
    except (ComiteError, Invalid):
        return False
    return True
