import json
from contextlib import contextmanager
from urllib.request import Request, urlopen

import pytest

from comite.operations.server import Server
from tests.operations.processes import descendants, ended, free_port, listening, running, sh, wait_until
from tests.operations.studies import commit, publish, put_under_dvc, toy_study
from tests.pipeline.projects import Project

pytestmark = pytest.mark.slow
EAGER = {"PREFECT_RUNNER_POLL_FREQUENCY": "1", "PREFECT_WORKER_QUERY_SECONDS": "1"}
HELD = "echo >> ../started; until [ -e ../go ]; do kill -0 $PPID || exit; sleep 0.1; done"


def ask(port, things, **query):
    request = Request(f"http://127.0.0.1:{port}/api/{things}/filter", json.dumps(query).encode())
    request.add_header("Content-Type", "application/json")
    with urlopen(request) as reply:
        return json.load(reply)


def runs(port, *states):
    query = {"state": {"name": {"any_": states}}}
    return ask(port, "flow_runs", flow_runs=query, sort="EXPECTED_START_TIME_ASC")


@contextmanager
def schedule(root, port, *options, **settings):
    command = ("comite", "schedule", "--every", "3s", "--port", port, *options)
    with running(root, root.parent / "schedule.log", *command, **EAGER, **settings) as process:
        wait_until(lambda: listening(port))
        yield process


@contextmanager
def team_server(folder):
    server = Server(folder, free_port())
    try:
        wait_until(lambda: listening(server.port))
        yield server
    finally:
        server.process.communicate()


def test_a_schedule_fires_twice_and_the_second_run_pulls_changed_data_and_pushes(tmp_path, finished):
    root = finished.copy(tmp_path / "study").root
    sh(root, "dvc", "remote", "add", "--default", "team", tmp_path / "store")
    put_under_dvc(root, "data/raw/two.csv")
    sh(root, "dvc", "push")
    commit(root)
    teammate, port = Project(publish(root)), free_port()

    with schedule(root, port, "--pull", "--push") as process:
        wait_until(lambda: runs(port, "Completed", "Failed"))
        before = ask(port, "artifacts")[0]["data"]
        sh(teammate.root, "git", "pull")
        teammate.add_base("two", rows=60)
        sh(teammate.root, "dvc", "add", "data/raw/two.csv")
        sh(teammate.root, "dvc", "push", "data/raw/two.csv")
        sh(teammate.root, "git", "commit", "--message", "More rows", "data/raw/two.csv.dvc")
        sh(teammate.root, "git", "push")
        wait_until(lambda: sh(teammate.root, "git", "fetch") or runs(port, "Failed"))
        assert not runs(port, "Failed")
        assert ask(port, "artifacts", sort="CREATED_DESC")[0]["data"] != before and "|" in before
        with urlopen(f"http://127.0.0.1:{port}/ui-settings") as reply:
            assert json.load(reply)["api_url"] == f"http://127.0.0.1:{port}/api"
        wait_until(lambda: "pools: 1 computed, 1 reused" in str(ask(port, "logs", sort="TIMESTAMP_DESC")))
        others = descendants(process)
        process.terminate()
        assert process.wait(240) == 0
        wait_until(lambda: all(map(ended, others)))

    sh(teammate.root, "git", "pull")
    sh(teammate.root, "dvc", "pull")
    assert "up to date" in sh(teammate.root, "dvc", "status")
    assert (teammate / "reports/metrics.json").read_bytes() != (
        finished / "reports/metrics.json"
    ).read_bytes()


def test_runs_never_overlap_and_after_a_kill_they_go_on_with_no_backlog(tmp_path):
    root = toy_study(tmp_path / "study", HELD)
    with team_server(tmp_path / "server") as server:
        port, joined = server.port, {"PREFECT_API_URL": server.url}
        with schedule(root, port, **joined) as process:
            wait_until((tmp_path / "started").exists)
            assert "Another run" in sh(root, "comite", "run", status=1)
            assert "Another schedule" in sh(root, "comite", "schedule", "--every", "1h", status=1)
            wait_until(lambda: runs(port, "Late"))
            assert (tmp_path / "started").read_text() == "\n"
            others = descendants(process)
            process.kill()
            wait_until(lambda: all(map(ended, others)))
        (tmp_path / "go").touch()
        with schedule(root, port, **joined) as process:
            wait_until(lambda: runs(port, "Completed"))
            assert not runs(port, "Late")
            process.terminate()
            assert process.wait(240) == 0
        assert ask(port, "deployments")[0]["paused"]


def test_sigterm_ends_the_current_run_and_the_server(tmp_path):
    root, port = toy_study(tmp_path / "study", "touch ../started; exec sleep 900"), free_port()
    with schedule(root, port) as process:
        wait_until((tmp_path / "started").exists)
        other = toy_study(tmp_path / "other")
        assert "not free" in sh(other, "comite", "schedule", "--every", "1h", "--port", port, status=1)
        others = descendants(process)
        process.terminate()
        assert process.wait(240) == 0
        wait_until(lambda: all(map(ended, others)))


def test_prefect_yaml_runs_the_study_in_a_work_pool(tmp_path):
    root = toy_study(tmp_path / "my study")
    with team_server(tmp_path / "server") as server:
        joined = {"PREFECT_API_URL": server.url}
        sh(root, "prefect", "work-pool", "create", "comite", "--type", "process", **joined)
        sh(root, "prefect", "--no-prompt", "deploy", "--all", **joined)
        sh(root, "prefect", "deployment", "run", "comite/nightly", **joined)
        command = ("prefect", "worker", "start", "--pool", "comite")
        with running(tmp_path, tmp_path / "worker.log", *command, **joined) as worker:
            wait_until(lambda: runs(server.port, "Completed", "Failed", "Crashed"))
            worker.terminate()
            worker.wait(60)
        assert len(runs(server.port, "Completed")) == 1
    assert "46 lines" in (root / "reports/summary.md").read_text()
