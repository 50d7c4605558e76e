"""Kills and a full disk, with real processes."""

import fcntl
import json
import os
import random
import re
import resource
import signal
import subprocess
import sys
import time

import pytest
from dvc.repo import Repo

from comite.study.__main__ import STAGE_LOCK
from comite.study.audit import audit
from comite.study.graph import read_stages
from comite.study.recovery import RWLOCK, repair
from tests.pipeline.projects import BIN, jobs_computed

KILLS_A_RUN = 4


def test_a_stage_waits_for_an_earlier_one_and_ends_when_dvc_is_killed(finished):
    with (finished / STAGE_LOCK).open("w") as earlier:
        fcntl.lockf(earlier, fcntl.LOCK_EX)
        dvc = finished.start(BIN / "dvc", "repro", "--force", "ingest")
        _read_until(dvc, "Waiting for a stage")
        dvc.kill()
        assert dvc.communicate(timeout=120)[0] == ""  # the pipe closes only when the stage has ended too


def test_wherever_dvcs_files_are_cut_it_starts_after_a_repair(finished, monkeypatch):
    monkeypatch.chdir(finished.root)
    whole = (finished / "dvc.lock").read_bytes()
    repair(finished.root)
    assert (finished / "dvc.lock").read_bytes() == whole
    for length in (0, *random.Random(0).sample(range(3000), 6)):
        (finished / "dvc.lock").write_bytes(whole[:length])
        (finished / RWLOCK).write_text('{"read": {"da')
        repair(finished.root)
        with Repo(str(finished.root)) as repo:
            assert "report" in repo.status()


def test_a_lock_counts_only_while_the_command_that_took_it_runs(tmp_path):
    def survives(pid, cmd):
        (tmp_path / RWLOCK).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / RWLOCK).write_text(json.dumps({"write": {"data/pools": {"pid": pid, "cmd": cmd}}}))
        repair(tmp_path)
        return (tmp_path / RWLOCK).exists()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-uc", "print(); input()", "repro"], **pipes) as dvc,
        subprocess.Popen(["cat"], **pipes) as other,
    ):
        dvc.stdout.readline()
        assert survives(dvc.pid, "-c repro")
        assert not survives(dvc.pid, "dvc pull")
        assert not survives(other.pid, "dvc repro")
        assert not survives(os.getpid(), "dvc repro")
        dvc.kill()
        os.waitid(os.P_PID, dvc.pid, os.WEXITED | os.WNOWAIT)  # dead, but not reaped
        assert not survives(dvc.pid, "-c repro")


@pytest.mark.slow
def test_after_a_full_disk_comite_run_finishes_with_the_same_bytes(original, tmp_path):
    project = original.clone(tmp_path / "clone")
    (project / "dvc.lock").unlink()
    dvc = project.start(BIN / "dvc", "repro")
    first = _read_until(dvc, "pools: ")
    resource.prlimit(
        dvc.pid, resource.RLIMIT_FSIZE, (0, 0)
    )  # from now on it can open files, but not fill them
    first += dvc.stdout.read()
    assert dvc.wait() != 0
    second = project.comite("run")
    assert "evaluate@epr" in dict(jobs_computed(second))
    assert not set(jobs_computed(first)) & set(jobs_computed(second))
    assert project.hashes() == original.hashes()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20 // KILLS_A_RUN))
def test_kills_at_random_points_recover_to_the_same_bytes(original, tmp_path, seed):
    chance = random.Random(seed)
    project = original.clone(tmp_path / "clone")
    project.env["COMITE_WORKERS"] = "2"
    (project / "dvc.lock").unlink()
    stages, output = list(read_stages(project.root)), ""
    for target in sorted(chance.sample(range(len(stages)), KILLS_A_RUN)):
        output += _run_and_kill(project, stages[target:], chance)
        repair(project.root)  # as `comite run` does first
    output += project.dvc("repro")

    assert project.hashes() == original.hashes()
    assert audit(project.root).faults == []
    computed = jobs_computed(output)
    assert len(computed) == len(set(computed))


def _run_and_kill(project, stages, chance):
    """Kill DVC, or all its processes, soon after a stage's start, first base or end."""
    moment = chance.choice([r"Running stage '{}'", r"{}: ", r"{}: \d+ computed"])
    dvc = project.start(BIN / "dvc", "repro", start_new_session=True)
    output = _read_until(dvc, moment.format(f"({'|'.join(stages)})") + "|Running stage 'report'")
    time.sleep(chance.uniform(0, 0.3))
    chance.choice([os.kill, os.killpg])(dvc.pid, signal.SIGKILL)
    output += dvc.stdout.read()
    assert dvc.wait() == -signal.SIGKILL, output
    return output


def _read_until(process, cue):
    output = ""
    for line in process.stdout:
        output += line
        if re.match(cue, line):
            return output
    raise AssertionError(f"It ended without {cue!r}:\n{output}")
