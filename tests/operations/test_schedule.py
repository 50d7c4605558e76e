import json
from urllib.error import HTTPError
from urllib.request import urlopen

import numpy as np
import pytest

from tests.operations.processes import descendants, ended, free_port, running, sh, wait_until
from tests.operations.servers import own_api, schedule, team_server
from tests.operations.studies import commit, publish, put_under_dvc, toy_study
from tests.pipeline.projects import Project

pytestmark = pytest.mark.slow
HELD = "echo >> ../started; until [ -e ../go ]; do kill -0 $PPID || exit; sleep 0.1; done"


def test_a_schedule_fires_twice_and_the_second_run_pulls_changed_data_and_pushes(tmp_path, finished):
    root = finished.copy(tmp_path / "study").root
    sh(root, "dvc", "remote", "add", "--default", "team", tmp_path / "store")
    put_under_dvc(root, "data/raw/two.csv")
    sh(root, "dvc", "push")
    commit(root)
    teammate, api = Project(publish(root)), own_api(root)

    with schedule(root, api, "--pull", "--push") as process:
        wait_until(lambda: api.runs("Completed", "Failed"))
        before = api.artifact("results")
        sh(teammate.root, "git", "pull")
        teammate.add_base("two", rows=60)
        sh(teammate.root, "dvc", "add", "data/raw/two.csv")
        sh(teammate.root, "dvc", "push", "data/raw/two.csv")
        sh(teammate.root, "git", "commit", "--message", "More rows", "data/raw/two.csv.dvc")
        sh(teammate.root, "git", "push")
        wait_until(lambda: sh(teammate.root, "git", "fetch") or api.runs("Failed"))
        assert not api.runs("Failed")
        assert api.artifact("results") != before and "|" in before
        with urlopen(f"http://127.0.0.1:{api.port}/ui-settings") as reply:
            assert json.load(reply)["api_url"] == f"http://127.0.0.1:{api.port}/api"
        wait_until(lambda: "pools: 1 computed, 1 reused" in str(api.ask("logs", sort="TIMESTAMP_DESC")))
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


def test_a_drifted_batch_is_shown_announced_once_and_shared(tmp_path, finished):
    root = finished.copy(tmp_path / "study").root
    sh(root, "dvc", "remote", "add", "--default", "team", tmp_path / "store")
    commit(root)
    teammate = publish(root)
    rows = np.random.default_rng(0).normal(size=(300, 2)).round(3)
    (root / "batches/one").mkdir(exist_ok=True)
    lines = (f"{x + 3},{y + 3},red,low\n" for x, y in rows)
    (root / "batches/one/moved.csv").write_text("x,y,colour,level\n" + "".join(lines))
    (root / "batches/one/wrong.csv").write_text("x,y,colour\n" + "secret,1,red\n" * 20)

    with schedule(root, api := own_api(root), "--pull", "--push"):
        wait_until(lambda: api.runs("Completed", "Failed"))
        wait_until(lambda: len(api.runs("Completed", "Failed")) >= 3)
        assert not api.runs("Failed")
        events = wait_until(lambda: api.events("comite."))
        assert sorted((event["event"], event["resource"]["prefect.resource.id"]) for event in events) == [
            ("comite.batch.drifted", "comite.batch.one/moved"),
            ("comite.batch.fell", "comite.batch.one/moved"),
            ("comite.batch.refused", "comite.batch.one/wrong"),
        ]
        assert any("x" in event["payload"]["drifted"] for event in events)
        assert "| one | moved | 300 |" in api.artifact("batches")
        assert "secret" not in str([events, api.ask("artifacts"), api.ask("logs")])

    sh(teammate, "git", "pull")
    sh(teammate, "dvc", "pull")
    assert "batches/one" not in sh(teammate, "git", "ls-files")
    for name in ("models/one.comite", "data/scored/one/moved.csv"):
        assert (teammate / name).read_bytes() == (root / name).read_bytes()


def test_runs_never_overlap_and_after_a_kill_they_go_on_with_no_backlog(tmp_path):
    root = toy_study(tmp_path / "study", HELD)
    with team_server(tmp_path / "server") as api:
        joined = api.settings
        with schedule(root, api, **joined) as process:
            wait_until((tmp_path / "started").exists)
            assert "Another run" in sh(root, "comite", "run", status=1)
            assert "Another schedule" in sh(root, "comite", "schedule", "--every", "1h", status=1)
            wait_until(lambda: api.runs("Late"))
            assert (tmp_path / "started").read_text() == "\n"
            others = descendants(process)
            process.kill()
            wait_until(lambda: all(map(ended, others)))
        (tmp_path / "go").touch()
        with schedule(root, api, **joined) as process:
            wait_until(lambda: api.runs("Completed"))
            assert not api.runs("Late")
            process.terminate()
            assert process.wait(240) == 0
        assert api.ask("deployments")[0]["paused"]


def test_the_server_wants_its_password_and_sigterm_ends_it_with_the_current_run(tmp_path):
    root = toy_study(tmp_path / "study", "touch ../started; exec sleep 900")
    with schedule(root, api := own_api(root), ALL_PROXY=f"socks5://127.0.0.1:{free_port()}") as process:
        wait_until((tmp_path / "started").exists)
        with pytest.raises(HTTPError, match="401"):
            urlopen(f"http://127.0.0.1:{api.port}/api/deployments/filter", b"{}")
        assert (
            api.password_file.stat().st_mode & 0o077 == 0 == api.password_file.parent.stat().st_mode & 0o077
        )
        assert api.settings["PREFECT_API_AUTH_STRING"] not in (tmp_path / "schedule.log").read_text()
        other = toy_study(tmp_path / "other")
        assert "not free" in sh(other, "comite", "schedule", "--every", "1h", "--port", api.port, status=1)
        others = descendants(process)
        process.terminate()
        assert process.wait(240) == 0
        wait_until(lambda: all(map(ended, others)))


def test_two_folders_of_one_name_both_run_on_one_server(tmp_path):
    first, second = (toy_study(tmp_path / owner / "study") for owner in ("first", "second"))
    with (
        team_server(tmp_path / "server") as api,
        schedule(first, api, **api.settings),
        schedule(second, api, **api.settings),
    ):
        wait_until(lambda: all((root / "reports/summary.md").exists() for root in (first, second)))
        plain, suffixed = sorted(deployment["name"] for deployment in api.ask("deployments"))
        assert plain == "study" and suffixed.startswith("study-")


def test_prefect_yaml_runs_the_study_in_a_work_pool(tmp_path):
    root = toy_study(tmp_path / "my study")
    with team_server(tmp_path / "server") as api:
        joined = api.settings
        sh(root, "prefect", "work-pool", "create", "comite", "--type", "process", **joined)
        sh(root, "prefect", "--no-prompt", "deploy", "--all", **joined)
        sh(root, "prefect", "deployment", "run", "comite/nightly", **joined)
        command = ("prefect", "worker", "start", "--pool", "comite")
        with running(tmp_path, tmp_path / "worker.log", *command, **joined) as worker:
            wait_until(lambda: api.runs("Completed", "Failed", "Crashed"))
            worker.terminate()
            worker.wait(60)
        assert len(api.runs("Completed")) == 1
    assert "46 lines" in (root / "reports/summary.md").read_text()
