"""Read each raw file, or join each recipe's exports, into one table a base."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from comite.errors import ComiteError
from comite.study import project
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import BUNDLED_STUDIES, Params
from comite.tables.spec import GOAL_KEYS, TableSpec


def jobs(params: Params) -> Iterator[Job]:
    absent = {}
    guarded = {
        base
        for study in params.studies()
        if study not in BUNDLED_STUDIES
        for base in params.folds[study].bases
    }
    for base, spec in params.ingest.items():
        if isinstance(spec, TableSpec):
            inputs, finish = spec.files(Path()), partial(_read, base, spec, base in guarded)
        elif exports := _exports(Path(spec.recipe)):
            inputs, finish = [Path(spec.recipe), *exports], partial(_join, base, Path(spec.recipe))
        else:
            absent[base] = f"{base} is left out, as its exports are absent: `comite fetch {base}` gets them."
            continue
        options = spec.model_dump(exclude_defaults=True, exclude=GOAL_KEYS)
        yield Job(
            base=base,
            inputs=inputs,
            params=options | ({"infer": True} if base in guarded else {}),
            finish=finish,
        )
    yield Job(base="(absent)", inputs=[], params=absent, finish=partial(_note, dict(sorted(absent.items()))))


def _exports(recipe: Path) -> list[Path]:
    """All of a recipe's files if any is there, so that a partial set is an error and not an absence."""
    from comite.papers.brazil.recipe import load_recipe, source_files

    files = source_files(load_recipe(recipe), Path())
    return files if any(file.exists() for file in files) else []


def _read(base: str, spec: TableSpec, infer: bool, _results: Sequence) -> Outputs:
    """With `infer`, a table is guarded however it came into params.yaml."""
    from comite.tables.load import ingest_table

    try:
        table, roles = ingest_table(spec, Path(), infer)
    except ComiteError as error:
        raise ComiteError(f"{base}: {error}") from None
    for note in roles.notes:
        print(f"In {base}: {note}")
    codes = roles.codes.copy()
    codes.attrs = {name: value for name, value in vars(roles).items() if name != "codes"}
    has_roles = codes.shape[1] or any(codes.attrs.values())
    return {project.ingested(base): table} | ({project.roles(base): codes} if has_roles else {})


def _join(base: str, recipe: Path, _results: Sequence) -> Outputs:
    from comite.papers.brazil.build import build
    from comite.papers.brazil.recipe import load_recipe

    frame, joins = build(load_recipe(recipe), Path())
    return {project.ingested(base): frame, project.INGESTED / f"{base}.join.json": joins}


def _note(absent: dict[str, str], _results: Sequence) -> Outputs:
    for line in absent.values():
        print(line)
    return {project.ABSENT: absent}


WORK = Work([jobs], apart=True)
