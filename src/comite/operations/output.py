"""Read what a stage prints, as it prints it. DVC gives a stage this process's own output streams."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

import psutil

STREAMS = (1, 2)


@contextmanager
def watch_output(log: Callable[[str], object]) -> Iterator[None]:
    """Pass each line that child processes print to `log`, and on to stderr. They end with the block."""
    sys.stdout.flush()
    earlier = set(psutil.Process().children(recursive=True))
    leaders = {child.pid for child in earlier}  # a helper with a session of its own keeps what it starts
    originals = [os.dup(stream) for stream in STREAMS]
    reading, writing = os.pipe()
    reader = threading.Thread(target=copy_context().run, args=(_relay, reading, originals[1], log))
    reader.start()
    try:
        for stream in STREAMS:
            os.dup2(writing, stream)
        yield
    finally:
        for child in set(psutil.Process().children(recursive=True)) - earlier:
            with suppress(psutil.NoSuchProcess, ProcessLookupError):
                if os.getsid(child.pid) not in leaders:
                    child.kill()
        for stream, original in zip(STREAMS, originals, strict=True):
            os.dup2(original, stream)
        os.close(writing)
        reader.join()
        for original in originals:
            os.close(original)


def _relay(source: int, terminal: int, log: Callable[[str], object]) -> None:
    with os.fdopen(source, "rb") as lines:
        for line in lines:
            log(line.decode(errors="replace").rstrip())
            with suppress(OSError):  # a closed terminal must not stop the stage
                os.write(terminal, line)
