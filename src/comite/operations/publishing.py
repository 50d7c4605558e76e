"""Show a run's results in Prefect. The server gets names and scores, and never a cell or a class's label."""

import json
from collections.abc import Iterable
from pathlib import Path

from prefect.artifacts import create_markdown_artifact

from comite.study.project import METRICS


def publish(root: Path) -> None:
    if (root / METRICS).exists():
        studies = json.loads((root / METRICS).read_bytes())
        parts = [
            f"## {study}\n\nAccuracy in per cent.\n\n{_accuracies(bases)}" for study, bases in studies.items()
        ]
        create_markdown_artifact("\n\n".join(parts), key="results")


def _accuracies(bases: dict[str, dict[str, float]]) -> str:
    methods = list(dict.fromkeys(method for scores in bases.values() for method in scores))
    return _table(["base", *methods], ([base, *map(scores.get, methods)] for base, scores in bases.items()))


def _table(header: list[str], rows: Iterable[Iterable[object]]) -> str:
    def line(cells: Iterable[object]) -> str:
        texts = (
            "" if cell is None else f"{cell:.4g}" if isinstance(cell, float) else str(cell) for cell in cells
        )
        return "| " + " | ".join(text.replace("|", "\\|") for text in texts) + " |"

    return "\n".join(map(line, [header, ["---"] * len(header), *rows]))
