"""Runs a stage's jobs: reuses the current ones, computes the others, and deletes what is left over."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.study import project, versions
from comite.study.artifacts import write_json, write_parquet
from comite.study.checkpoints import Checkpoints, discard_others
from comite.study.graph import SOURCE, Stage
from comite.study.hashes import file_hash, source_hash
from comite.study.jobs import Job, Outputs, Task, work_of
from comite.study.parallel import run_tasks
from comite.study.params import load_params
from comite.study.progress import Progress
from comite.study.records import (
    Record,
    causes,
    current_parts,
    hashes,
    is_current,
    read_records,
    write_records,
)
from comite.study.watch import Watch
from comite.study.workers.forks import in_forks

KEEP = ".keep"  # `dvc pull` does not bring back an empty folder


def run_stage(stage: Stage, force: bool = False) -> None:
    """Bring a stage's outputs up to date, in the project that is the current folder."""
    root, work = Path(), work_of(stage.name)
    work.prepare()
    watch = Watch([project.PARAMS, *stage.deps])
    installed = versions.check(root)
    _check_source(stage)
    params, records = load_params(root), read_records(root, stage.name)
    if force:
        discard_others(stage.name, ())
    source = [file for file in watch.files() if file.is_relative_to(SOURCE)]

    def check(job: Job) -> None:
        _check_unedited(watch, [*job.inputs, *source])

    names: list[str] = []
    n_computed = 0
    for list_jobs in work.rounds:
        jobs = list(list_jobs(params))
        _check_inputs(stage, jobs)
        wanted = causes(stage, jobs, installed, file_hash)
        stale = jobs if force else list(_stale(stage, jobs, records, wanted))
        computed = chain(_finish(stale, work.apart), _compute(stage, stale, wanted, check))
        for done, (job, outputs) in enumerate(computed, start=1):
            check(job)
            _write(outputs)
            records[job.name] = {**wanted[job.name], "outputs": hashes(outputs)}
            write_records(stage.name, records)
            _say(stage, f"{job.name} ({done} of {len(stale)})")
        names += wanted
        n_computed += len(stale)

    records = {name: records[name] for name in names}
    write_records(stage.name, records)
    _delete_strays(stage, records)
    discard_others(stage.name, ())
    # DVC hashes a stage's inputs after it ends, and would pair an edited one with the old results.
    unsettled = set(work.unsettled())
    _check_unedited(watch, [file for file in watch.files() if file not in unsettled])
    _say(stage, f"{n_computed} computed, {len(names) - n_computed} reused")


def _stale(
    stage: Stage, jobs: list[Job], records: dict[str, Record], wanted: dict[str, Record]
) -> Iterator[Job]:
    """Each without those of its methods that still hold."""
    for job in jobs:
        record, cause = records.get(job.name), wanted[job.name]
        if is_current(record, cause):
            continue
        if job.keeping and (kept := current_parts(record, cause)):
            new = [name for name in job.parts if name not in kept]
            _say(stage, f"{job.name} computes {', '.join(new) or 'no method'}, and keeps its other results")
            job = replace(job.keeping(kept), parts={name: job.parts[name] for name in new})
        yield job


def _finish(jobs: list[Job], apart: bool) -> Iterator[tuple[Job, Outputs]]:
    """Each job that has no tasks, with its outputs."""
    jobs = [job for job in jobs if job.split is None]
    works = [partial(job.finish, []) for job in jobs]
    return zip(jobs, in_forks(works) if apart else (work() for work in works), strict=True)


def _compute(
    stage: Stage, jobs: list[Job], wanted: dict[str, Record], check: Callable[[Job], None]
) -> Iterator[tuple[Job, Outputs]]:
    """Each other job, with its outputs. The tasks form one stream, so no core idles between bases."""
    if not (tasks := {job.name: job.split() for job in jobs if job.split}):
        return
    waiting = {job.name: job for job in jobs if job.split}
    results = {
        name: Checkpoints(stage.name, [wanted[name], list(job.parts)], tasks[name].total)
        for name, job in waiting.items()
    }
    discard_others(stage.name, results.values())

    def unfinished() -> Iterator[tuple[str, dict[int, Task]]]:
        """A few tasks at a time, by their numbers. None at all marks the end of a job."""
        for name, own in tasks.items():
            progress.advance(results[name].n_reused, reused=True)
            left = ((number, task) for number, task in enumerate(own.calls) if not results[name].has(number))
            while trip := dict(islice(left, own.together)):
                yield name, trip
            yield name, {}

    with Progress(partial(_say, stage), sum(own.total for own in tasks.values()), "fits") as progress:
        for name, finished in run_tasks(_call, unfinished()):
            progress.subject, own = name, results[name]
            if not finished:
                yield waiting[name], waiting[name].finish(own)
                own.discard()
                continue
            progress.advance(len(finished))
            own.add(finished)
            if own.is_due(progress.pace):
                check(waiting[name])
                own.save()


def _call(name: str, tasks: dict[int, Task]) -> tuple[str, dict[int, Any]]:
    try:
        return name, {number: task() for number, task in tasks.items()}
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


def _check_unedited(watch: Watch, files: list[Path]) -> None:
    if edited := watch.changed(files):
        raise InterruptedError(f"{edited} changed while the stage was running. Run it again.")


def _say(stage: Stage, news: str) -> None:
    print(f"{stage.name}: {news}", flush=True)
