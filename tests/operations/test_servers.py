"""`comite run` with a Prefect server in the user's settings."""

import os
import signal
import socket

import pytest

from tests.operations.processes import PATIENCE, free_port, running, sh, wait_until
from tests.operations.servers import team_server
from tests.operations.studies import edit_flow, toy_study

pytestmark = pytest.mark.slow


def test_a_run_needs_neither_its_configured_server_nor_a_working_proxy(tmp_path):
    nowhere = f"127.0.0.1:{free_port()}"
    edit_flow(root := toy_study(tmp_path / "study"))
    proxies = {
        "http_proxy": f"http://{nowhere}",
        "ALL_PROXY": f"socks://{nowhere}",
        "no_proxy": "",
        "NO_PROXY": "",
    }
    output = sh(root, "comite", "run", PREFECT_API_URL=f"http://{nowhere}/api", **proxies)
    assert "does not answer" in output and "46 lines" in output and (root / "hooked").exists()


def test_a_run_goes_on_without_a_server_that_accepts_and_never_replies(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/api"
        # Waiting for Prefect's own time-out would outlast the test.
        output = sh(
            toy_study(tmp_path / "study"),
            "comite",
            "run",
            PREFECT_API_URL=url,
            PREFECT_API_REQUEST_TIMEOUT="9999",
        )
    assert f"{url} does not answer" in output and "46 lines" in output


def test_a_run_ends_although_its_server_falls_silent(tmp_path):
    root = toy_study(tmp_path / "study", "touch ../started; until [ -e ../go ]; do sleep 0.1; done")
    with (
        team_server(tmp_path / "server") as api,
        running(root, tmp_path / "log", "comite", "run", **api.settings) as run,
    ):
        wait_until((tmp_path / "started").exists)
        os.kill(api.pid, signal.SIGSTOP)
        try:
            (tmp_path / "go").touch()
            assert run.wait(PATIENCE) == 0
        finally:
            os.kill(api.pid, signal.SIGCONT)
    assert "46 lines" in (output := (tmp_path / "log").read_text()) and "Traceback" not in output


def test_the_server_is_named_and_gets_no_cell(tmp_path, finished):
    project = finished.copy(tmp_path / "study")
    with team_server(tmp_path / "server") as api:
        url = api.settings["PREFECT_API_URL"]
        assert "wants a password" in sh(toy_study(tmp_path / "toy"), "comite", "run", PREFECT_API_URL=url)
        project.append("data/raw/one.csv", "1,1,red,low\n")
        assert f"Prefect server at {url}" in sh(project.root, "comite", "run", **api.settings)
        project.append("data/raw/one.csv", "987654,1,vermilion,low\n")
        assert "Error in validate" in sh(project.root, "comite", "run", status=1, **api.settings)
        wait_until(lambda: "ingest: 1 computed" in str(api.ask("logs")))
        assert len(api.runs("Completed")) == len(api.runs("Failed")) == 1
        assert "| one |" in api.artifact("results") and "high" not in str(api.ask("artifacts"))
    held = b"".join(file.read_bytes() for file in (tmp_path / "server").glob("prefect.db*"))
    assert b"ingest: 1 computed" in held and b"vermilion" not in held and b"987654.0" not in held
