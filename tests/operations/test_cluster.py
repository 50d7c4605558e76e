import re
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests.operations.processes import free_port, listening, running, sh, wait_until
from tests.operations.studies import copy_checkout

pytestmark = pytest.mark.slow
pytest.importorskip("distributed")

# Loaded by each worker: it counts its tasks in its own folder, and once doomed is killed as it starts one.
PRELOAD = """
import os
from distributed import WorkerPlugin

class Tally(WorkerPlugin):
    def transition(self, key, start, finish, **_):
        if finish == "executing":
            with open("tasks", "a") as tally:
                tally.write(".")
            if os.path.exists("doomed"):
                os.kill(os.getpid(), 9)

async def dask_setup(worker):
    await worker.plugin_add(Tally(), name="tally")
"""


@contextmanager
def cluster(folder, *workers):
    """A scheduler, and a worker for each set of variables. Each is in an empty folder of its own."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        stack.enter_context(running(folder, folder / "log", "dask", "scheduler", "--port", port, *loopback))
        wait_until(lambda: listening(port))
        processes = []
        for number, settings in enumerate(workers):
            (home := folder / f"worker{number}").mkdir()
            (home / "tally.py").write_text(PRELOAD)
            options = ("--nthreads", 1, "--no-nanny", "--local-directory", ".", "--preload", "tally.py")
            command = ("dask", "worker", address, *options, *loopback)
            processes.append(stack.enter_context(running(home, home / "log", *command, **settings)))
            wait_until(lambda log=home / "log": "Registered to" in log.read_text())
        yield address, processes


def test_two_workers_give_the_same_bytes_as_one_local_core_also_when_one_is_killed(tmp_path, finished):
    project = finished.copy(tmp_path / "study")
    with cluster(tmp_path, {}, {}) as (address, workers):
        assert "up to date" in sh(project.root, "dvc", "status", COMITE_SCHEDULER=address)
        output = sh(project.root, "comite", "run", "--force", "--scheduler", address)
        assert set(re.findall(r"(\d+) reused", output)) == {"0"}
        assert all(len((tmp_path / f"worker{number}/tasks").read_text()) > 5 for number in (0, 1))
        assert project.hashes() == finished.hashes()

        (tmp_path / "worker0/doomed").touch()
        again = ("dvc", "repro", "--force", "--single-item", "pools")
        assert "2 computed" in sh(project.root, *again, COMITE_FORCE="1", COMITE_SCHEDULER=address)
        assert [worker.poll() for worker in workers] == [-9, None]
    assert project.hashes() == finished.hashes()


def test_a_worker_with_other_code_is_refused(tmp_path):
    other = copy_checkout(tmp_path / "other") / "src"
    (other / "comite/trees/__init__.py").write_text('"""Another version."""\n')
    script = "from comite.study.parallel import run_tasks; list(run_tasks(abs, [(-1,)]))"
    with cluster(tmp_path, {"PYTHONPATH": str(other)}) as (address, _):
        output = sh(tmp_path, sys.executable, "-c", script, status=1, COMITE_SCHEDULER=address)
    assert "would give other results: it has comite-source" in output
