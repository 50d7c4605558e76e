"""A Prefect server on 127.0.0.1 that ends with the process that started it.

Prefect's own temporary server outlives a killed run, prints tracebacks as it stops, and shares one database
among all projects.
"""

import asyncio
import gc
import os
import secrets
import shutil
import socket
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

from comite.errors import ComiteError
from comite.operations.environment import environment

HOST = "127.0.0.1"
TEMPORARY = "COMITE_TEMPORARY_SERVER"  # set while the server lasts for one run only


class Server:
    """Starts at once, so that the caller's imports overlap with the server's. `folder` holds its database.

    With a port it is a full server, with the scheduler and the web interface. Without, it only records runs.
    """

    def __init__(self, folder: Path, port: int | None = None) -> None:
        self.port = _free_port(port or 0)
        self.url = f"http://{HOST}:{self.port}/api"
        self.log = folder / "server.log"
        self.password_file = folder / "password"
        folder.mkdir(parents=True, exist_ok=True)
        folder.chmod(0o700)
        self.password = _password(self.password_file)
        settings = {
            "PREFECT_SERVER_API_AUTH_STRING": self.password,
            "PREFECT_API_AUTH_STRING": self.password,
            "PREFECT_API_URL": self.url,  # or the web interface looks for the API on port 4200
            "PREFECT_SERVER_UI_API_URL": self.url,
            "PREFECT_SERVER_UI_ENABLED": str(bool(port)),
            "PREFECT_SERVER_UI_STATIC_DIRECTORY": str(folder / "ui"),
            "PREFECT_SERVER_CORS_ALLOWED_ORIGINS": f"http://{HOST}:{self.port},http://localhost:{self.port}",
            "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
            # Relative to the folder, whose name may hold characters that mean something in a URL.
            "PREFECT_SERVER_DATABASE_CONNECTION_URL": "sqlite+aiosqlite:///prefect.db",
            "PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL": "WARNING",
        }
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", __name__, str(self.port), "full" if port else "temporary"],
                cwd=folder,
                env=os.environ | settings,
                stdin=subprocess.PIPE,  # closes when this process ends, however it ends
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C must leave it up to record how the run ended
            )

    @contextmanager
    def connected(self) -> Iterator[None]:
        """Wait for the server, and point Prefect at it, here and in child processes."""
        from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

        while not _listening(self.port):
            if self.process.poll() is not None:
                cause = self.log.read_text(errors="replace").strip().rpartition("\n")[2]
                raise ComiteError(f"The Prefect server did not start: {cause} Its log is {self.log}.")
            time.sleep(0.05)
        bypass = ",".join(filter(None, [os.environ.get("no_proxy") or os.environ.get("NO_PROXY"), HOST]))
        ours: dict = {PREFECT_API_URL: self.url, PREFECT_API_AUTH_STRING: self.password}
        variables = {setting.name: value for setting, value in ours.items()}
        with environment(variables | {"no_proxy": bypass}), temporary_settings(ours):
            yield


def _password(file: Path) -> str:
    """Whoever can reach the server can run code as its owner. It stays the same across restarts."""
    file.touch(mode=0o600)
    if not file.read_bytes():
        file.write_text(f"comite:{secrets.token_urlsafe(24)}\n")
    return file.read_text().strip()


def _free_port(port: int) -> int:
    try:
        with socket.create_server((HOST, port)) as probe:
            return probe.getsockname()[1]
    except OSError as error:
        raise ComiteError(
            f"Port {port} is not free ({error.strerror}). Choose another with --port, "
            "or set PREFECT_API_URL to join a Prefect server that is already there."
        ) from None


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _prepare_database(database: Path) -> None:
    """Migrating an empty database takes seconds, so keep a copy for each version of Prefect."""
    from prefect.server.database import provide_database_interface

    empty = user_cache_path("comite") / f"prefect-{version('prefect')}.db"
    new = not database.exists()
    if new and empty.exists():
        shutil.copyfile(empty, partial := database.with_suffix(".part"))
        partial.replace(database)
        return
    asyncio.run(provide_database_interface().create_db())
    if new:
        with suppress(OSError, sqlite3.Error), closing(sqlite3.connect(database)) as migrated:
            empty.parent.mkdir(parents=True, exist_ok=True)
            migrated.execute("VACUUM INTO ?", [str(partial := empty.with_suffix(f".{os.getpid()}"))])
            partial.replace(empty)


def _end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def _serve(port: int, temporary: bool) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ["PREFECT_SERVER_DATABASE_MIGRATE_ON_START"] = "false"
    gc.disable()  # start-up makes many objects and frees few
    import uvicorn
    from prefect.server.api.server import create_app

    _prepare_database(Path("prefect.db"))
    app = create_app(ephemeral=temporary)
    gc.freeze()
    gc.enable()
    uvicorn.run(app, host=HOST, port=port, log_level="warning")


if __name__ == "__main__":
    _serve(int(sys.argv[1]), sys.argv[2] == "temporary")
