"""Predict each fold's test rows with the methods of one family."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comite.study import project
from comite.study.fold_jobs import fold_job
from comite.study.jobs import Job, study_bases
from comite.study.methods import module_of, pools_of, settings_of, tuned_families
from comite.study.params import Params


def jobs(params: Params, family: str) -> Iterator[Job]:
    for study, base in study_bases(params):
        if not (chosen := params.evaluate[family].get(study)) or not chosen.methods:
            continue
        stored = {pool: project.pools(study, base, pool) for pool in pools_of(chosen.methods)}
        if family in tuned_families(params, study):
            stored["tuned"] = project.tuned(study, base)
        work, output = (module_of(family), "evaluate"), partial(_output, family, study, base)
        yield fold_job(params, study, base, work, settings_of(params, family, study), output, stored)


def _output(family: str, study: str, base: str, name: str) -> Path:
    return project.predictions(family, study, base, None if name == "predictions" else name)
