"""versions.json, on which every stage depends, so that DVC sees an upgrade as a change.

It holds no Python version and no platform: machines that installed the same pins must agree on it.
"""

import json
from functools import cache
from importlib import metadata
from pathlib import Path

from comite.errors import ComiteError
from comite.study.artifacts import replacing
from comite.study.graph import SOURCE
from comite.study.hashes import source_hash
from comite.study.params import load_params
from comite.study.project import VERSIONS
from comite.study.sources import origin_of

_TABLES = ("comite", "numpy", "pandas", "pyarrow")
_MODELS = (*_TABLES, "llvmlite", "numba", "scikit-learn", "scipy")
_READERS = ("chardet", "pyreadstat", "python-calamine", "rdata", "xlrd")
LIBRARIES = {
    "ingest": (*_TABLES, *_READERS, "scipy"),
    "validate": _TABLES,
    "normalise": _TABLES,
    "folds": _TABLES,
    "methods": _MODELS,
    "pools": _MODELS,
    "tune": _MODELS,
    "evaluate": _MODELS,
    "fit": (*_MODELS, "skops"),
    "score": (*_MODELS, *_READERS, "skops"),
    "report": (*_TABLES, "fonttools", "jinja2", "matplotlib", "scikit-learn", "scipy"),
}
CODE = "comite-source"

version = cache(metadata.version)  # a process keeps the libraries that it has loaded


def installed(root: Path | None = None) -> dict[str, str]:
    """Two builds of comite can share a number, so its source is hashed too.

    Not in the checkout, given as `root`: there each stage depends on its own part of the source.
    """
    found = {name: version(name) for name in sorted(set().union(*LIBRARIES.values()))}
    if root is None or not (root / SOURCE).is_dir():
        found[CODE] = source_hash([Path()])
    return found


def refresh(root: Path) -> bool:
    """Write down what is installed, and say whether that changed the file."""
    current = installed(root) | _of_users_methods(root)
    if written(root) == current:
        return False
    with replacing(root / VERSIONS) as partial:
        partial.write_bytes(f"{json.dumps(current, indent=1)}\n".encode())
    return True


def _of_users_methods(root: Path) -> dict[str, str]:
    """Noted only so that DVC sees their upgrades. The `methods` stage records the versions that ran."""
    entries = load_params(root).methods.values()
    return dict(
        sorted(pair for entry in entries for pair in origin_of(root, entry.model_dump()).libraries.items())
    )


def check(root: Path) -> dict[str, str]:
    """The installed versions, provided that they are the ones that DVC will note."""
    current, noted = installed(root), written(root)
    if not current.items() <= noted.items():
        differences = "; ".join(
            f"{name} is {current.get(name, 'absent')}, not {noted.get(name, 'absent')}"
            for name in sorted(current)
            if current.get(name) != noted.get(name)
        )
        raise ComiteError(
            f"What is installed differs from {VERSIONS}: {differences}. "
            "`comite run` updates that file and recomputes what the change affects."
        )
    return current


def written(root: Path) -> dict[str, str]:
    try:
        return dict(json.loads((root / VERSIONS).read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return {}
