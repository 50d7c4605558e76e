"""A stage's record of each job: what it really read, with which code, and what it wrote.

The records are the only cache of finished work, and the evidence for lineage and the audit.
"""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.study import project, versions
from comite.study.artifacts import read_json, write_json
from comite.study.graph import SOURCE, Stage
from comite.study.hashes import Hasher, bytes_hash, file_hash, source_hash
from comite.study.jobs import Job

Record = dict[str, Any]  # study, base, inputs, params, code, libraries, outputs, and parts if it has methods


def read_records(root: Path, stage: str) -> dict[str, Record]:
    """By job name. A missing or damaged file vouches for nothing."""
    try:
        return read_json(root / project.records(stage))["jobs"]
    except (FileNotFoundError, ComiteError, KeyError):
        return {}


def write_records(stage: str, records: dict[str, Record]) -> None:
    write_json(project.records(stage), {"jobs": dict(sorted(records.items()))})


def causes(stage: Stage, jobs: list[Job], installed: dict[str, str], hasher: Hasher) -> dict[str, Record]:
    """For each job, the part of its record that is known before it runs."""
    libraries = sorted(versions.LIBRARIES[stage.name.partition("@")[0]])
    software = {
        "code": source_hash(stage.source, SOURCE) if stage.source else installed.get(versions.CODE),
        "libraries": {name: installed.get(name) for name in libraries},
    }
    known = hashes({path for job in jobs for path in job.inputs}, hasher)
    return {job.name: _cause(job, software, known) for job in jobs}


def _cause(job: Job, software: Record, known: dict[str, str | None]) -> Record:
    def read(paths: list[Path]) -> dict[str, str | None]:
        return {path.as_posix(): known[path.as_posix()] for path in sorted(paths)}

    parts = {}
    for name, part in job.parts.items():
        cause = json.dumps([inputs := read(part.inputs), part.params, software], sort_keys=True)
        parts[name] = {"inputs": list(inputs), "fingerprint": bytes_hash(cause.encode())}
    own = {"study": job.study, "base": job.base, "inputs": read(job.inputs), "params": as_json(job.params)}
    return own | software | ({"parts": parts} if parts else {})


def as_json(params: dict[str, Any]) -> dict[str, Any]:
    """Parameters as a record holds them, with sections of Params spelled out."""
    return json.loads(json.dumps(params, sort_keys=True, default=lambda section: section.model_dump()))


def hashes(paths: Iterable[Path], hasher: Hasher = file_hash) -> dict[str, str | None]:
    return {path.as_posix(): hasher(path) for path in sorted(paths)}


def differ(then: Any, now: Any) -> bool:
    """As JSON, since Python takes 1, 1.0 and True for one value, and an estimator may not."""
    return json.dumps(then, sort_keys=True) != json.dumps(now, sort_keys=True)


def is_current(record: Record | None, cause: Record) -> bool:
    if record is None or any(differ(record.get(key), value) for key, value in cause.items()):
        return False
    return list(record.get("parts", ())) == list(cause.get("parts", ())) and _is_intact(record)


def current_parts(record: Record | None, cause: Record) -> list[str]:
    """The methods whose rows in a stale job's outputs still hold."""
    done = record.get("parts", {}) if record else {}
    same = [name for name, part in cause.get("parts", {}).items() if done.get(name) == part]
    return same if same and record and _is_intact(record) else []


def _is_intact(record: Record) -> bool:
    return record["outputs"] == hashes(map(Path, record["outputs"]))
