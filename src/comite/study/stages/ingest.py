"""Read each raw file, or join each recipe's exports, into one table a base."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comite.errors import ComiteError
from comite.study import project
from comite.study.jobs import Job, Outputs
from comite.study.params import Params
from comite.tables.spec import TableSpec


def jobs(params: Params) -> Iterator[Job]:
    absent = {}
    for base, spec in params.ingest.items():
        if isinstance(spec, TableSpec):
            inputs, finish = [Path(spec.file)], partial(_read, base, spec)
        elif exports := _exports(Path(spec.recipe)):
            inputs, finish = [Path(spec.recipe), *exports], partial(_join, base, Path(spec.recipe))
        else:
            absent[base] = f"{base} is left out, as its exports are absent: `comite fetch {base}` gets them."
            continue
        yield Job(base=base, inputs=inputs, params=spec.model_dump(exclude_defaults=True), finish=finish)
    yield Job(base="(absent)", inputs=[], params=absent, finish=partial(_note, dict(sorted(absent.items()))))


def _exports(recipe: Path) -> list[Path]:
    """All of a recipe's files if any is there, so that a partial set is an error and not an absence."""
    from comite.papers.brazil.recipe import load_recipe, source_files

    files = source_files(load_recipe(recipe), Path())
    return files if any(file.exists() for file in files) else []


def _read(base: str, spec: TableSpec, _results: list) -> Outputs:
    from comite.tables.load import load_base

    try:
        return {project.ingested(base): load_base(spec, Path())}
    except ComiteError as error:
        raise ComiteError(f"{base}: {error}") from None


def _join(base: str, recipe: Path, _results: list) -> Outputs:
    from comite.papers.brazil.build import build
    from comite.papers.brazil.recipe import load_recipe

    frame, joins = build(load_recipe(recipe), Path())
    return {project.ingested(base): frame, project.INGESTED / f"{base}.join.json": joins}


def _note(absent: dict[str, str], _results: list) -> Outputs:
    for line in absent.values():
        print(line)
    return {project.ABSENT: absent}
