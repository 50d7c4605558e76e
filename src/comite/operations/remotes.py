"""Make DVC's remotes safe, whatever the user forgot: verification on, and credentials out of Git."""

import shutil
from pathlib import Path

from dvc.repo import Repo

from comite.operations.credentials import hide_credentials
from comite.operations.stages import dvc_repo
from comite.study.artifacts import replacing
from comite.study.hashes import file_hash

SET_ASIDE = Path(".dvc/tmp/corrupt")


def secure_remotes(root: Path) -> list[str]:
    """Mend the DVC settings where they need it. Returns a line for the user on each change."""
    with dvc_repo(root) as repo:
        return hide_credentials(repo) + _turn_on_verification(repo)


def _turn_on_verification(repo: Repo) -> list[str]:
    # DVC has no such setting for hdfs://, and remote:// takes the settings of the remote that it names.
    unverified = [
        name
        for name, settings in repo.config["remote"].items()
        if not settings.get("verify") and not settings["url"].startswith(("hdfs://", "remote://"))
    ]
    if not unverified:
        return []
    notes = _set_aside_corrupt(repo)
    for name in unverified:
        shared = name in repo.config.load_one("repo")["remote"]
        overridden = "verify" in repo.config.load_one("local")["remote"].get(name, {})
        with repo.config.edit("repo" if shared and not overridden else "local") as config:
            config["remote"].setdefault(name, {})["verify"] = True
        notes.append(f"Turned on verification for remote {name}.")
    return notes


def _set_aside_corrupt(repo: Repo) -> list[str]:
    """Undo what unverified pulls let in. DVC would go on trusting both the object and its working copy.

    A file that is linked to the cache and edited in place looks the same, so no content is ever deleted.
    """
    stored = Path(repo.cache.local.path).glob("??/*")
    corrupt = {path: found for path in stored if (found := file_hash(path)) != path.parent.name + path.stem}
    if not corrupt:
        return []
    root, notes = Path(repo.root_dir), []
    for out in (out for out in repo.index.outs if out.use_cache):
        for file in (Path(out.fs_path), *Path(out.fs_path).rglob("*")):
            if file_hash(file) not in corrupt.values():
                continue
            if out.stage.is_data_source:
                _detach(file)
                notes.append(
                    f"{file.relative_to(root)} is not the version that {out.stage.relpath} names, and stays "
                    "as it is. Unless you edited it, get that version again with `dvc pull --force`."
                )
            else:
                file.unlink()
                notes.append(f"Moved {file.relative_to(root)}, which was corrupt, to {SET_ASIDE}.")
    (root / SET_ASIDE).mkdir(exist_ok=True)
    for path, found in corrupt.items():
        shutil.move(path, root / SET_ASIDE / str(found))
    return notes


def _detach(file: Path) -> None:
    """Make it a plain file of its own, which DVC hashes afresh."""
    with replacing(file) as copy:
        shutil.copyfile(file, copy)
