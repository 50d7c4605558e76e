"""Share out work that must stay on this machine, or that holds too much to be sent to a worker."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, redirect_stdout
from io import StringIO
from typing import Any, TypeVar

from comite.study.parallel import in_order, worker_count
from comite.study.workers.local import CAN_FORK, LocalWorkers

Result = TypeVar("Result")

_inherited: Sequence[Callable[[], Any]] = ()


def in_forks(works: Sequence[Callable[[], Result]]) -> Iterator[Result]:
    """Yield each one's result, in order. Forks inherit the work, so only the results must be picklable."""
    if not CAN_FORK or len(works) < 2 or (count := min(worker_count(), len(works))) < 2:
        yield from (work() for work in works)
        return
    global _inherited
    _inherited = works
    with closing(LocalWorkers(count)) as workers:
        _inherited = ()
        for result, printed in in_order(workers, _call, ((number,) for number in range(len(works)))):
            print(printed, end="")
            yield result


def _call(number: int) -> tuple[Any, str]:
    """With what it printed, so that lines come in the same order as on one core."""
    try:
        with redirect_stdout(StringIO()) as printed:
            return _inherited[number](), printed.getvalue()
    except Exception:
        print(printed.getvalue(), end="", flush=True)
        raise
