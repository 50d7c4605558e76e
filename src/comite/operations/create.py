"""Make a new study folder."""

import shutil
from pathlib import Path

from comite.errors import ComiteError
from comite.operations.git import git
from comite.operations.merging import is_rule_list, merge_rules
from comite.operations.template import generated_files, installed_files, without_papers
from comite.operations.upgrade import RECORD, record
from comite.study.versions import refresh


def create_study(folder: Path, papers: bool = True) -> Path | None:
    """Write the pipeline and the bundled bases into `folder`, and stage them in Git.

    Returns the repository that was already there, if any.
    """
    if folder.exists() and not folder.is_dir():
        raise ComiteError(f"{folder} is a file. Name a folder.")
    files = installed_files() if papers else without_papers(installed_files())
    files[RECORD] = record(generated_files())
    for name in [name for name in files if (folder / name).exists()]:
        if not is_rule_list(name):
            raise ComiteError(f"{folder} already has {name}, and nothing was changed. Name a new folder.")
        files[name] = merge_rules(b"", (folder / name).read_bytes(), files[name])
    if not shutil.which("git"):
        raise ComiteError("A study needs Git, which is not installed.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    refresh(folder)
    if (repository := _repository(folder)) is None:
        git(folder, "init", "--quiet")
    git(folder, "add", "--force", "--", *files, "versions.json")
    return repository


def _repository(folder: Path) -> Path | None:
    """The one around the folder, unless it ignores the pipeline, which DVC would then refuse."""
    try:
        visible = git(folder, "ls-files", "--cached", "--others", "--exclude-standard", "--", "dvc.yaml")
        return Path(git(folder, "rev-parse", "--show-toplevel").rstrip("\n")) if visible else None
    except ComiteError:
        return None
