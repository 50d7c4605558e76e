"""Keep out of Git every file that a command is given or writes, since it may hold people's data."""

from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import Any

Command = Callable[..., Path | None]
"""It returns the file that it wrote, if there is one."""


def keeping_private(command: Command) -> Callable[..., None]:
    @wraps(command)
    def guarded(**arguments: Any) -> None:
        given = [value for value in arguments.values() if isinstance(value, Path)]
        notes = _ignore(given)  # first, since the command may fail or be killed
        try:
            if written := command(**arguments):
                notes += _ignore([written])
        finally:
            for note in dict.fromkeys(notes):
                print(note)

    return guarded


def _ignore(paths: Iterable[Path]) -> list[str]:
    """One note a file, though the other files of its ready-made folds go with it."""
    notes = []
    for file in filter(Path.is_file, paths):
        from comite.operations.storing import ignore_original
        from comite.study.project import find_root
        from comite.tables.spec import keel_files

        family = dict.fromkeys([file, *keel_files(file, "tra"), *keel_files(file, "tst")])
        notes += [note for own in filter(Path.is_file, family) for note in ignore_original(find_root(), own)][
            :1
        ]
    return notes
