"""Runs a stage's jobs: reuses the current ones, computes the others, and deletes what is left over."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.study import project, versions
from comite.study.artifacts import write_json, write_parquet
from comite.study.checkpoints import Checkpoints, discard_others
from comite.study.graph import SOURCE, Stage
from comite.study.hashes import file_hash, source_hash
from comite.study.jobs import Job, Outputs, Task
from comite.study.params import load_params
from comite.study.progress import Progress
from comite.study.records import (
    Record,
    causes,
    current_parts,
    hashes,
    is_current,
    list_jobs,
    module_of,
    read_records,
    write_records,
)

KEEP = ".keep"  # `dvc pull` does not bring back an empty folder


def run_stage(stage: Stage, force: bool = False) -> None:
    """Bring a stage's outputs up to date, in the project that is the current folder."""
    root, module = Path(), module_of(stage)
    getattr(module, "prepare", list)()
    watched = [project.PARAMS, *(file for dep in stage.deps for file in project.files_under(dep))]
    before = _stamps(watched)
    installed = versions.check(root)
    _check_source(stage)
    jobs = list_jobs(stage, load_params(root))
    _check_inputs(stage, jobs)
    wanted = causes(stage, jobs, installed, file_hash)
    records = {name: record for name, record in read_records(root, stage.name).items() if name in wanted}
    stale = [job for job in jobs if force or not is_current(records.get(job.name), wanted[job.name])]

    if force:
        discard_others(stage.name, ())
    else:
        stale = [_without_current_parts(stage, job, records.get(job.name), wanted[job.name]) for job in stale]
    source = [path for path in watched if path.is_relative_to(SOURCE)]

    def check(job: Job) -> None:
        _check_unedited(before, [*job.inputs, *source])

    for done, (job, results) in enumerate(_compute(stage, stale, wanted, check), start=1):
        outputs = job.finish(results)
        check(job)
        _write(outputs)
        records[job.name] = {**wanted[job.name], "outputs": hashes(outputs)}
        write_records(stage.name, records)
        _say(stage, f"{job.name} ({done} of {len(stale)})")

    write_records(stage.name, records)
    _delete_strays(stage, records)
    discard_others(stage.name, ())
    # DVC hashes a stage's inputs after it ends, and would pair an edited one with the old results.
    files = {*watched, *(file for dep in stage.deps for file in project.files_under(dep))}
    _check_unedited(before, sorted(files - set(getattr(module, "unfinished", list)())))
    _say(stage, f"{len(stale)} computed, {len(jobs) - len(stale)} reused")


def _without_current_parts(stage: Stage, job: Job, record: Record | None, cause: Record) -> Job:
    if not job.keeping or not (kept := current_parts(record, cause)):
        return job
    new = [name for name in job.parts if name not in kept]
    _say(stage, f"{job.name} computes {', '.join(new) or 'no method'}, and keeps its other results")
    return replace(job.keeping(kept), parts={name: job.parts[name] for name in new})


def _compute(
    stage: Stage, jobs: list[Job], wanted: dict[str, Record], check: Callable[[Job], None]
) -> Iterator[tuple[Job, Sequence[Any]]]:
    """Each job with its tasks' results. The tasks form one stream, so no core idles between bases."""
    yield from ((job, []) for job in jobs if job.split is None)
    if not (tasks := {job.name: job.split() for job in jobs if job.split}):
        return
    from comite.study.parallel import run_tasks

    waiting = {job.name: job for job in jobs if job.split}
    results = {
        name: Checkpoints(stage.name, [wanted[name], list(job.parts)], tasks[name].total)
        for name, job in waiting.items()
    }
    discard_others(stage.name, results.values())

    def unfinished() -> Iterator[tuple[str, int, Task | None]]:
        """A task of None marks the end of its job."""
        for name, own in tasks.items():
            for number, task in enumerate(own.calls):
                if results[name].has(number):
                    progress.advance(reused=True)
                else:
                    yield name, number, task
            yield name, own.total, None

    with Progress(partial(_say, stage), sum(own.total for own in tasks.values()), "fits") as progress:
        for name, number, result in run_tasks(_call, unfinished()):
            progress.subject, own = name, results[name]
            if number == len(own):
                yield waiting[name], own
                own.discard()
                continue
            progress.advance()
            own.add(number, result)
            if own.is_due(progress.pace):
                check(waiting[name])
                own.save()


def _call(name: str, number: int, task: Task | None) -> tuple[str, int, Any]:
    try:
        return name, number, task and task()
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
