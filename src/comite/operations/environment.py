"""The variables that DVC, Prefect and the stages read."""

import os
import subprocess
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from urllib.request import getproxies_environment


@contextmanager
def environment(settings: dict[str, str]) -> Iterator[None]:
    """Set some variables for a while, since DVC gives a stage this process's own."""
    before = {name: os.environ.get(name) for name in settings}
    os.environ.update(settings)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


def stage_settings(force: bool) -> dict[str, str]:
    return {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ.get("PATH", os.defpath),
        "SHELL": _working_shell(os.environ.get("SHELL", "")),
        "PYTHONUNBUFFERED": "1",
    } | ({"COMITE_FORCE": "1"} if force else {})


@cache
def _working_shell(shell: str) -> str:
    """DVC runs commands in the user's shell, and a service's account often has one that refuses them."""
    with suppress(OSError):
        done = subprocess.run([shell, "-c", "echo works"], stdin=subprocess.DEVNULL, capture_output=True)
        if b"works" in done.stdout:
            return shell
    return "/bin/sh"


def drop_unusable_proxies() -> None:
    """Prefect's client fails on a kind of proxy that it does not know, even for hosts that bypass it."""
    for kind, url in getproxies_environment().items():
        scheme, found, _ = url.partition("://")
        if (
            kind in ("http", "https", "all")
            and found
            and scheme not in ("http", "https", "socks5", "socks5h")
        ):
            print(f"Prefect cannot use a {scheme}:// proxy, so {kind.upper()}_PROXY is ignored.", flush=True)
            for name in (f"{kind}_proxy", f"{kind.upper()}_PROXY"):
                os.environ.pop(name, None)
