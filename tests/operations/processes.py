"""Real processes for tests: started, awaited and ended."""

import os
import signal
import socket
import subprocess
import sysconfig
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

BIN = Path(sysconfig.get_path("scripts"))
PATIENCE = 240  # only so that a hang ends the test


def environment(**settings: str) -> dict[str, str]:
    """With this environment activated, a Git identity, and none of the user's own servers."""
    ours = {
        key: value for key, value in os.environ.items() if key not in ("PREFECT_API_URL", "COMITE_SCHEDULER")
    }
    identity = {
        f"GIT_{who}_{what}": text
        for who in ("AUTHOR", "COMMITTER")
        for what, text in (("NAME", "test"), ("EMAIL", "test@localhost"))
    }
    return ours | identity | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "200"} | settings


def sh(folder: Path, *command: object, status: int | None = 0, **settings: str) -> str:
    """A command's output, errors included. It must end with `status`."""
    done = subprocess.run(
        [*map(str, command)],
        cwd=folder,
        env=environment(**settings),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        timeout=PATIENCE * 2,
    )
    assert status is None or done.returncode == status, done.stdout
    return done.stdout


@contextmanager
def running(folder: Path, log: Path, *command: object, **settings: str) -> Iterator[subprocess.Popen]:
    with log.open("ab") as output:
        process = subprocess.Popen(
            [*map(str, command)],
            cwd=folder,
            env=environment(**settings),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's & ignores it
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            for member in [*descendants(process), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            process.wait()
        print(log.read_text(errors="replace"))


def descendants(process: subprocess.Popen) -> list[psutil.Process]:
    return psutil.Process(process.pid).children(recursive=True)


def ended(process: psutil.Process) -> bool:
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def wait_until(condition: Callable[[], object]) -> object:
    deadline = time.monotonic() + PATIENCE
    while not (outcome := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return outcome


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
