import os
import signal

import pytest

from tests.operations.processes import descendants, ended, free_port, running, sh, wait_until
from tests.operations.studies import tiny_study, toy_study


def test_a_passing_fault_is_retried_and_a_second_run_does_nothing(tmp_path):
    root = toy_study(tmp_path / "a study? #1", "echo try >> tries; [ $(wc -l < tries) = 2 ] || exit 1")
    output = sh(root / "data", "comite", "run")
    assert output.index("[1/2] count") < output.index("trying again") < output.index("[2/2] report")
    assert "46 lines" in output and output.endswith(f"{root}/reports/index.html\n")
    again = sh(root, "comite", "run")
    assert "up to date" in again and "46 lines" in again
    assert (root / "tries").read_text() == "try\ntry\n"


@pytest.mark.slow
def test_the_same_bytes_as_dvc_repro(tmp_path, finished):
    project = tiny_study(tmp_path / "study")
    sh(project.root, "comite", "run", "--workers", "2")
    assert project.hashes() == finished.hashes()
    assert "up to date" in sh(project.root, "dvc", "status")


@pytest.mark.slow
def test_a_failed_validation_is_not_retried(tmp_path, finished):
    project = finished.copy(tmp_path / "study")
    with (project / "data/raw/one.csv").open("a") as table:
        table.write("5000,1,red,low\n")
    output = sh(project.root, "comite", "run", status=1)
    assert output.count("Error in validate") == 1 and "5000" in output
    assert "trying again" not in output and "Traceback" not in output


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_one_run_at_a_time_and_a_stopped_run_leaves_nothing_in_the_way(tmp_path, how):
    # Like the real stages, this one ends when its parent does.
    root = toy_study(
        tmp_path / "study", "echo >> started; until [ -e go ]; do kill -0 $PPID || exit; sleep 0.1; done"
    )
    with running(root, tmp_path / "log", "comite", "run") as run:
        wait_until((root / "started").exists)
        assert "Another run is at work" in sh(root, "comite", "run", status=1)
        others = descendants(run)
        (os.killpg if how == signal.SIGINT else os.kill)(run.pid, how)  # Ctrl-C goes to the whole group
        assert run.wait(240) != 0
        wait_until(lambda: all(map(ended, others)))
    assert (root / "started").read_text() == "\n" and "Traceback" not in (tmp_path / "log").read_text()
    (root / "go").touch()
    assert "46 lines" in sh(root, "comite", "run")


@pytest.mark.slow
def test_a_run_needs_neither_its_configured_server_nor_a_working_proxy(tmp_path):
    nowhere = f"http://127.0.0.1:{free_port()}"
    root = toy_study(tmp_path / "study")
    output = sh(
        root, "comite", "run", PREFECT_API_URL=f"{nowhere}/api", http_proxy=nowhere, no_proxy="", NO_PROXY=""
    )
    assert "does not answer" in output and "46 lines" in output
