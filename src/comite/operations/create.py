"""Make a new study folder."""

import shutil
from pathlib import Path

from comite.errors import ComiteError
from comite.operations.git import git
from comite.operations.template import study_files, without_papers
from comite.study.versions import refresh

PACKAGE = Path(__file__).parents[1]


def create_study(folder: Path, papers: bool = True) -> None:
    """Write the pipeline and the bundled bases into `folder`, and stage them in a new Git repository."""
    if folder.exists() and not folder.is_dir():
        raise ComiteError(f"{folder} is a file. Name a folder.")
    files = _template() if papers else without_papers(_template())
    if taken := [name for name in files if (folder / name).exists()]:
        raise ComiteError(f"{folder} already has {taken[0]}, and nothing was changed. Name a new folder.")
    if not shutil.which("git"):
        raise ComiteError("A study needs Git, which is not installed.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    refresh(folder)
    git(folder, "init", "--quiet")
    git(folder, "add", "--force", "--", *files, "versions.json")


def _template() -> dict[str, bytes]:
    """A wheel carries the files. An editable install is still in its checkout."""
    packed = PACKAGE / "template"
    if not packed.is_dir():
        return study_files(PACKAGE.parents[1])
    files = sorted(packed.rglob("*.in"))
    return {path.relative_to(packed).with_suffix("").as_posix(): path.read_bytes() for path in files}
