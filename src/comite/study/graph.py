"""What dvc.yaml says of comite's own stages. It alone states which data and which source a stage uses."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from comite.experiment.catalogue import FAMILIES
from comite.study.project import PARAMS, PIPELINE
from comite.yaml_files import read_yaml

SOURCE = Path("src/comite")
_STARTER = ".dvc/stage.sh"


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
    """In the file's order, without importing DVC, which would double a stage's start-up.

    A user's own stages are DVC's affair, whatever their form.
    """
    stages = []
    for name, body in read_yaml(root / PIPELINE)["stages"].items():
        own = body.get("do", body)
        if _STARTER not in str(own.get("cmd")):
            continue
        if "foreach" in body:
            written = read_yaml(root / PARAMS).get("evaluate") or ()
            stages += [_stage(f"{name}@{family}", own, family) for family in FAMILIES if family in written]
        else:
            stages.append(_stage(name, own, ""))
    return {stage.name: stage for stage in stages}


def _stage(name: str, body: dict[str, Any], key: str) -> Stage:
    def listed(*sections: str) -> list[str]:
        entries = (entry for section in sections for entry in body.get(section, []))
        return [
            (entry if isinstance(entry, str) else next(iter(entry))).replace("${key}", key)
            for entry in entries
        ]

    return Stage(
        name, [*map(Path, listed("deps"))], [*map(Path, listed("outs", "metrics"))], listed("params")
    )
