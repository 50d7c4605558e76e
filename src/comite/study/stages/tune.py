"""Choose `k` for each fold and each selector, from the fold's training rows alone."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from comite.experiment.catalogue import CATALOGUE, Method, Settings
from comite.study import project
from comite.study.artifacts import merged_by_method
from comite.study.folds import fold_tasks, read_folds, table_for
from comite.study.jobs import Job, Outputs, Part, Tasks, Work, study_bases
from comite.study.methods import pool_settings, settings_of
from comite.study.params import Params


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        methods = [
            CATALOGUE[name].under(settings_of(params, family, study))
            for name, family in params.listed(study).items()
            if name in CATALOGUE and CATALOGUE[name].is_tuned
        ]
        if methods:
            yield _job(params, study, base, methods, kept=())


def _job(params: Params, study: str, base: str, methods: list[Method], kept: Collection[str]) -> Job:
    inputs = [table_for(study, base), project.folds(study, base), project.pools(study, base, "rotated")]
    families = {method.family: settings_of(params, method.family, study) for method in methods}
    stale = [method for method in methods if method.name not in kept]
    return Job(
        study=study,
        base=base,
        inputs=inputs,
        params={"seed": params.folds[study].seed, **families},
        split=partial(_tasks, study, base, stale, pool_settings(params, study)) if stale else None,
        finish=partial(_write, study, base, [method.name for method in methods], kept),
        parts={method.name: Part(inputs, method.fingerprint) for method in methods},
        keeping=partial(_job, params, study, base, methods),
    )


def _tasks(study: str, base: str, methods: list[Method], settings: Settings) -> Tasks:
    from comite.experiment.shared_selection import tune

    folds = read_folds(
        study, base, table_for(study, base), {"rotated": project.pools(study, base, "rotated")}
    )
    return fold_tasks(study, base, (partial(tune, methods, settings, fold) for fold in folds))


def _write(study: str, base: str, methods: list[str], kept: Collection[str], results: Sequence) -> Outputs:
    path = project.tuned(study, base)
    return {path: merged_by_method(path, methods, kept, (result["tuned"] for result in results))}


WORK = Work([jobs])
