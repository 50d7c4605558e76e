"""Define the user's own methods: spell out each sweep, and note each one's source and libraries.

A method that cannot be built stops the run here, before anything is trained.
"""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from comite.errors import ComiteError
from comite.experiment.catalogue import CATALOGUE, FAMILIES, Method
from comite.experiment.definitions import point_name, sweep
from comite.study import project
from comite.study.jobs import Job, Outputs, Work
from comite.study.params import Params
from comite.study.sources import origin_of, read_sources


def jobs(params: Params) -> Iterator[Job]:
    in_use = [pair for study in params.studies() for pair in params.listed(study).items()]
    owners = {name: name for name in (*CATALOGUE, *params.methods)}  # the entry that has each name
    families = {
        family: {
            name: _points(params, name, family, owners) for name in params.methods if (name, family) in in_use
        }
        for family in params.evaluate.families
    }
    methods = [method for entries in families.values() for points in entries.values() for method in points]
    defined = {
        family: {name: [asdict(method) for method in points] for name, points in entries.items()}
        for family, entries in families.items()
    }
    files = sorted({Path(path) for method in methods for path in method.files})
    yield Job(base="all", inputs=files, params=defined, finish=partial(_write, methods, defined))


def _points(params: Params, name: str, family: str, owners: dict[str, str]) -> list[Method]:
    entry = params.methods[name]
    points: list[Method] = []
    for point, definition in sweep(entry.model_dump(include={"estimator", "params"})):
        own = point_name(name, point) if point else name
        if own in {method.name for method in points}:  # two values that read alike
            own = f"{own}-{len(points) + 1}"
        if owners.setdefault(own, name) != name:
            raise ComiteError(
                f"The sweep methods.{name} would make a second method called {own!r}. Rename it."
            )
        values = ", ".join(map(str, point.values()))
        points.append(
            Method(
                own,
                (entry.title or name) + f" ({values})" * bool(point),
                f"Your method, {entry.estimator}"
                + "".join(f", {key} = {value}" for key, value in point.items())
                + ".",
                family,
                **definition,
                role="baseline" if family == "baselines" else "candidate",
                input=entry.input,
                is_users=True,
                sweep=name if point else None,
                point=point,
                **origin_of(Path(), definition)._asdict(),
            )
        )
    return points


def _write(methods: list[Method], defined: dict[str, dict], _results: Sequence) -> Outputs:
    if methods:
        from comite.experiment.evaluation import check_definitions

        check_definitions(methods, read_sources(Path(), methods))
    for family in set(FAMILIES) - set(defined):  # it has no stage left to delete its results
        shutil.rmtree(project.PREDICTIONS / family, ignore_errors=True)
        project.records(f"evaluate@{family}").unlink(missing_ok=True)
    return {project.definitions(family): entries for family, entries in defined.items()}


WORK = Work([jobs])
