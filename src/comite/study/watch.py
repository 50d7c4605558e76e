"""Notice a file that is edited while it is in use, without reading it."""

from collections.abc import Iterable
from pathlib import Path

from comite.study.project import files_under

Stamp = tuple[int, int, int] | None


class Watch:
    """Remembers how some files and folders stand now."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._paths = list(paths)
        self._before = {file: _stamp(file) for file in self._listed()}

    def files(self) -> list[Path]:
        """Those that were there, and any that have come."""
        return sorted({*self._before, *self._listed()})

    def changed(self, files: Iterable[Path]) -> Path | None:
        """The first of them that is not as it was."""
        return next((file for file in files if _stamp(file) != self._before.get(file)), None)

    def _listed(self) -> list[Path]:
        return [file for path in self._paths for file in files_under(path)]


def _stamp(path: Path) -> Stamp:
    try:
        stat = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns
