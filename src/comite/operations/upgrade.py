"""Bring the files that comite generated in a study up to the installed release, with the user's edits."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.operations.git import committed
from comite.operations.merging import Merge, is_rule_list, load, merge_rules, merge_text, merge_yaml
from comite.operations.template import generated_files
from comite.study.artifacts import replacing
from comite.study.graph import SOURCE
from comite.study.params import load_params
from comite.study.project import PARAMS, PIPELINE
from comite.tables.round_trip import editing
from comite.yaml_files import read_yaml

# Each file as it was last generated, which tells a user's edits from a release's. It belongs in Git.
RECORD = ".dvc/generated.json"
FIRST_RECORD = Path(__file__).with_name("first_generated.json")  # the first release kept none
CLAIMED = ".dvc/tmp/comite-outputs"  # the paths that upgrades in this folder have found free
OPTIONAL = ("prefect.yaml",)  # it stays away if the user deletes it
FIRST_BASELINES = ["bagging", "random-forest", "adaboost"]
NEW_BASELINES = ["majority", "logistic", "histogram-boosting"]

Reader = Callable[[str], bytes | None]


@dataclass(frozen=True)
class Change:
    content: bytes
    news: str
    lost: str = ""


def upgrade(root: Path) -> None:
    """Says what it changes. Nothing is written unless all can be, and a checkout of comite is left alone."""
    if (root / SOURCE).is_dir():
        return
    load_params(root)
    for name in generated_files():
        if name.endswith(".yaml") and (root / name).exists():
            read_yaml(root / name)  # names a fault in it
    changes = _changes(partial(_present, root))
    if pipeline := changes.get(str(PIPELINE)):
        _claim_new_outputs(root, read_yaml(root / PIPELINE), load(pipeline.content))
    notes = []
    for name, change in changes.items():
        news = change.news
        if change.lost:
            _write(root / (copy := _free_name(root, name)), (root / name).read_bytes())
            news += f", but without {change.lost}. Your version is now {copy}"
        _write(root / name, change.content)
        notes += [f"  {name}: {news}."] if news else []
    if notes:
        print(
            "Upgraded this study's files to the installed comite. Commit them:", *notes, sep="\n", flush=True
        )


def record(files: dict[str, bytes]) -> bytes:
    return f"{json.dumps({name: text.decode() for name, text in files.items()}, indent=1)}\n".encode()


def uncommitted_upgrade(root: Path) -> list[str]:
    """The files that differ from Git's only by an upgrade. A scheduled run treats them as its results."""
    if (root / SOURCE).is_dir():
        return []
    changes = _changes(partial(committed, root))
    return [name for name, change in changes.items() if _present(root, name) == change.content]


def _present(root: Path, name: str) -> bytes | None:
    return (root / name).read_bytes().replace(b"\r\n", b"\n") if (root / name).exists() else None


def _changes(read: Reader) -> dict[str, Change]:
    """The record comes last, so that an upgrade which is cut short starts again."""
    new, first = generated_files(), _recorded(FIRST_RECORD.read_bytes())
    old = first if (noted := read(RECORD)) is None else _recorded(noted)
    changes = {}
    for name, content in new.items():
        if (user := read(name)) is None:
            if name not in OPTIONAL:
                changes[name] = Change(content, "added")
        elif user != content and user in (old.get(name), first.get(name)):
            changes[name] = Change(content, "replaced")
        elif content not in (user, old.get(name)):
            merged = _merge(name, old.get(name, b""), user, content)
            if merged.content != user:
                changes[name] = Change(
                    merged.content, "renewed" if merged.lost else "renewed, with your edits", merged.lost
                )
    if noted is None and (params := _with_new_baselines(read(str(PARAMS)) or b"")):
        changes[str(PARAMS)] = Change(params, f"added {', '.join(NEW_BASELINES)} to the study own")
    if old != new:
        changes[RECORD] = Change(record(new), "")
    return changes


def _with_new_baselines(params: bytes) -> bytes | None:
    """Only if the study `own` still has the first release's list, and shares it with no other."""
    wanted = load(params)
    own = ((wanted.get("evaluate") or {}).get("baselines") or {}).get("own") or {}
    if own.get("methods") != FIRST_BASELINES:
        return None
    wanted["evaluate"]["baselines"]["own"] = own | {"methods": FIRST_BASELINES + NEW_BASELINES}
    document, dump = editing(params.decode())
    document["evaluate"]["baselines"]["own"]["methods"].extend(NEW_BASELINES)
    edited = dump().encode()
    return edited if load(edited) == wanted else None


def _recorded(text: bytes) -> dict[str, bytes]:
    try:
        return {name: content.encode() for name, content in json.loads(text).items()}
    except (ValueError, AttributeError):
        raise ComiteError(f"{RECORD} is damaged. Get it back with `git checkout HEAD -- {RECORD}`.") from None


def _merge(name: str, old: bytes, user: bytes, new: bytes) -> Merge:
    if is_rule_list(name):
        return Merge(merge_rules(old, user, new))
    if name == str(PIPELINE):
        _check_new_stages(load(old), load(user), load(new))
    if name.endswith(".yaml"):
        return merge_yaml(old, user, new)
    return Merge(user) if name.endswith(".md") else merge_text(old, user, new)


def _check_new_stages(*pipelines: Any) -> None:
    old, user, new = (pipeline.get("stages") or {} for pipeline in pipelines)
    for name in sorted(new.keys() & user.keys() - old.keys()):
        if ".dvc/stage.sh" not in str(user[name]):
            raise ComiteError(
                f"The installed comite has a stage {name}, and so do you. Rename yours in {PIPELINE}, and "
                "run this again. Nothing was changed."
            )


def _claim_new_outputs(root: Path, before: Any, after: Any) -> None:
    """A stage overwrites its outputs, and deletes what it does not know in them."""
    earlier = list(_outputs(before))
    if (root / CLAIMED).exists():  # Git has since brought back an older pipeline
        earlier += map(Path, (root / CLAIMED).read_text().splitlines())
    for path in _outputs(after):
        known = any(path.is_relative_to(other) or other.is_relative_to(path) for other in earlier)
        if not known and any(file.is_file() for file in (root / path, *(root / path).rglob("*"))):
            raise ComiteError(
                f"The installed comite writes its own results to {path}, where you have files. Move them, "
                "and run this again. Nothing was changed."
            )
    _write(root / CLAIMED, "".join(f"{path}\n" for path in _outputs(after)).encode())


def _outputs(pipeline: Any) -> Iterator[Path]:
    """Of comite's own stages. A path that a `foreach` fills in counts as its folder."""
    for stage in (pipeline.get("stages") or {}).values():
        if ".dvc/stage.sh" not in str(stage):
            continue
        body = stage.get("do", stage)
        for entry in (*body.get("outs", ()), *body.get("metrics", ()), *body.get("plots", ())):
            path = entry if isinstance(entry, str) else next(iter(entry))
            yield Path(path.partition("${")[0] + "_").parent if "${" in path else Path(path)


def _free_name(root: Path, name: str) -> str:
    names = (f"{name}.before-upgrade{f'-{number}' * (number > 1)}" for number in count(1))
    return next(copy for copy in names if not (root / copy).exists())


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as partial_file:
        partial_file.write_bytes(content)
