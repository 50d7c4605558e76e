"""What dvc.yaml says of each stage. It alone states which data and which source a stage uses."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comite.study.project import PIPELINE, read_yaml

SOURCE = Path("src/comite")


@dataclass(frozen=True)
class Stage:
    name: str
    deps: list[Path]
    outs: list[Path]
    params: list[str]

    @property
    def source(self) -> list[Path]:
        """Relative to the package. Empty outside the checkout, where there is no source to depend on."""
        return [dep.relative_to(SOURCE) for dep in self.deps if dep.is_relative_to(SOURCE)]

    @property
    def data(self) -> list[Path]:
        return [dep for dep in self.deps if not dep.is_relative_to(SOURCE)]


def read_stages(root: Path) -> dict[str, Stage]:
    """In the file's order, without importing DVC, which would double a stage's start-up."""
    stages = []
    for name, body in read_yaml(root / PIPELINE)["stages"].items():
        if "foreach" in body:
            stages += [
                _stage(f"{name}@{key}", body["do"], key, item) for key, item in body["foreach"].items()
            ]
        else:
            stages.append(_stage(name, body, "", {}))
    return {stage.name: stage for stage in stages}


def _stage(name: str, body: dict[str, Any], key: str, item: dict[str, str]) -> Stage:
    values = {"key": key, **{f"item.{field}": value for field, value in item.items()}}

    def listed(*sections: str) -> list[str]:
        entries = (entry for section in sections for entry in body.get(section, []))
        texts = (entry if isinstance(entry, str) else next(iter(entry)) for entry in entries)
        filled = (
            re.sub(r"\$\{(.+?)\}", lambda match: values.get(match[1], match[0]), text) for text in texts
        )
        return list(dict.fromkeys(filled))

    return Stage(
        name, [*map(Path, listed("deps"))], [*map(Path, listed("outs", "metrics"))], listed("params")
    )
