"""Tiny scratch projects, with the repository's own dvc.yaml, for tests against real Git and DVC."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import chdir
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal
from unittest.mock import patch

import numpy as np
from ruamel.yaml import YAML

from comite.experiment.catalogue import FAMILIES
from comite.study import project as layout
from comite.study import versions
from comite.study.graph import read_stages
from comite.study.hashes import file_hash
from comite.study.runner import run_stage
from comite.study.workers.preloaded import preloading
from comite.yaml_files import read_yaml

UP_TO_DATE = "Data and pipelines are up to date."
CHECKOUT = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
COPIED = (
    *(
        "batches/README.md",
        "dvc.yaml",
        ".dvcignore",
        ".gitattributes",
        ".gitignore",
        "flows/study.py",
        "methods/README.md",
        "prefect.toml",
    ),
    *(".dvc/config", ".dvc/stage.sh", ".dvc/.gitignore"),
)
PARAMS = {
    "ingest": {},
    "folds": {"tiny": {"bases": [], "repeats": 2, "folds": 3, "seed": 7}},
    "pools": {"tiny": {"rotated": {"n_members": 6}, "bagged": {"n_members": 7}}},
    "tune": {"tiny": {"k": [3, 5]}},
    "evaluate": {family: {} for family in FAMILIES if family != "custom"}
    | {
        "proposed": {"tiny": {"methods": ["proposed"]}},
        "knora": {"tiny": {"methods": ["knora-u-w"]}},
        "epr": {"tiny": {"methods": ["epr-cg"], "size": 3}},
        "baselines": {"tiny": {"methods": ["bagging"]}},
    },
    "report": {"alpha": 0.05},
}
SUITE = """\
rows: [1, null]
classes: {low: [1, null], high: [1, null]}
attributes:
  x: {type: numeric, range: [-1000, 1000]}
  y: {type: numeric, range: [-1000, 1000], missing: 5}
  colour: {type: nominal, values: [blue, green, red]}
