"""What a user's method is made of: its files under methods/, and the libraries that it imports."""

import ast
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from importlib.util import resolve_name
from pathlib import Path
from typing import NamedTuple

from comite.errors import ComiteError
from comite.experiment.catalogue import Definition, Method
from comite.experiment.definitions import paths_in
from comite.experiment.plugins import PACKAGE, Sources, source_version
from comite.study.hashes import bytes_hash, file_hash

_NOTED = {"comite", "numpy", "pandas", "scipy", "sklearn"}  # in every record already


class Origin(NamedTuple):
    files: dict[str, str]  # their hashes
    libraries: dict[str, str]  # their versions


def origin_of(root: Path, definition: Definition) -> Origin:
    """Follows imports within methods/, so that an edit recomputes only the methods that it reaches."""
    files: dict[str, str] = {}
    packages, waiting = set(), list(paths_in(definition))
    while waiting:
        parts = waiting.pop().split(".")
        if parts[0] != PACKAGE:
            packages.add(parts[0])
            continue
        for stem in ("/".join(parts[:depth]) for depth in range(1, len(parts) + 1)):
            for path in (f"{stem}/__init__.py", f"{stem}.py"):
                if path not in files and "/" in path and (md5 := file_hash(root / path)):
                    files[path] = md5
                    waiting += _imports(root, path)
    libraries = {}
    for package in packages - _NOTED - sys.stdlib_module_names:
        if edited := source_version(package):
            libraries[package] = edited
        else:
            libraries |= {name: version(name) for name in _distributions().get(package, ())}
    return Origin(dict(sorted(files.items())), dict(sorted(libraries.items())))


def read_sources(root: Path, methods: Iterable[Method]) -> Sources:
    """The files as they were when the methods were defined, or a refusal."""
    sources = {}
    for method in methods:
        for path, md5 in method.files.items():
            sources[path] = (root / path).read_bytes() if (root / path).is_file() else b""
            if bytes_hash(sources[path]) != md5:
                raise ComiteError(f"{path} has changed since {method.name} was defined. Run `comite run`.")
    return sources


def _imports(root: Path, path: str) -> Iterator[str]:
    try:
        tree = ast.parse((root / path).read_bytes(), path)
    except (SyntaxError, ValueError) as error:
        raise ComiteError(f"{path} is not valid Python: {error}") from None
    package = ".".join(Path(path).parent.parts)
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level <= package.count(".") + 1:
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


_distributions = cache(packages_distributions)
