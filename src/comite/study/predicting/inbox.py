"""The folder batches/, where people put new rows. DVC only reads it, so no pull or checkout can lose a file.

The `score` stage keeps a copy of each batch among its outputs, and that copy is what a team shares.
"""

import json
import os
import re
import shutil
import time
from pathlib import Path
from typing import NamedTuple

from comite.errors import ComiteError
from comite.study.artifacts import replacing
from comite.study.hashes import file_hash
from comite.study.project import BATCHES, KEPT_BATCHES, files_under

_SEEN = Path(".dvc/tmp/comite-batches.json")  # which this workspace has had, to tell removed from pulled
_LITTER = re.compile(r"~\$.*|Thumbs\.db|desktop\.ini|README\.md|.*\.(predictions\.csv|lineage\.json)")
_UNFINISHED = {".part", ".partial", ".tmp", ".crdownload", ".download", ".filepart"}
_PACKED = {".gz", ".bz2", ".xz", ".zst", ".zip"}
_QUIET = 1.0  # seconds without a write, after which a file counts as whole
NO_BASE = "(no base)"


class Batch(NamedTuple):
    base: str
    name: str
    path: Path  # under batches/
    source: Path  # that, or in a fresh clone its copy

    @property
    def copy(self) -> Path:
        return KEPT_BATCHES / self.path.relative_to(BATCHES)

    def keep(self, md5: str | None) -> None:
        """Make its copy. Only that is read from here on, so the very bytes that were hashed are scored."""
        growing([self.source])  # a writer gets time to show itself
        with replacing(self.copy) as partial:
            shutil.copyfile(self.source, partial)
            if self.path.suffix.lower() in _UNFINISHED or file_hash(partial) != md5:
                raise ComiteError("It is still being written. A later run will score it.")


def list_batches() -> list[Batch]:
    """By base, then by name as people count: 9 before 10."""
    sources = {BATCHES / own: KEPT_BATCHES / own for own in _pulled()} | {
        BATCHES / own: BATCHES / own for own in _files(BATCHES)
    }
    batches: dict[tuple[str, str], Batch] = {}
    for path in sorted(
        sources, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path))
    ):
        *folders, file = path.relative_to(BATCHES).parts
        base, whole = folders[0] if folders else NO_BASE, "-".join([*folders[1:], file])
        name = whole if path.suffix.lower() in _UNFINISHED else _stem(whole)
        while (base, name.casefold()) in batches:
            name = f"{name}'" if name.startswith(whole) else whole
        batches[base, name.casefold()] = Batch(base, name, path, sources[path])
    return list(batches.values())


def restore() -> None:
    """Put into batches/ those that came with a pull. One that was here before has been removed on purpose."""
    for own in _pulled():
        with replacing(BATCHES / own) as partial:
            shutil.copyfile(KEPT_BATCHES / own, partial)
    with replacing(_SEEN) as partial:
        partial.write_text(
            json.dumps(sorted({str(own) for own in (*_files(BATCHES), *_files(KEPT_BATCHES))}))
        )


def growing(paths: list[Path]) -> list[Path]:
    """Waits a moment, if a file has just been written to."""
    before = {path: _stamp(path) for path in paths}
    ages = [time.time() - changed / 1e9 for _, changed in before.values()]
    time.sleep(max([_QUIET - age for age in ages if 0 <= age < _QUIET], default=0))
    return [path for path in paths if _stamp(path) != before[path]]


def _stamp(path: Path) -> tuple[int, int]:
    try:
        return (stat := path.stat()).st_size, stat.st_mtime_ns
    except FileNotFoundError:
        return 0, 0


def _stem(name: str) -> str:
    path = Path(name)
    return Path(path.stem).stem if path.suffix.lower() in _PACKED else path.stem


def _files(folder: Path) -> list[Path]:
    found = (path.relative_to(folder) for path in files_under(folder) if not _LITTER.fullmatch(path.name))
    return [path for path in found if not any(part.startswith(".") for part in path.parts) and _is_text(path)]


def _is_text(path: Path) -> bool:
    """A name in another encoding cannot be written into a record."""
    return os.fsencode(path).decode(errors="replace") == str(path)


def _pulled() -> list[Path]:
    seen = set(json.loads(_SEEN.read_bytes())) if _SEEN.exists() else set()
    return [own for own in _files(KEPT_BATCHES) if str(own) not in seen and not (BATCHES / own).exists()]
