"""Work in a folder whose name the locale cannot spell."""

import os
import sys
from contextlib import suppress
from pathlib import Path


def read_paths_as_utf8() -> None:
    """Start again in Python's UTF-8 mode if only that can read the current path, which DVC needs."""
    if os.environ.get("PYTHONUTF8") == "1":
        return
    with suppress(OSError, UnicodeDecodeError):
        folder = str(Path.cwd())
        if not folder.isprintable() and os.fsencode(folder).decode() != folder:
            os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {"PYTHONUTF8": "1"})
