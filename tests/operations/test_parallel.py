"""Each case is a script, as a stage is: workers last as long as the process that started them."""

import fcntl
import sys
from functools import partial
from textwrap import dedent

import psutil
import pytest

from comite.errors import ComiteError
from comite.experiment.catalogue import FAMILIES
from comite.operations.output import watch_output
from comite.study.__main__ import STAGE_LOCK
from comite.study.parallel import worker_count
from comite.study.params import load_params
from comite.study.workers.ahead import compiling_ahead, uses
from comite.study.workers.preloaded import preloading
from tests.operations.processes import descendants, ended, running, sh, wait_until
from tests.pipeline.projects import make_project


def script(folder, functions, main):
    body = "".join(f"    {line}\n" for line in dedent(main).splitlines())
    head = "import os, time\nfrom comite.study.parallel import run_tasks\n"
    (folder / "stage.py").write_text(f"{head}{dedent(functions)}\nif __name__ == '__main__':\n{body}")
    return sys.executable, "stage.py"


@pytest.mark.parametrize("workers", ["1", "3"])
def test_results_come_in_order_on_one_thread_and_few_tasks_are_drawn_ahead(tmp_path, workers):
    command = script(
        tmp_path,
        """
        from threadpoolctl import threadpool_info
        def square(n):
            import numpy
            time.sleep(0.01 * (n % 3))
            return n * n, {pool["num_threads"] for pool in threadpool_info()}
        """,
        """
        drawn = []
        for n, result in enumerate(run_tasks(square, (drawn.append(n) or (n,) for n in range(30)))):
            assert result == (n * n, {1}) and len(drawn) <= n + 12
        print(n)
        """,
    )
    assert sh(tmp_path, *command, COMITE_WORKERS=workers) == "29\n"


def test_an_error_in_a_worker_arrives_as_itself(tmp_path):
    command = script(tmp_path, "", "list(run_tasks(int, [('1',), ('one',)]))")
    assert "ValueError: invalid literal" in sh(tmp_path, *command, status=1, COMITE_WORKERS="2")


def test_a_worker_killed_halfway_through_a_reply_is_an_error_and_no_hang(tmp_path):
    command = script(
        tmp_path,
        """
        from multiprocessing.connection import Connection
        def die(n):
            def half(pipe, reply):
                os.write(pipe.fileno(), (10**6).to_bytes(4) + b"some")
                os.kill(os.getpid(), 9)
            if n == 3:
                Connection.send = half
        """,
        """
        try:
            list(run_tasks(die, ((n,) for n in range(20))))
        except ChildProcessError as error:
            print(error)
        print(list(run_tasks(abs, [(-1,), (-2,)])))
        """,
    )
    output = sh(tmp_path, *command, COMITE_WORKERS="2")
    assert "A worker process was killed" in output and output.endswith("[1, 2]\n")


def test_workers_end_with_a_killed_parent(tmp_path):
    command = script(tmp_path, "", "list(run_tasks(time.sleep, [(900,)] * 2))")
    with running(tmp_path, tmp_path / "log", *command, COMITE_WORKERS="3") as parent:
        wait_until(lambda: len(descendants(parent)) >= 3)
        workers: list[psutil.Process] = descendants(parent)
        parent.kill()
        assert wait_until(lambda: all(map(ended, workers)))


def test_only_one_worker_compiles_a_kernel(tmp_path):
    command = script(
        tmp_path,
        """
        import numba
        @numba.njit(cache=True)
        def double(n):
            return 2 * n
        def task(n):
            return double(n), os.getpid(), sum(double.stats.cache_hits.values())
        """,
        """
        results = list(run_tasks(task, [(1,), (2,), (3,)]))
        print([r[0] for r in results], len({pid for _, pid, hits in results if not hits}))
        """,
    )
    assert sh(tmp_path, *command, COMITE_WORKERS="3", NUMBA_CACHE_DIR=str(tmp_path)) == "[2, 4, 6] 1\n"


def test_two_workers_compile_two_signatures_of_a_kernel_at_once(tmp_path):
    command = script(
        tmp_path,
        """
        import numba
        from numba.extending import overload
        def meet(n): ...
        @overload(meet)
        def wait_for_the_other(n):
            open(f"compiling {n}", "w").close()
            while sum(name.startswith("compiling ") for name in os.listdir()) < 2:
                time.sleep(0.01)
            return lambda n: n
        @numba.njit
        def kernel(n):
            return meet(n)
        def task(n):
            return kernel(n)
        """,
        "print(list(run_tasks(task, [(1,), (2.5,)])))",
    )
    assert sh(tmp_path, *command, COMITE_WORKERS="2", NUMBA_CACHE_DIR=str(tmp_path)) == "[1, 2.5]\n"


