"""Settle how each study tests each base, and give each row its test fold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any

from comite.errors import ComiteError
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, Work, study_bases
from comite.study.params import BUNDLED_STUDIES, Params
from comite.tables.spec import GOAL_KEYS, LABEL


def jobs(params: Params) -> Iterator[Job]:
    for study, base in study_bases(params):
        section = params.folds[study]
        plan = section.model_dump(
            exclude={"enabled", "bases", "repeats_by_base", "metric"}, exclude_none=True
        )
        if base in section.repeats_by_base:
            plan["repeats"] = section.repeats_by_base[base]
        goal = {"metric": section.metric} | params.ingest[base].model_dump(
            include=GOAL_KEYS, exclude_defaults=True
        )
        roles = [project.roles(base)] if project.roles(base).exists() else []
        yield Job(
            study=study,
            base=base,
            inputs=[project.normalised(base), *roles],
            params=plan | {key: value for key, value in goal.items() if value is not None},
            finish=partial(_write, study, base, plan, goal),
        )


def _write(study: str, base: str, plan: dict[str, Any], goal: dict[str, Any], _results: Sequence) -> Outputs:
    import pandas as pd

    from comite.experiment.planning import Request, plan_base

    labels = read_parquet(project.normalised(base), [LABEL])[LABEL]
    roles = read_parquet(project.roles(base)) if project.roles(base).exists() else pd.DataFrame()
    try:
        protocol, table = plan_base(base, labels, roles, Request(**plan), goal, study in BUNDLED_STUDIES)
    except ComiteError as error:
        raise ComiteError(f"{base}, in folds.{study}: {error}") from None
    return {project.folds(study, base): table, project.protocol(study, base): asdict(protocol)}


WORK = Work([jobs])
