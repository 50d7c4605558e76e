"""Clears what a kill or a full disk can leave of DVC's own files, which it rewrites in place."""

import json
import re
from pathlib import Path

from comite.errors import ComiteError
from comite.study.project import LOCK, read_yaml

RWLOCK = Path(".dvc/tmp/rwlock")


def repair(root: Path) -> None:
    """Delete a file that was cut short, since DVC would refuse to start.

    No work is lost: the next run writes dvc.lock again, and the records spare it every finished base.
    """
    for path, is_whole in ((root / RWLOCK, _is_json), (root / LOCK, _is_lock)):
        if path.exists() and not is_whole(path):
            path.unlink()


def _is_json(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except ValueError:
        return False
    return True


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
