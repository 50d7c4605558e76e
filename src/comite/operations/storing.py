"""Puts a user's files under DVC, so that Git never sees them, even if the work is killed half way."""

import json
import re
import shutil
import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from comite.errors import ComiteError
from comite.operations.git import git

OWN = Path("data/raw/own")
_SCRATCH = Path(".dvc/tmp/adding")  # DVC has Git ignore .dvc/tmp
_CREATED = _SCRATCH / "created.json"
_ONLY_POINTERS = "# Only DVC's pointers go into Git.\n*\n!*/\n!*.dvc\n!.gitignore\n"
_PROJECT_FILES = {".yaml", ".yml", ".py", ".md", ".json", ".lock", ".dvc", ".toml", ".sh"}


def ignore_original(root: Path, file: Path) -> list[str]:
    """Has Git ignore a file that lies in its tree, in this clone only, since even the name may be private."""
    file = file.absolute().parent.resolve() / file.name
    try:
        top = Path(git(root, "rev-parse", "--show-toplevel").removesuffix("\n")).resolve()
        if file.suffix in _PROJECT_FILES or not file.is_relative_to(top):
            return []
        if git(root, "ls-files", "--cached", "--", str(file)):
            return [f"Git already tracks {file.name}. If it is private, `git rm --cached` it."]
        if not git(root, "ls-files", "--others", "--exclude-standard", "--", str(file)):
            return []
        exclude = root / git(root, "rev-parse", "--git-path", "info/exclude").removesuffix("\n")
    except ComiteError:  # there is no repository, or the file is in one of its own
        return []
    pattern = re.sub(r"[\r\n]", "?", re.sub(r"([\\*?\[ ])", r"\\\1", file.relative_to(top).as_posix()))
    exclude.parent.mkdir(exist_ok=True)
    with exclude.open("ab") as lines:
        lines.write(f"\n/{pattern}\n".encode(errors="surrogateescape"))
    return [f"Git now ignores {file.name}. To undo, take its line out of .git/info/exclude."]


def store(root: Path, copies: dict[Path, Path], stale: Collection[Path], texts: dict[Path, str]) -> None:
    """Copies each file to its place, removes the `stale` copies and writes the texts: all of it, or none."""
    from comite.operations.stages import dvc_repo  # slow to import

    ignore = OWN / ".gitignore"
    tables = [*copies, *stale]
    with _undone_on_failure(root, [*tables, *map(_pointer, tables), *texts, ignore]), dvc_repo(root) as repo:
        rules = (root / ignore).read_text(encoding="utf-8") if (root / ignore).exists() else ""
        if _ONLY_POINTERS not in rules:
            _write(root, ignore, _ONLY_POINTERS + rules)
        created = [path for path in copies if not (root / path).exists()]
        _write(root, _CREATED, json.dumps([path.name for path in created]))
        for copy, file in copies.items():
            if file.resolve() != (root / copy).resolve():
                # Never written in place, as it may be a link into DVC's cache.
                shutil.move(shutil.copyfile(file, root / _SCRATCH / "new"), root / copy)
            repo.add(str(root / copy))
        for path, text in texts.items():
            _write(root, path, text)
        for path in stale:
            if (root / _pointer(path)).exists():
                repo.remove(str(root / _pointer(path)), outs=True)


def clear_up(root: Path, in_use: Collection[Path]) -> None:
    """Removes what a killed `add` left: its scratch files, and its copies that no base reads."""
    with suppress(FileNotFoundError):
        for name in json.loads((root / _CREATED).read_bytes()):
            if (path := root / OWN / Path(name).name) not in in_use:
                path.unlink(missing_ok=True)
                _pointer(path).unlink(missing_ok=True)
    for folder in (root / _SCRATCH, *(root / ".dvc").glob("adding-*")):
        shutil.rmtree(folder, ignore_errors=True)


def _pointer(path: Path) -> Path:
    return path.with_name(f"{path.name}.dvc")


def _write(root: Path, path: Path, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    (new := root / _SCRATCH / "new").write_bytes(text.encode())
    shutil.move(new, root / path)


@contextmanager
def _undone_on_failure(root: Path, paths: list[Path]) -> Iterator[None]:
    (root / _SCRATCH).mkdir(parents=True, exist_ok=True)
    saved = {path: root / _SCRATCH / str(n) for n, path in enumerate(paths) if (root / path).is_file()}
    with _terminable():
        try:
            for path, backup in saved.items():
                shutil.copy2(root / path, backup)
            try:
                yield
            except BaseException:
                for path in paths:  # the rules for Git come last
                    if path in saved:
                        shutil.move(saved[path], root / path)
                    else:
                        (root / path).unlink(missing_ok=True)
                raise
        finally:
            shutil.rmtree(root / _SCRATCH)


@contextmanager
def _terminable() -> Iterator[None]:
    """SIGTERM unwinds the stack, as Ctrl-C does."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)
