"""Run Git."""

import os
import subprocess
from pathlib import Path

from comite.errors import ComiteError


def git(root: Path, *arguments: str, fault: type[Exception] = ComiteError) -> str:
    """Git's output. A failure is raised as `fault`."""
    done = subprocess.run(
        ["git", "--literal-pathspecs", *arguments],
        cwd=root,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        raise fault(f"git {arguments[0]} failed: {done.stderr.strip() or done.stdout.strip()}")
    return done.stdout


def committed(root: Path, name: str) -> bytes | None:
    """A file as it is in HEAD, if it is there."""
    shown = subprocess.run(["git", "show", f"HEAD:./{name}"], cwd=root, capture_output=True)
    return None if shown.returncode else shown.stdout
