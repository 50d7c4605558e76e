"""Checks, trusting no cached hash, that the reported figures follow from what dvc.lock says was run."""

from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from dvc.dependency import ParamsDependency
from dvc.exceptions import DvcException
from dvc.repo import Repo
from dvc_data.hashfile.hash_info import HashInfo
from dvc_data.hashfile.tree import Tree

from comite.errors import ComiteError
from comite.study import project, versions
from comite.study.audit_figures import figure_faults
from comite.study.audit_refits import refit_faults
from comite.study.graph import Stage, read_stages
from comite.study.hashes import Hasher, file_hash
from comite.study.jobs import work_of
from comite.study.params import Params, load_params
from comite.study.predicting.auditing import model_faults
from comite.study.records import Record, causes, differ, read_records


@dataclass(frozen=True)
class Audit:
    faults: list[str]  # one line for each broken link, earliest stage first
    files: int
    figures: int


def audit(root: Path, refit: bool = False) -> Audit:
    """The files match dvc.lock, and the records match the files: so each stage read what the lock says."""
    rehash = cache(file_hash)
    try:
        with chdir(root), Repo(str(root)) as repo:
            params, stages = load_params(Path()), read_stages(Path())
            faults: list[str] = []
            for locked in repo.index.stages:
                found = list(_lock_faults(repo, locked, rehash))
                if stage := stages.get(locked.addressing):
                    found = [*_record_faults(repo, stage, params, rehash), *found]
                faults += [f"{locked.addressing}: {fault}" for fault in found]
            verdicts = [] if faults else list(figure_faults(params))
            if refit and not faults and not any(verdicts):
                faults += refit_faults(params)
                faults += model_faults(params)
    except DvcException as error:
        raise ComiteError(f"DVC cannot read the project: {error}") from None
    return Audit(faults + [fault for fault in verdicts if fault], rehash.cache_info().currsize, len(verdicts))


def _lock_faults(repo: Repo, stage: Any, rehash: Hasher) -> Iterator[str]:
    if not any(out.hash_info for out in stage.outs):
        yield "dvc.lock has no run of this stage"
        return
    for entry in (*stage.deps, *stage.outs):
        if isinstance(entry, ParamsDependency):
            changed = entry.workspace_status().get(str(entry), {})
            yield from (f"`{key}` in {entry} is not as in dvc.lock" for key in changed)
            continue
        if (path := Path(str(entry))) == project.BATCHES:  # a clone has only their copies. The records tell
            continue
        files = [
            Path(file).relative_to(repo.root_dir) for file in repo.dvcignore.find(repo.fs, entry.fs_path)
        ]
        found = _folder_hash(path, files, rehash) if path.is_dir() else rehash(path)
        if found != entry.hash_info.value:
            yield f"{path} is {found or 'missing'}, but dvc.lock has {entry.hash_info.value}"


def _folder_hash(folder: Path, files: list[Path], rehash: Hasher) -> str:
    tree = Tree()
    for file in files:
        tree.add(file.relative_to(folder).parts, None, HashInfo("md5", rehash(file)))
    tree.digest()
    return str(tree.oid)


def _cache_faults(repo: Repo, records: dict[str, Record]) -> Iterator[str]:
    """DVC trusts its cache, so a corrupt object would come back with a checkout, and spread with a push."""
    for record in records.values():
        for path, md5 in record["outputs"].items():
            stored = Path(repo.cache.local.oid_to_path(md5))
            if file_hash(stored) not in (None, md5):
                yield f"the copy of {path} in DVC's cache is corrupt: delete {stored}"


def _record_faults(repo: Repo, stage: Stage, params: Params, rehash: Hasher) -> Iterator[str]:
    if stage.name.partition("@")[0] not in versions.LIBRARIES:  # a stage that the user added
        return
    if not project.records(stage.name).exists():  # the comparison with dvc.lock says so, in one line
        return
    records = read_records(Path(), stage.name)
    try:
        jobs = [job for list_jobs in work_of(stage.name).rounds for job in list_jobs(params)]
        wanted = causes(stage, jobs, versions.written(Path()), rehash)
    except ComiteError as error:  # what an earlier stage should have written is not there
        yield str(error)
        return
    yield from (
        f"{name} is no longer in the study, but its results remain" for name in records if name not in wanted
    )
    for name, cause in wanted.items():
        if name in records:
            yield from (f"{name} {fault}" for fault in _differences(records[name], cause, rehash))
        else:
            yield f"{name} has no record of being computed"
    yield from _cache_faults(repo, records)


def _differences(record: Record, cause: Record, rehash: Hasher) -> Iterator[str]:
    for path, then, now in _changes(record["inputs"], cause["inputs"]):
        yield f"read {path} as {then or 'nothing'}, but it is {now or 'missing'}"
    for key, then, now in _changes(record["params"], cause["params"]):
        yield f"ran with {key} = {then}, but params.yaml gives {now}"
    for library, then, now in _changes(record["libraries"], cause["libraries"]):
        yield f"ran on {library} {then}, but {project.VERSIONS} has {now}"
    if record["code"] != cause["code"]:
        yield f"ran the code {record['code']}, but the stage's code is {cause['code']}"
    for path, then in record["outputs"].items():
        if (now := rehash(Path(path))) != then:
            yield f"wrote {path} as {then}, but it is {now or 'missing'}"


def _changes(then: dict[str, Any], now: dict[str, Any]) -> Iterator[tuple[str, Any, Any]]:
    for key in sorted(then | now):
        old, new = then.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from ((f"{key}.{inner}", was, becomes) for inner, was, becomes in _changes(old, new))
        elif differ(old, new):
            yield key, old, new
