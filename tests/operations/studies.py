"""Scratch projects for the flow: the real pipeline on tiny tables, and a toy one of two shell commands."""

import shutil
from pathlib import Path

from comite.operations.pipeline import open_pipeline
from comite.operations.template import checkout_files
from tests.operations.processes import sh
from tests.pipeline.projects import CHECKOUT, Project, make_project

TOY_PIPELINE = """\
stages:
  report:
    cmd: mkdir -p reports && cp table.md reports/summary.md && cp table.md reports/brief.md
    deps: [table.md]
    outs: [{reports/summary.md: {cache: false}}, {reports/brief.md: {cache: false}}]
  count:
    cmd: exec sh count.sh
    deps: [versions.json, data/raw/one.csv, count.sh]
    outs: [table.md]
"""
COUNT = """printf '# Results\\n\\n## Toy\\n\\n%s lines\\n' $(wc -l < data/raw/one.csv) > table.md"""


def tiny_study(root: Path) -> Project:
    project = make_project(root)
    for name, content in checkout_files(CHECKOUT).items():
        if name.startswith(("flows/", "prefect.")):
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_bytes(content)
    commit(root)
    return project


def toy_study(root: Path, first: str = "") -> Path:
    """`first` is shell code that the stage `count` runs before it counts a table's lines."""
    tiny_study(root)
    (root / "dvc.yaml").write_text(TOY_PIPELINE)
    (root / "count.sh").write_text(f"{first}\n{COUNT}\n")
    with (root / ".gitignore").open("a") as ignored:
        ignored.write("/table.md\n")
    commit(root)
    return root


def reproduce(root: Path, stage: str) -> bool:
    with open_pipeline(root) as pipeline:
        return pipeline.reproduce(stage)


def edit_flow(root: Path) -> None:
    """Add a hook, which only Prefect calls. It leaves the file `hooked`."""
    with (root / "flows/study.py").open("a") as flow:
        flow.write(
            '\n\n@study.on_completion\ndef hook(flow, flow_run, state):\n    open("hooked", "w").close()\n'
        )


def commit(root: Path) -> None:
    sh(root, "git", "add", "--all")
    sh(root, "git", "commit", "--quiet", "--allow-empty", "--message", "Change")


def publish(root: Path) -> Path:
    """Give a project an upstream beside it, and return a teammate's clone."""
    sh(root.parent, "git", "init", "--quiet", "--bare", "--initial-branch=main", "origin.git")
    sh(root, "git", "remote", "add", "origin", root.parent / "origin.git")
    sh(root, "git", "push", "--quiet", "--set-upstream", "origin", "main")
    sh(root.parent, "git", "clone", "--quiet", "origin.git", "teammate")
    return root.parent / "teammate"


def put_under_dvc(root: Path, name: str) -> None:
    sh(root, "git", "rm", "--quiet", "--cached", name)
    sh(root, "dvc", "add", name)


def copy_checkout(target: Path) -> Path:
    shutil.copytree(CHECKOUT / "src", target / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", *checkout_files(CHECKOUT)):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(CHECKOUT / name, target / name)
    return target
