"""Choose `k` for each fold and each selector, from the fold's training rows alone."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from comite.study import project
from comite.study.fold_jobs import fold_job
from comite.study.jobs import Job, study_bases
from comite.study.methods import module_of, settings_of, tuned_families
from comite.study.params import Params


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        if families := {
            family: settings_of(params, family, study) for family in tuned_families(params, study)
        }:
            work, stored = (module_of("proposed"), "tune"), {"rotated": project.pools(study, base, "rotated")}
            yield fold_job(params, study, base, work, families, partial(_output, study, base), stored)


def _output(study: str, base: str, _name: str) -> Path:
    return project.tuned(study, base)
