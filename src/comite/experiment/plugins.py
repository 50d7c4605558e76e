"""Import a user's `methods.*` from source held in memory.

So the very bytes that were hashed are what runs, also on a worker that has no copy of the study's folder.
"""

import hashlib
import sys
from importlib.abc import SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import Any

PACKAGE, SOURCE = "methods", "source "
Sources = dict[str, bytes]  # by path, such as methods/mine.py


class _Importer(SourceLoader):
    def __init__(self) -> None:
        self.sources: Sources = {}

    def find_spec(self, name: str, *_: Any) -> ModuleSpec | None:
        if name.partition(".")[0] != PACKAGE or not (path := self.get_filename(name)):
            return None
        spec = ModuleSpec(name, self, origin=path, is_package=self.is_package(name))
        spec.has_location = True  # gives the module a `__file__`
        return spec

    def get_filename(self, name: str) -> str:
        stem = name.replace(".", "/")
        if any(path.startswith(f"{stem}/") for path in self.sources):
            return f"{stem}/__init__.py"
        return f"{stem}.py" if f"{stem}.py" in self.sources else ""

    def get_data(self, path: str) -> bytes:
        return self.sources.get(path, b"")  # a folder needs no __init__.py


_IMPORTER, _LOCK = _Importer(), Lock()


def install(sources: Sources) -> None:
    """A worker outlives a run, so modules from other source are forgotten first."""
    with _LOCK:
        if not sources or sources == _IMPORTER.sources:
            return
        for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
            del sys.modules[name]
        _IMPORTER.sources = sources
        if _IMPORTER not in sys.meta_path:
            sys.meta_path.insert(0, _IMPORTER)


def source_version(package: str) -> str | None:
    """A hash of a package that is edited in place, whose number says nothing. None for an installed one."""
    spec = find_spec(package)
    places = [Path(own) for own in (spec.submodule_search_locations or [spec.origin or ""])] if spec else []
    if not places or {"site-packages", "dist-packages"} & set(places[0].parts):
        return None
    files = sorted(file for place in places for file in ([place] if place.is_file() else place.rglob("*.py")))
    return SOURCE + hashlib.md5(b"".join(map(Path.read_bytes, files)), usedforsecurity=False).hexdigest()
