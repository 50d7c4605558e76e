"""Runs a stage's jobs: reuses the current ones, computes the others, and deletes what is left over."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.study import project, versions
from comite.study.artifacts import write_json, write_parquet
from comite.study.graph import SOURCE, Stage
from comite.study.hashes import file_hash, source_hash
from comite.study.jobs import Job, Outputs, Task
from comite.study.params import load_params
from comite.study.records import Record, causes, hashes, is_current, list_jobs, read_records, write_records

KEEP = ".keep"  # `dvc pull` does not bring back an empty folder
PROGRESS_SECONDS = 5


def run_stage(stage: Stage, force: bool = False) -> None:
    """Bring a stage's outputs up to date, in the project that is the current folder."""
    root = Path()
    watched = [project.PARAMS, *(file for dep in stage.deps for file in project.files_under(dep))]
    before = _stamps(watched)
    installed = versions.check(root)
    _check_source(stage)
    jobs = list_jobs(stage, load_params(root))
    _check_inputs(stage, jobs)
    wanted = causes(stage, jobs, installed, file_hash)
    records = {name: record for name, record in read_records(root, stage.name).items() if name in wanted}
    stale = [job for job in jobs if force or not is_current(records.get(job.name), wanted[job.name])]

    for done, (job, results) in enumerate(_compute(stage, stale), start=1):
        outputs = job.finish(results)
        _check_unedited(before, [*job.inputs, *(path for path in watched if path.is_relative_to(SOURCE))])
        _write(outputs)
        records[job.name] = {**wanted[job.name], "outputs": hashes(outputs)}
        write_records(stage.name, records)
        _say(stage, f"{job.name} ({done} of {len(stale)})")

    write_records(stage.name, records)
    _delete_strays(stage, records)
    # DVC hashes a stage's inputs after it ends, and would pair an edited one with the old results.
    _check_unedited(before, [*watched, *(file for dep in stage.deps for file in project.files_under(dep))])
    _say(stage, f"{len(stale)} computed, {len(jobs) - len(stale)} reused")


def _compute(stage: Stage, jobs: list[Job]) -> Iterator[tuple[Job, list[Any]]]:
    """Each job with its tasks' results. The tasks form one stream, so no core idles between bases."""
    yield from ((job, []) for job in jobs if job.split is None)
    if not (waiting := [job for job in jobs if job.split]):
        return
    from comite.study.parallel import run_tasks

    results: list[Any] = []
    said = time.monotonic()
    for last, result in run_tasks(_call, (task for job in waiting for task in _tasks(job))):
        if last:
            yield waiting[0], results
            waiting, results, said = waiting[1:], [], time.monotonic()
            continue
        results.append(result)
        if time.monotonic() - said > PROGRESS_SECONDS:
            _say(stage, f"{waiting[0].name}, {len(results)} folds so far")
            said = time.monotonic()


def _tasks(job: Job) -> Iterator[tuple[str, Task | None]]:
    """A job's tasks, then None to mark their end."""
    assert job.split is not None
    yield from ((job.name, task) for task in job.split())
    yield job.name, None


def _call(name: str, task: Task | None) -> tuple[bool, Any]:
    try:
        return (True, None) if task is None else (False, task())
    except ComiteError as error:
        raise ComiteError(f"{name}: {error}") from None


def _write(outputs: Outputs) -> None:
    for path, content in outputs.items():
        if content is not None:
            (write_json if isinstance(content, dict) else write_parquet)(path, content)


def _delete_strays(stage: Stage, records: dict[str, Record]) -> None:
    """Removed bases, half-written files and anything else that no record vouches for."""
    kept = {Path(path) for record in records.values() for path in record["outputs"]}
    for folder in (out for out in stage.outs if not out.suffix):
        for path in sorted(folder.rglob("*"), reverse=True):
            if path.is_symlink() or not path.is_dir():
                if path not in kept:
                    path.unlink()
            elif not any(path.iterdir()):
                path.rmdir()
        folder.mkdir(parents=True, exist_ok=True)
        if not any(folder.iterdir()):
            (folder / KEEP).touch()


def _check_source(stage: Stage) -> None:
    if source_hash(stage.source) != source_hash(stage.source, package=SOURCE):
        raise ComiteError(
            f"The comite that is running differs from this project's {SOURCE}, which DVC would note as the "
            "code that ran. Install this checkout: `pip install -e .`"
        )


def _check_inputs(stage: Stage, jobs: list[Job]) -> None:
    for job in jobs:
        for path in job.inputs:
            if ".." in path.parts or not any(path.is_relative_to(dep) for dep in stage.data):
                folders = ", ".join(str(dep) for dep in stage.data if dep != project.VERSIONS)
                raise ComiteError(f"{job.name}: DVC would miss a change to {path}. Keep it in: {folders}.")


def _stamps(paths: list[Path]) -> dict[Path, tuple[int, ...]]:
    found = ((path, path.stat()) for path in paths if path.exists())
    return {path: (stat.st_ino, stat.st_size, stat.st_mtime_ns) for path, stat in found}


def _check_unedited(before: dict[Path, tuple[int, ...]], paths: list[Path]) -> None:
    now = _stamps(paths)
    if edited := [path for path in paths if now.get(path) != before.get(path)]:
        raise InterruptedError(f"{edited[0]} changed while the stage was running. Run it again.")


def _say(stage: Stage, news: str) -> None:
    print(f"{stage.name}: {news}", flush=True)
