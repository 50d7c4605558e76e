"""Real Prefect servers for tests, and what they hold."""

import json
from base64 import b64encode
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.request import Request, urlopen

from comite.operations.server import Server
from tests.operations.processes import free_port, listening, running, wait_until

EAGER = {"PREFECT_RUNNER_POLL_FREQUENCY": "1", "PREFECT_WORKER_QUERY_SECONDS": "1"}


@dataclass
class Api:
    port: int
    password_file: Path
    pid: int | None = None

    @property
    def settings(self):
        url = f"http://127.0.0.1:{self.port}/api"
        return {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": self.password_file.read_text().strip()}

    def ask(self, things, **query):
        url, password = self.settings.values()
        request = Request(f"{url}/{things}/filter", json.dumps(query).encode())
        request.add_header("Content-Type", "application/json")
        request.add_header("Authorization", f"Basic {b64encode(password.encode()).decode()}")
        with urlopen(request) as reply:
            return json.load(reply)

    def artifact(self, key):
        """The latest one's text."""
        return self.ask("artifacts", artifacts={"key": {"any_": [key]}}, sort="CREATED_DESC")[0]["data"]

    def events(self, prefix):
        return self.ask("events", filter={"event": {"prefix": [prefix]}})["events"]

    def runs(self, *states):
        query = {"state": {"name": {"any_": states}}}
        return self.ask("flow_runs", flow_runs=query, sort="EXPECTED_START_TIME_ASC")


def own_api(root):
    """Of the server that `schedule` will start."""
    return Api(free_port(), root / ".dvc/tmp/prefect-schedule/password")


@contextmanager
def schedule(root, api, *options, **settings):
    command = ("comite", "schedule", "--every", "3s", "--port", api.port, *options)
    with running(root, root.parent / "schedule.log", *command, **EAGER, **settings) as process:
        wait_until(lambda: listening(api.port) or process.poll() is not None)
        yield process


@contextmanager
def team_server(folder):
    server = Server(folder, free_port())
    try:
        wait_until(lambda: listening(server.port))
        yield Api(server.port, server.password_file, server.process.pid)
    finally:
        server.process.communicate()
