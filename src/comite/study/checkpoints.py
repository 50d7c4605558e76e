"""A job's finished tasks, on disk: memory holds few, and an interrupted stage need not repeat them."""

import json
import pickle
import shutil
import time
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from comite.study.artifacts import replacing
from comite.study.hashes import bytes_hash, file_hash

FOLDER = Path(".dvc/tmp/comite-tasks")  # never shared or versioned, so only our own pickles are read
_WORTH_KEEPING = 2.0  # seconds of work


class Checkpoints(Sequence[Any]):
    """Results by their task's number. Those of a short job never touch the disk."""

    def __init__(self, stage: str, cause: Any, total: int) -> None:
        self.folder = FOLDER / stage / bytes_hash(json.dumps(cause, sort_keys=True).encode())
        self._total, self._held = total, dict[int, Any]()
        self._since: float | None = None
        # A file is named by its task and its hash, so one that a power cut damaged does not count.
        whole = (file for file in self.folder.glob("[0-9]*") if file.suffix == f".{file_hash(file)}")
        self._saved = {int(file.stem): file for file in whole}
        self.n_reused = len(self._saved)

    def has(self, number: int) -> bool:
        """Whether an earlier run finished the task."""
        return number in self._saved

    def add(self, results: dict[int, Any]) -> None:
        self._held |= results
        if self._since is None:
            self._since = time.monotonic()

    def is_due(self, seconds_a_task: float) -> bool:
        return self._since is not None and time.monotonic() - self._since + seconds_a_task > _WORTH_KEEPING

    def save(self) -> None:
        while self._held:
            number, result = self._held.popitem()
            content = pickle.dumps(result)
            self._saved[number] = self.folder / f"{number}.{bytes_hash(content)}"
            with replacing(self._saved[number]) as partial:
                partial.write_bytes(content)
        self._since = None

    def discard(self) -> None:
        self._held.clear()
        shutil.rmtree(self.folder, ignore_errors=True)

    def __len__(self) -> int:
        return self._total

    def __getitem__(self, number: Any) -> Any:
        if number >= self._total:
            raise IndexError(number)
        return self._held[number] if number in self._held else pickle.loads(self._saved[number].read_bytes())


def discard_others(stage: str, wanted: Collection[Checkpoints]) -> None:
    for folder in set((FOLDER / stage).glob("*")) - {own.folder for own in wanted}:
        shutil.rmtree(folder, ignore_errors=True)