"""


@dataclass
class Project:
    root: Path
    env: dict[str, str] = field(default_factory=lambda: {"COMITE_WORKERS": "1"})

    def __truediv__(self, path: str | Path) -> Path:
        return self.root / path

    def start(self, *command: str | Path, **options: Any) -> subprocess.Popen:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen(command, cwd=self.root, env=os.environ | self.env, **pipes, **options)

    def run(self, *command: str | Path, ok: bool = True, **options: Any) -> str:
        """What the command printed. It must succeed, or with `ok=False` fail."""
        process = self.start(*command, **options)
        output = process.communicate()[0]
        assert (process.returncode == 0) == ok, f"{command} exited with {process.returncode}:\n{output}"
        return output

    def git(self, *arguments: str, ok: bool = True) -> str:
        return self.run(
            "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", *arguments, ok=ok
        )

    def dvc(self, *arguments: str, ok: bool = True) -> str:
        return self.run(BIN / "dvc", *arguments, ok=ok)

    def repro(self) -> str:
        """`dvc repro` with the libraries imported once, which halves its time if several stages compute."""
        with patch.dict(os.environ, self.env), preloading(self.root) as settings:
            return Project(self.root, self.env | settings).dvc("repro")

    def comite(self, *arguments: str, ok: bool = True) -> str:
        return self.run(BIN / "comite", *arguments, ok=ok)

    def commit(self, message: str = "Change") -> None:
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message", message)

    def stages(self, *names: str, force: bool = False, until: str | None = None, but: tuple = ()) -> None:
        """Run some stages, or all, in this process: much quicker, but DVC knows nothing of it."""
        with chdir(self.root), patch.dict(os.environ, self.env):
            stages = read_stages(self.root)
            for name in names or [name for name in stages if name not in but]:
                run_stage(stages[name], force)
                if name == until:
                    break

    def params(self) -> dict[str, Any]:
        return read_yaml(self / layout.PARAMS)

    def set(self, key: str, value: Any) -> None:
        """Set a dotted key of params.yaml, or delete it with the value `...`."""
        section = params = self.params()
        *parents, last = key.split(".")
        for parent in parents:
            section = section.setdefault(parent, {})
        if value is ...:
            del section[last]
        else:
            section[last] = value
        YAML().dump(params, self / layout.PARAMS)

    def add_base(self, base: str, rows: int = 45, seed: int | None = None) -> None:
        """Write, or write again, a noisy table of two classes, and put it in the study."""
        rng = np.random.default_rng(list(base.encode()) if seed is None else seed)
        x, y, noise = rng.normal(size=(3, rows)).round(3)
        labels = np.where(x + y + noise > 0, "high", "low")
        cells = zip(x, ["", *y[1:]], rng.choice(["blue", "green", "red"], rows), labels, strict=True)
        lines = ["x,y,colour,level", *(",".join(map(str, row)) for row in cells)]
        (self / f"data/raw/{base}.csv").write_text("\n".join(lines) + "\n")
        (self / f"expectations/{base}.yaml").write_text(SUITE)
        self.set(f"ingest.{base}", {"file": f"data/raw/{base}.csv"})
        self.set("folds.tiny.bases", list(dict.fromkeys([*self.params()["folds"]["tiny"]["bases"], base])))

    def add_table(self, base: str, table: Any, **options: Any) -> None:
        """Any DataFrame, with its classes last and expectations that take whatever comes."""
        table.to_csv(self / f"data/raw/{base}.csv", index=False)
        classes = ", ".join(f"'{label}': [1, null]" for label in table.iloc[:, -1].unique())
        suite = f"rows: [1, null]\nclasses: {{{classes}}}\nexact_columns: false\n"
        (self / f"expectations/{base}.yaml").write_text(suite)
        self.set(f"ingest.{base}", {"file": f"data/raw/{base}.csv", **options})

    def remove_base(self, base: str) -> None:
        self.set(f"ingest.{base}", ...)
        self.set(
            "folds.tiny.bases", [name for name in self.params()["folds"]["tiny"]["bases"] if name != base]
        )

    def hashes(self) -> dict[str, str | None]:
        """Of dvc.lock and of every file under data/ and reports/, hidden ones included."""
        files = [self / layout.LOCK, *(self / "data").rglob("*"), *(self / "reports").rglob("*")]
        return {file.relative_to(self.root).as_posix(): file_hash(file) for file in files if file.is_file()}

    def copy(self, root: Path) -> "Project":
        shutil.copytree(self.root, root, symlinks=True)
        return self._at(root)

    def clone(self, root: Path, *options: str) -> "Project":
        self.git("clone", "--quiet", *options, ".", str(root))
        return self._at(root)

    def _at(self, root: Path) -> "Project":
        return Project(
            root, {name: value.replace(str(self.root), str(root)) for name, value in self.env.items()}
        )

    def append(self, path: str, text: str) -> None:
        with (self / path).open("a") as file:
            file.write(text)


def make_project(
    root: Path, bases: tuple[str, ...] = ("one", "two"), source: Literal["link", "copy", "none"] = "link"
) -> Project:
    """A committed project with the study `tiny`, not yet run.

    Its src/ is a link to the checkout's, or a copy that its commands run, or absent as after `comite init`.
    """
    project = Project(root)
    for folder in (".dvc", "batches", "data/raw", "expectations", "flows", "methods", "recipes"):
        (root / folder).mkdir(parents=True)
    for name in COPIED:
        shutil.copy(CHECKOUT / name, root / name)
    (root / "recipes/README.md").write_text("No recipes.\n")
    if source == "link":
        (root / "src").symlink_to(CHECKOUT / "src")
    elif source == "copy":
        shutil.copytree(CHECKOUT / "src/comite", root / "src/comite")
        project.env["PYTHONPATH"] = str(root / "src")
    else:
        (root / "dvc.yaml").write_text(re.sub(r"(?m)^ *- src/.*\n", "", (root / "dvc.yaml").read_text()))
    YAML().dump(PARAMS, root / layout.PARAMS)
    for base in bases:
        project.add_base(base)
    versions.refresh(root)
    project.git("init", "--quiet", "--initial-branch=main")
    project.commit("Start")
    return project


def stages_run(output: str) -> list[str]:
    return re.findall(r"Running stage '(.+)':", output)


def jobs_computed(output: str) -> list[tuple[str, str]]:
    """Each stage and job that the output shows to have been computed, rather than reused."""
    return re.findall(r"(?m)^(\S+): (\S+) \(\d+ of \d+\)$", output)
