"""Bring a recipe's pinned exports into a project, and put them under DVC."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pooch

from comite.errors import ComiteError
from comite.papers.brazil.recipe import EXPORTS, Recipe, require_files

MAX_BYTES = 2**28  # far above any export, so that a folder's films and disk images are not hashed


def fetch_exports(recipe: Recipe, root: Path, folder: Path | None = None) -> None:
    """Download the exports that the project lacks, or copy them from `folder`. All arrive, or none."""
    home = root / EXPORTS
    pinned = {source.file: (source.sha256, source.url) for source in recipe.sources.values() if source.sha256}
    for file, (checksum, _) in pinned.items():
        if (home / file).exists() and pooch.file_hash(home / file) != checksum:
            raise ComiteError(
                f"{(EXPORTS / file).as_posix()} is not the pinned copy, and was left as it is. "
                "Move it away to fetch that copy, or remove its sha256 and url from the recipe to keep yours."
            )
    lacking = {file: pin for file, pin in pinned.items() if not (home / file).exists()}
    with tempfile.TemporaryDirectory() as scratch:
        if folder:
            copies = _find({file: checksum for file, (checksum, _) in lacking.items()}, folder)
        else:
            copies = {file: _download(file, *pin, Path(scratch)) for file, pin in lacking.items()}
        for file, copy in copies.items():
            (home / file).parent.mkdir(parents=True, exist_ok=True)
            partial = (home / file).with_name(".export.partial")
            shutil.copyfile(copy, partial)
            partial.replace(home / file)
    print(f"{len(pinned)} exports in {EXPORTS.as_posix()} match their checksums; {len(lacking)} are new.")


def track_exports(recipe: Recipe, root: Path) -> None:
    # Otherwise the new pointer would lose a file that a teammate added to the old one.
    require_files(recipe, root)
    command = [sys.executable, "-m", "dvc", "add", EXPORTS.as_posix()]
    result = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    if result.returncode:
        raise ComiteError(f"The exports are in place, but DVC did not add them: {result.stderr.strip()}")


def _find(checksums: dict[str, str], folder: Path) -> dict[str, Path]:
    """A copy of each file in `folder` or below, whatever it is called there."""
    if not folder.is_dir():
        raise ComiteError(f"There is no folder {folder}.")
    wanted = set(checksums.values())
    found = {}
    for path in folder.rglob("*"):
        if not wanted:
            break
        try:
            if path.is_file() and path.stat().st_size <= MAX_BYTES:
                checksum = pooch.file_hash(path)
                found[checksum] = path
                wanted.discard(checksum)
        except PermissionError:
            continue  # somebody else's file is no reason to give up
    if wanted:
        names = ", ".join(file for file, checksum in checksums.items() if checksum in wanted)
        raise ComiteError(
            f"No file in {folder} has the checksum of {names}, so nothing was copied. "
            "Saving a file again in a spreadsheet changes its checksum."
        )
    return {file: found[checksum] for file, checksum in checksums.items()}


def _download(file: str, checksum: str, url: str | None, folder: Path) -> Path:
    if not url:
        raise ComiteError(f"The recipe has no url for {file}. Take it from a folder with --from DIR.")
    print(f"Downloading {file}")
    pooch.get_logger().setLevel("WARNING")
    try:
        return Path(pooch.retrieve(url, f"sha256:{checksum}", fname=checksum, path=folder))
    except OSError as error:
        reason = str(error)
    except ValueError:
        reason = "what arrived does not match its checksum"
    raise ComiteError(
        f"Could not download {file} from {url}: {reason}. Nothing was changed. "
        "If you have the files, use --from DIR."
    )