@pytest.mark.parametrize("workers", ["1", "2"])
def test_forks_give_results_lines_and_the_first_error_in_order_and_then_end(tmp_path, workers):
    command = script(
        tmp_path,
        """
        import psutil
        from comite.study.workers.forks import in_forks
        def work(n):
            time.sleep(0.05 * (n == 0))
            if n < 3:
                print("line", n)
            return 6 // (3 - n)
        """,
        """
        try:
            for result in in_forks([lambda n=n: work(n) for n in range(5)]):
                print(result)
        except ZeroDivisionError:
            print("stopped", psutil.Process().children())
        """,
    )
    assert sh(tmp_path, *command, COMITE_WORKERS=workers) == "line 0\n2\nline 1\n3\nline 2\n6\nstopped []\n"


@pytest.mark.parametrize("setting", ["0", "-1", "two", "1.5", "99999"])
def test_a_bad_worker_count_is_refused_by_name(monkeypatch, setting):
    monkeypatch.setenv("COMITE_WORKERS", setting)
    with pytest.raises(ComiteError, match="COMITE_WORKERS"):
        worker_count()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_preloaded_stage_has_its_own_streams_and_status_and_ends_with_its_caller(tmp_path):
    root = make_project(tmp_path / "study", bases=("one",)).root
    with preloading(root) as settings:
        server = max(psutil.Process().children(), key=psutil.Process.create_time)
        assert "ingest: one" in sh(root, "comite", "stage", "ingest", **settings)
        assert "no dvc.yaml" in sh(tmp_path, "comite", "stage", "ingest", status=2, **settings)
        with (root / STAGE_LOCK).open("w") as earlier:
            fcntl.lockf(earlier, fcntl.LOCK_EX)
            for victim in ("caller", "fork"):
                with running(
                    root, log := tmp_path / victim, "comite", "stage", "ingest", **settings
                ) as caller:
                    wait_until(lambda log=log: "Waiting" in log.read_text())
                    (fork,) = server.children()
                    (caller if victim == "caller" else fork).kill()
                    assert caller.wait(60) == (-9 if victim == "caller" else 128 + 9)
                    wait_until(partial(ended, fork))
        server.kill()
        wait_until(lambda: ended(server))
        assert "reused" in sh(root, "comite", "stage", "ingest", **settings)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_a_stage_runs_the_source_as_it_is_though_the_server_loaded_it_earlier(tmp_path, monkeypatch):
    project = make_project(tmp_path / "study", bases=("one",), source="copy")
    monkeypatch.setenv("PYTHONPATH", project.env["PYTHONPATH"])
    with preloading(project.root) as settings:
        project.env |= settings
        project.comite("stage", "ingest")
        project.append("src/comite/study/runner.py", "print('edited')\n")
        assert "edited" in project.comite("stage", "ingest")


def test_only_the_kernels_of_listed_methods_are_compiled_ahead(tmp_path):
    project = make_project(tmp_path / "study")
    project.set(
        "evaluate", {family: {} for family in FAMILIES} | {"baselines": {"tiny": {"methods": ["logistic"]}}}
    )
    assert uses(load_params(project.root)) == []
    project.set("evaluate.baselines.tiny.methods", ["random-forest"])
    assert uses(load_params(project.root)) == ["forests"]
    project.set("evaluate.knora.tiny.methods", ["knora-e"])
    assert uses(load_params(project.root)) == ["trees", "knora", "forests"]


@pytest.mark.slow
def test_kernels_are_compiled_ahead_only_once(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("COMITE_WORKERS", "2")
    project = make_project(tmp_path / "study")
    project.set("evaluate.auto.tiny.methods", ["auto"])
    with compiling_ahead(params := load_params(project.root)):
        with watch_output(len):  # a stage's end must spare the workers that began during it
            wait_until(lambda: list(tmp_path.glob("trees-*/*.nbc")))
        wait_until(lambda: len(list(tmp_path.glob("compiled-*"))) == len(uses(params)))
    assert len(list(tmp_path.glob("trees-*/*._train-*.nbc"))) == 2
    assert list(tmp_path.glob("features-*/*._gains-*.nbc"))
    assert all(list(tmp_path.glob(f"{package}-*/*.nbc")) for package in ("trees", "selection", "boosting"))
    before = psutil.Process().children()
    with compiling_ahead(params):
        assert psutil.Process().children() == before
