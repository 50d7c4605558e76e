"""Train each fold's pools once, for all the methods that choose among their members."""

from collections.abc import Iterator
from functools import partial

from comite.study import project
from comite.study.fold_jobs import fold_job
from comite.study.jobs import Job, study_bases
from comite.study.params import Params


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        settings = {name: section for name, section in params.pools[study] if section is not None}
        if settings.keys() != {"tree"}:
            output = partial(project.pools, study, base)
            yield fold_job(params, study, base, ("comite.study.fold_pools", "train"), settings, output)
