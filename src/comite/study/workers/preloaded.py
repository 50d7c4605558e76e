"""Import the libraries and comite once a run. That takes 3 s, more than most stages of a small study.

A server imports them, and forks for each stage. The process that DVC starts hands that fork its streams,
folder and environment, and exits as it does. Once comite's source has changed, the server turns stages
away, and they read it afresh, as they do under `dvc repro`.
"""

import atexit
import gc
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path

ADDRESS = "COMITE_PRELOADED"  # the variable that names the server's socket
MODULES = (
    *(
        "pyarrow.parquet",
        "scipy.stats",
        "sklearn.ensemble",
        "comite.study.__main__",
        "comite.study.workers.arrow",
    ),
    *(f"comite.experiment.{name}" for name in ("evaluation", "shared_pruning", "shared_selection")),
)
LATER_MODULES = (  # in steps, since a stage that has ended waits for the current one
    *("comite.study.workers.compiling", "comite.stacking.stacking"),
    *("matplotlib", "matplotlib.text", "matplotlib.figure"),
    *("matplotlib.backends.backend_svg", "matplotlib.backends.backend_pdf", "fontTools.subset"),
    "comite.report.stage",
)
STREAMS = (0, 1, 2)
_REFUSED = b"no"


@contextmanager
def preloading(root: Path) -> Iterator[dict[str, str]]:
    """Start the server, and give the variables that lead stages to it. Only on Linux is a fork safe."""
    with tempfile.TemporaryDirectory(prefix="comite-") as private, socket.socket(socket.AF_UNIX) as listener:
        if sys.platform != "linux" or not _listens(listener, address := f"{private}/stages"):
            yield {}
            return
        command = [sys.executable, "-P", "-u", "-m", __name__, str(listener.fileno())]
        # Its input closes when this process ends, however it ends.
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, pass_fds=[listener.fileno()], cwd=root
        ) as server:
            listener.close()  # so that a stage is refused, and runs by itself, if the server dies
            try:
                yield {ADDRESS: address}
            finally:
                server.terminate()


def _listens(listener: socket.socket, address: str) -> bool:
    with suppress(OSError):  # a socket's path must be short
        listener.bind(address)
        listener.listen()
        return True
    return False


def delegate(stage: str) -> int | None:
    """Have the server run a stage. Returns the exit status, or None if no server will."""
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ.pop(ADDRESS))
            socket.send_fds(server, [b"."], STREAMS)
            server.sendall(json.dumps([stage, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
            reply = server.recv(16)
        except (KeyError, OSError):
            return None
    return None if reply == _REFUSED else int(reply or 128 + signal.SIGKILL)


def _serve(listener: socket.socket) -> str:
    """Returns only in a fork, with the stage that it is to run."""
    address = Path(listener.getsockname())

    def end_with_parent() -> None:
        os.read(0, 1)
        with suppress(OSError):
            address.unlink()
            address.parent.rmdir()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
    from comite.study.hashes import PACKAGE
    from comite.study.watch import Watch

    source = Watch([PACKAGE])
    _preload()
    spare_work = _spare_work()
    while True:
        client = listener.accept()[0]
        if source.changed(source.files()):
            with client, suppress(OSError):
                client.sendall(_REFUSED)
            continue
        if not (fork := os.fork()):
            listener.close()
            return _take_over(client)
        while not os.waitid(os.P_PID, fork, os.WEXITED | os.WNOHANG | os.WNOWAIT) and next(spare_work, None):
            gc.freeze()
        status = os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1])
        with client, suppress(OSError):
            client.sendall(b"%d" % (status if status >= 0 else 128 - status))


def _preload() -> None:
    gc.disable()  # importing makes many objects and frees few
    from comite.study import versions
    from comite.study.graph import read_stages
    from comite.study.params import load_params

    for module in MODULES:
        import_module(module)
    import_module("numba").njit(lambda: 0)()  # Numba loads most of itself at its first call
    with suppress(Exception):  # these fill caches. The stage will name any fault
        versions.installed(Path())
        read_stages(Path())
        load_params(Path())
    gc.freeze()
    gc.set_threshold(50_000)  # a stage imports more
    gc.enable()


def _spare_work() -> Iterator[object]:
    """The first stages use one core. On another, load what each later stage would, a step at a time."""
    from comite.study.parallel import local_cores
    from comite.study.params import load_params
    from comite.study.workers import ahead

    with suppress(Exception):  # the stage will name any fault
        if local_cores() > 1:
            for use in ahead.uses(load_params(Path())):
                if use != "auto" and ahead.is_compiled(use):  # Auto's fit takes longer than it would save
                    ahead.call_kernels(use)
                    yield use
            yield from map(import_module, LATER_MODULES)


def _take_over(client: socket.socket) -> str:
    """Stand in for the process that DVC started, and end if it does."""
    try:
        for theirs, ours in zip(socket.recv_fds(client, 1, len(STREAMS))[1], STREAMS, strict=True):
            os.dup2(theirs, ours)
            os.close(theirs)
        stage, folder, environment = json.loads(client.makefile("rb").readline())
    except (OSError, ValueError):  # it was killed while it waited
        os._exit(1)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def watch() -> None:
        with suppress(OSError):
            client.recv(1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
    return stage


def _leave(status: list[int]) -> None:
    """Taking the inherited modules apart would copy every page, and take longer than a small stage."""
    if status:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(*status)


if __name__ == "__main__":
    ended: list[int] = []
    atexit.register(_leave, ended)  # the first, so it comes after the libraries' own
    name = _serve(socket.socket(fileno=int(sys.argv[1])))
    ended.append(import_module("comite.study.__main__").main(name))
