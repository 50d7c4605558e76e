"""Brings a user's table into a project. Everything is checked before anything is written."""

import filecmp
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from comite.errors import ComiteError, hint
from comite.operations.editing import with_base
from comite.operations.git import git
from comite.operations.stages import dvc_repo
from comite.study.params import Params, load_params
from comite.study.project import PARAMS
from comite.tables.cells import signature
from comite.tables.review import Review, review
from comite.tables.spec import BASE_NAME, TableSpec
from comite.tables.suite import draft_suite, load_suite

OWN = Path("data/raw/own")
_DEVICES = re.compile(r"con|prn|aux|nul|com[0-9]|lpt[0-9]")  # no file can be named so on Windows


def add_table(
    root: Path,
    file: Path,
    options: dict[str, Any],
    *,
    study: str = "own",
    name: str | None = None,
    keep: tuple[str, ...] = (),
    update: bool = False,
    replace: bool = False,
) -> tuple[str, Review]:
    """The base's name, and what was understood. `options` are fields of `TableSpec`.

    For a base that is already there, `update` keeps its options and expectations, and `replace` drops them.
    """
    signature(file)
    params = load_params(root)
    if study not in params.folds:
        raise ComiteError(f"There is no study {study!r}; {hint(study, params.folds)}")
    base = _choose_name(file, name, params)
    suite = Path("expectations", f"{base}.yaml")
    copy = OWN / (
        base + (file.suffix.lower() if re.fullmatch(r"\.(?!dvc$)[a-z0-9]{1,8}", file.suffix.lower()) else "")
    )
    earlier = params.ingest.get(base)
    before = Path(earlier.file) if isinstance(earlier, TableSpec) else copy
    same = (root / before).is_file() and filecmp.cmp(file, root / before, shallow=False)
    if (earlier or (root / before).exists()) and not (same or update or replace):
        raise ComiteError(
            f"There is already a base {base}, from another file. Give --update to keep its options and "
            "expectations, --replace to start it afresh, or --name to have both."
        )
    if earlier and not replace:
        options = earlier.model_dump(exclude_defaults=True) | options
    old_suite = load_suite(root / suite) if (root / suite).exists() and not replace else None
    try:
        spec = TableSpec.model_validate(options | {"file": str(file.resolve())})
    except ValidationError as error:
        raise ComiteError(
            "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        ) from None
    found = review(spec.model_copy(update={"keep": (*spec.keep, *keep)}), params.folds[study].folds or 5)
    entry = {"file": "", "target": ""} | found.spec.model_dump(mode="json", exclude_defaults=True)
    entry["file"] = copy.as_posix()
    texts = {PARAMS: with_base((root / PARAMS).read_text(encoding="utf-8"), base, entry, study)}
    if old_suite:
        _check_against(found, root / suite, base)
    else:
        texts[suite] = draft_suite(found.base, found.owners)
    _store(root, file, copy, before, texts)
    if not params.folds[study].enabled:
        found.notes.append(f"The study {study} is off: set folds.{study}.enabled to true in {PARAMS}.")
    with suppress(ComiteError):  # Git refuses a path outside its tree
        if git(root, "ls-files", "--cached", "--others", "--exclude-standard", "--", str(file.resolve())):
            found.notes.append(
                f"Git does not ignore {file.name}. If it is private, move it out of the project."
            )
    return base, found


def _choose_name(file: Path, given: str | None, params: Params) -> str:
    others = {
        name
        for name, spec in params.ingest.items()
        if not (isinstance(spec, TableSpec) and Path(spec.file).parent == OWN)
    }
    if given is None:
        plain = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode().lower()
        name = re.sub("[^a-z0-9_]+", "-", plain).strip("-_")[:60] or "table"
        return f"own-{name}" if name in others or _DEVICES.fullmatch(name) else name
    if not re.fullmatch(BASE_NAME, given) or _DEVICES.fullmatch(given):
        raise ComiteError(f"{given!r} cannot name a base: use up to 64 of a-z, 0-9, - and _.")
    if given in others:
        raise ComiteError(f"{given} is a base that did not come from `comite add`. Choose another name.")
    return given


def _check_against(found: Review, suite: Path, base: str) -> None:
    from comite.tables.expectations import failure_message, validate  # seconds to import

    result = validate(found.base, suite, base)
    if not result["success"]:
        raise ComiteError(f"{failure_message(result)}\nEdit that file, or give --replace to draft it afresh.")


def _store(root: Path, file: Path, copy: Path, before: Path, texts: dict[Path, str]) -> None:
    pointers = [Path(f"{path}.dvc") for path in (copy, before)]
    touched = {copy, before, *pointers, OWN / ".gitignore", *texts}
    with _undone_on_failure(root, touched), dvc_repo(root) as repo:
        for path in touched:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
        if file.resolve() != (root / copy).resolve():
            (root / copy).unlink(missing_ok=True)  # it may be a link into DVC's cache
            shutil.copyfile(file, root / copy)
        repo.add(str(root / copy))
        if before != copy and (root / pointers[1]).exists():
            repo.remove(str(root / pointers[1]), outs=True)
        for path, text in texts.items():
            (root / path).write_bytes(text.encode())


@contextmanager
def _undone_on_failure(root: Path, paths: set[Path]) -> Iterator[None]:
    with tempfile.TemporaryDirectory(dir=root / ".dvc", prefix="adding-") as folder:
        saved = {path: Path(folder, str(n)) for n, path in enumerate(paths) if (root / path).is_file()}
        for path, backup in saved.items():
            shutil.copy2(root / path, backup)
        try:
            yield
        except BaseException:
            for path in paths:
                if path in saved:
                    saved[path].replace(root / path)
                else:
                    (root / path).unlink(missing_ok=True)
            raise
