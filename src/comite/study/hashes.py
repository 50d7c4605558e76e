"""Hashes of files and of source. They are MD5, so that they can be looked up in DVC's lock and cache."""

import hashlib
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from comite.study.project import files_under

PACKAGE = Path(__file__).parents[1]

Hasher = Callable[[Path], str | None]

_md5 = partial(hashlib.md5, usedforsecurity=False)


def file_hash(path: Path) -> str | None:
    """None for a file that is not there."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, _md5).hexdigest()


def bytes_hash(content: bytes) -> str:
    return _md5(content).hexdigest()


def source_hash(parts: Iterable[Path], package: Path = PACKAGE) -> str:
    """One hash for some files and folders of the package; by default, of the one that is running."""
    files = {file for part in parts for file in files_under(package / part)}
    lines = sorted(f"{file.relative_to(package).as_posix()} {file_hash(file)}\n" for file in files)
    return bytes_hash("".join(lines).encode())
