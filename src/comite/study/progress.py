"""Tell how far long work has come, in plain lines that suit a terminal and a log alike."""

import threading
import time
from collections.abc import Callable
from typing import Self

_SECONDS, _MOST_SECONDS = 5.0, 60.0  # between two lines; the gap grows with the time taken


class Progress:
    """Speaks from a thread of its own, since one step may take minutes."""

    def __init__(self, say: Callable[[str], None], total: int, unit: str) -> None:
        self.say, self.total, self.unit = say, total, unit
        self.subject, self.done, self._timed = "", 0, 0
        self._start = self._last = time.monotonic()
        self._ended = threading.Event()

    def __enter__(self) -> Self:
        threading.Thread(target=self._report, daemon=True).start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._ended.set()

    def advance(self, steps: int = 1, reused: bool = False) -> None:
        self.done += steps
        if not reused:
            self._timed, self._last = self._timed + steps, time.monotonic()

    @property
    def pace(self) -> float:
        """Seconds a step."""
        return (self._last - self._start) / max(self._timed, 1)

    def line(self) -> str:
        now = time.monotonic()
        left = self.pace * (self.total - self.done) - (now - self._last)
        when = f"about {_duration(left)} left" if left > 0 else f"{_duration(now - self._start)} so far"
        return ", ".join(
            filter(None, [self.subject, f"{self.done:,} of {self.total:,} {self.unit} done", when])
        )

    def _report(self) -> None:
        while not self._ended.wait(min(max((time.monotonic() - self._start) / 5, _SECONDS), _MOST_SECONDS)):
            self.say(self.line())


def _duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
