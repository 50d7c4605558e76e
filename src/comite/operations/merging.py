"""Three-way merges of a generated file: as comite wrote it, as the user has it, and as it is to be."""

import io
import subprocess
import tempfile
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

_ABSENT: Any = object()


@dataclass(frozen=True)
class Merge:
    content: bytes
    lost: str = ""  # what of the user's version is not in it


def is_rule_list(name: str) -> bool:
    return Path(name).name in (".gitignore", ".dvcignore", ".gitattributes")


def merge_rules(old: bytes, user: bytes, new: bytes) -> bytes:
    """The user's own lines come last, where they win."""
    before, theirs, after = ([*text.splitlines()] for text in (old, user, new))
    kept = [line for line in after if not line or line in theirs or line not in before]
    added = [line for line in theirs if line and line not in before and line not in after]
    return b"".join(line + b"\n" for line in [*kept, *([b"", *added] if added else [])])


def merge_text(old: bytes, user: bytes, new: bytes) -> Merge:
    merged = _git_merge(old, user, new)
    return Merge(new, "your edits") if merged is None else Merge(merged)


def merge_yaml(old: bytes, user: bytes, new: bytes) -> Merge:
    """By key. Where both changed one, the new value stands, since the new code needs it."""
    clashes: list[str] = []
    wanted = _merge_values(load(old), load(user), load(new), "", clashes)
    lost = f"your changes to {', '.join(clashes)}" if clashes else ""
    # Text keeps the user's comments and layout, and will do if it means the same.
    for text in (_git_merge(old, user, new, "--union"), user):
        if text is not None and _means(text, wanted):
            return Merge(text, lost)
    yaml, stream = YAML(), io.BytesIO()
    yaml.width, yaml.preserve_quotes = 2**30, True
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(_overlay(yaml.load(new), load(new), wanted), stream)
    if not _means(stream.getvalue(), wanted):  # the overlay changed an anchor that others share
        yaml.dump(wanted, stream := io.BytesIO())
    known = {line.partition(b"#")[2] for line in (old + stream.getvalue()).splitlines()}
    commented = any(line.partition(b"#")[2] not in known for line in user.splitlines() if b"#" in line)
    return Merge(stream.getvalue(), " and ".join(filter(None, [lost, "your comments" * commented])))


def load(text: bytes) -> Any:
    return YAML(typ="safe", pure=True).load(text) or {}


def _means(text: bytes, wanted: Any) -> bool:
    try:
        with warnings.catch_warnings(action="error"):  # such as of an anchor that is defined twice
            return bool(load(text) == wanted)
    except (YAMLError, Warning):
        return False


def _merge_values(old: Any, user: Any, new: Any, place: str, clashes: list[str]) -> Any:
    if user in (old, new):
        return new
    if new == old:
        return user
    if isinstance(user, dict) and isinstance(new, dict):
        old = old if isinstance(old, dict) else {}
        merged = {}
        for key in new | user:
            before, theirs, after = (each.get(key, _ABSENT) for each in (old, user, new))
            merged[key] = _merge_values(before, theirs, after, f"{place}.{key}", clashes)
        return {key: value for key, value in merged.items() if value is not _ABSENT}
    if isinstance(user, list) and isinstance(new, list):
        old = _by_name(old if isinstance(old, list) else [])
        return list(_merge_values(old, _by_name(user), _by_name(new), place, clashes).values())
    clashes.append(place.lstrip("."))
    return new


def _by_name(items: list[Any]) -> dict[str, Any]:
    """A deployment goes by its name, and an output or a plot by its only key."""

    def name(item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        return item.get("name") or (next(iter(item)) if len(item) == 1 else item)

    names = [str(name(item)) for item in items]
    return {key + "'" * names[:place].count(key): items[place] for place, key in enumerate(names)}


def _overlay(document: Any, plain: Any, wanted: Any) -> Any:
    """`wanted`, keeping the parts of `document` that mean the same, and so their comments."""
    if plain == wanted:
        return document
    if not (isinstance(plain, dict) and isinstance(wanted, dict)):
        return wanted
    for key in plain.keys() - wanted.keys():
        del document[key]
    for key, value in wanted.items():
        document[key] = _overlay(document[key], plain[key], value) if key in plain else value
    return document


def _git_merge(old: bytes, user: bytes, new: bytes, *options: str) -> bytes | None:
    """None on a conflict."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {"new": new, "old": old, "user": user}.items():
            Path(folder, name).write_bytes(content)
        command = ["git", "merge-file", "--stdout", *options, "new", "old", "user"]
        done = subprocess.run(command, cwd=folder, capture_output=True)
    return None if done.returncode else done.stdout
