import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from comite.errors import ComiteError
from comite.operations.launch import PLAIN_FLOW
from comite.operations.pipeline import open_pipeline
from comite.operations.template import FLOW
from comite.study.hashes import file_hash
from tests.operations.processes import descendants, ended, environment, running, sh, wait_until
from tests.operations.studies import TOY_PIPELINE, edit_flow, reproduce, tiny_study, toy_study
from tests.pipeline.projects import CHECKOUT, Project


def test_a_transient_error_is_retried_and_a_second_run_does_nothing(tmp_path):
    root = toy_study(tmp_path / "a study? #1", "echo try >> tries; [ $(wc -l < tries) = 2 ] || exit 75")
    output = sh(root / "data", "comite", "run")
    assert output.index("[1/2] count") < output.index("trying again") < output.index("[2/2] report")
    assert "46 lines" in output and output.endswith(f"{root}/reports/index.html\n")
    again = sh(root, "comite", "run")
    assert "up to date" in again and "46 lines" in again
    assert (root / "tries").read_text() == "try\ntry\n"


@pytest.mark.parametrize(
    ("ending", "fault", "words"),
    [
        ("exit 1", ComiteError, "exit status 1"),
        ("kill -SEGV $$", ComiteError, "exit status -11"),
        ("exit 2", ComiteError, "stopped"),
        ("exit 75", ChildProcessError, "cut short"),
        ("kill -9 $$", ChildProcessError, "killed"),
    ],
)
def test_only_a_kill_or_a_transient_error_is_worth_another_try(tmp_path, ending, fault, words):
    with pytest.raises(fault, match=words):
        reproduce(toy_study(tmp_path / "study", ending), "count")


def test_a_stage_that_kept_its_old_output_runs_again_and_the_lock_notes_what_finished(tmp_path):
    root = toy_study(tmp_path / "study", "[ ! -e broken ] || exit 75")
    (root / "dvc.yaml").write_text(
        TOY_PIPELINE.replace("outs: [table.md]", "outs: [{table.md: {persist: true}}]")
    )
    reproduce(root, "count")
    Project(root).add_base("one", rows=50)
    (root / "broken").touch()
    with pytest.raises(KeyboardInterrupt), open_pipeline(root) as pipeline:
        with pytest.raises(ChildProcessError):
            pipeline.reproduce("count")
        (root / "broken").unlink()
        assert pipeline.reproduce("count")
        raise KeyboardInterrupt
    assert "51 lines" in (root / "table.md").read_text() and not reproduce(root, "count")


@pytest.mark.parametrize("shell", ["/bin/false", "/usr/sbin/nologin", "/no/such/shell"])
def test_an_account_needs_no_login_shell(tmp_path, monkeypatch, shell):
    monkeypatch.setenv("SHELL", shell)
    assert reproduce(toy_study(tmp_path / "study"), "count")
    assert os.environ["SHELL"] == shell


@pytest.mark.parametrize("command", [["run"], ["schedule", "--every", "1h"], ["init", "other"]])
def test_a_full_disk_gets_one_line(tmp_path, command):
    done = subprocess.run(
        ["comite", *command],
        cwd=toy_study(tmp_path / "study"),
        env=environment(PYTHONDONTWRITEBYTECODE="1"),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
    )
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "Make room" in done.stderr


def test_the_generated_flow_counts_as_unedited():
    assert file_hash(CHECKOUT / FLOW) == PLAIN_FLOW


@pytest.mark.slow
def test_a_bug_in_a_stage_fails_at_once(tmp_path):
    root = toy_study(tmp_path / "study", f"echo try >> tries; exec {sys.executable} -c 1/0")
    assert "ZeroDivisionError" in sh(root, "comite", "run", status=1)
    edit_flow(root)
    assert "ZeroDivisionError" in sh(root, "comite", "run", status=1)
    assert (root / "tries").read_text() == "try\ntry\n"


@pytest.mark.slow
@pytest.mark.parametrize(("spelling", "locale"), [("utf-8", "C"), ("utf-8", "latin"), ("latin-1", "latin")])
def test_an_accented_folder_runs_in_any_locale(tmp_path, finished, spelling, locale):
    if locale == "latin":
        if not Path("/usr/share/i18n/locales/pt_BR").exists():
            pytest.skip("needs the locales package")
        sh(tmp_path, "localedef", "-i", "pt_BR", "-f", "ISO-8859-1", tmp_path / locale)
    project = finished.copy(tmp_path / os.fsdecode("São Paulo".encode(spelling)))
    edit_flow(project.root)
    project.add_base("two", rows=50)
    output = sh(project.root, "comite", "run", LC_ALL=locale, LOCPATH=str(tmp_path), PYTHONUTF8="0")
    assert "report: 1 computed" in output and "Traceback" not in output and (project / "hooked").exists()


def test_a_folder_that_no_encoding_at_hand_can_name_is_refused(tmp_path):
    root = toy_study(tmp_path / "study").rename(tmp_path / os.fsdecode("São".encode("latin-1")))
    assert sh(root, "comite", "run", status=1, LC_ALL="C.UTF-8").endswith("Rename it.\n")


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
