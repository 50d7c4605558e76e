"""A job's finished tasks, on disk: memory holds few, and an interrupted stage need not repeat them."""

import json
import pickle
import shutil
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from comite.study.artifacts import replacing
from comite.study.hashes import bytes_hash

FOLDER = Path(".dvc/tmp/comite-tasks")  # never shared or versioned, so only our own pickles are read
_WORTH_KEEPING = 2.0  # seconds of work


class Checkpoints(Sequence[Any]):
    """Results by their task's number. Those of a short job never touch the disk."""

    def __init__(self, stage: str, cause: Any, total: int) -> None:
        self.folder = FOLDER / stage / bytes_hash(json.dumps(cause, sort_keys=True).encode())
        self._total, self._held = total, dict[int, Any]()
        self._since: float | None = None

    def has(self, number: int) -> bool:
        """Whether an earlier run finished the task. A file that a power cut damaged does not count."""
        try:
            self[number]
        except (OSError, EOFError, pickle.UnpicklingError):
            return False
        return True

    def add(self, number: int, result: Any) -> None:
        self._held[number] = result
        if self._since is None:
            self._since = time.monotonic()

    def is_due(self, seconds_a_task: float) -> bool:
        return self._since is not None and time.monotonic() - self._since + seconds_a_task > _WORTH_KEEPING

    def save(self) -> None:
        while self._held:
            number, result = self._held.popitem()
            with replacing(self.folder / str(number)) as partial:
                partial.write_bytes(pickle.dumps(result))

    def discard(self) -> None:
        self._held.clear()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __len__(self) -> int:
        return self._total

    def __getitem__(self, number: Any) -> Any:
        if number >= self._total:
            raise IndexError(number)
        return (
            self._held[number]
            if number in self._held
            else pickle.loads((self.folder / str(number)).read_bytes())
        )


def discard_others(stage: str, wanted: Collection[Checkpoints]) -> None:
    for folder in set((FOLDER / stage).glob("*")) - {own.folder for own in wanted}:
        shutil.rmtree(folder, ignore_errors=True)
