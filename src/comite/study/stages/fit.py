"""Fit each user's base's recommended method on all its rows, and find out what it relies on."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.experiment.catalogue import Method
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.jobs import Job, Outputs, Tasks, Work, study_bases
from comite.study.params import Params
from comite.study.params.sections import RecipeSpec
from comite.study.predicting.cards import draw_card, read_card, rivals_of
from comite.study.predicting.choice import modelled, predictors, wish
from comite.study.predicting.plans import Plan
from comite.study.predicting.reliance import Reliance
from comite.tables.spec import LABEL


def cards(params: Params) -> Iterator[Job]:
    """Pick each base's method. A model follows from its card, so a rival that loses fits nothing again."""
    for study, base in _modelled(params):
        pinned = wish(params, base).method
        rivals = rivals_of(params, study, base, pinned)
        predictions = {project.predictions(method.family, study, base) for method in rivals.values()}
        plan = project.folds(study, base), project.protocol(study, base), project.validated(base)
        yield Job(
            base=f"{base}/answer",
            inputs=[*plan, *predictions],
            params={
                "methods": [*predictors(Path(), params, study)],
                "pinned": pinned,
                "alpha": params.report.alpha,
            },
            finish=partial(_write_card, params, study, base, pinned),
        )


def models(params: Params) -> Iterator[Job]:
    """A job's parameters name the predictions that it reads, since their files hold other methods' too."""
    for _, base in _modelled(params):
        if (card := read_card(base)) is None:
            raise ComiteError(
                f"There is no {project.model_card(base)}. `comite run` or `dvc pull` brings it."
            )
        plan = Plan(params, base, card)
        job = partial(Job, inputs=plan.inputs, params=plan.lineage)
        yield job(base=base, split=partial(_fit, plan), finish=partial(_store, plan))
        yield job(base=f"{base}/rows", finish=partial(_write_rows, plan))
        reliance = Reliance(plan)
        yield job(
            base=f"{base}/importance",
            params=plan.lineage | {"goal": card["goal"], "alpha": params.report.alpha},
            split=reliance.tasks,
            finish=reliance.write,
        )
        if isinstance(spec := params.ingest[base], RecipeSpec):
            exports = map(Path, plan.lineage["ingest"]["inputs"])
            finish = partial(_write_risk, plan, Path(spec.recipe))
            yield job(
                base=f"{base}/risk",
                inputs=[*plan.inputs, *exports],
                split=partial(_reasons, plan),
                finish=finish,
            )


def _modelled(params: Params) -> list[tuple[str, str]]:
    present = set(study_bases(params))
    return [(study, base) for base, study in modelled(params).items() if (study, base) in present]


def _write_card(params: Params, study: str, base: str, pinned: str | None, _results: Sequence) -> Outputs:
    card = draw_card(params, study, base, pinned)
    if card["answer"] is None:
        raise ComiteError(f"{pinned} has not been evaluated on {base}. Run `comite run`.")
    return {project.model_card(base): card}


def _fit(plan: Plan) -> Tasks:
    return Tasks(1, (plan.task(_as_data, *plan.fitting(plan.dataset())) for _ in range(1)))


def _as_data(method: Method, *arguments: Any) -> tuple[dict[str, Any], bytearray] | str:
    """Or why it cannot be stored. Data comes back from a worker without the user's classes to unpickle."""
    from comite.models.files import as_data
    from comite.models.model import fit_model

    model = fit_model(method, *arguments)
    try:
        return as_data(model)
    except ComiteError as error:
        return str(error)


def _store(plan: Plan, results: Sequence) -> Outputs:
    from comite.models.storage import container
    from comite.study.predicting.stored import how_to_trust, trusted_types

    if isinstance(stored := results[0], str):
        print(
            f"  {plan.base} gets no stored model, so `comite predict` fits {plan.method.name} again. {stored}"
        )
        return {}
    container.write(project.model(plan.base), *stored)
    needs = set(stored[0]["needs"])
    if needs and (untrusted := sorted(needs - trusted_types(plan.params, plan.base))):
        print(f"  To score batches with {project.model(plan.base)}, {how_to_trust(plan.base, untrusted)}.")
    return {project.model(plan.base): None}


def _write_rows(plan: Plan, _results: Sequence) -> Outputs:
    from comite.study.predicting.output import write_csv
    from comite.study.predicting.rows import held_out_table

    base = read_parquet(project.ingested(plan.base))[[LABEL]]
    write_csv(project.rows(plan.base), held_out_table(plan.result, plan.method.name, base))
    return {project.rows(plan.base): None}


def _reasons(plan: Plan) -> Tasks:
    from comite.papers.risk import HIGH
    from comite.study.predicting.rows import held_out_reasons

    data, splits = plan.dataset(), [split for split in plan.splits() if split.repeat == 0]
    high = data.classes.index(HIGH)
    return Tasks(len(splits), (plan.task(held_out_reasons, data, split, plan.seed, high) for split in splits))


def _write_risk(plan: Plan, recipe: Path, results: Sequence) -> Outputs:
    import numpy as np
    import pandas as pd

    from comite.models.reasons import top_reasons
    from comite.papers.brazil.recipe import load_recipe
    from comite.papers.risk import HIGH, places, risk_tables
    from comite.study.predicting.output import write_csv
    from comite.study.predicting.rows import held_out

    base, data = read_parquet(project.ingested(plan.base)), plan.dataset()
    moved = np.zeros(data.attributes.shape)
    for rows, own in results:
        moved[rows] = own
    risk = held_out(plan.result, plan.method.name, len(base))[0][:, data.classes.index(HIGH)]
    reasons = pd.DataFrame(top_reasons(data.attributes, moved), base.index)
    tables = risk_tables(
        places(load_recipe(recipe), Path()), pd.Series(risk, base.index), base[LABEL] == HIGH, reasons
    )
    for part, table in tables.items():
        write_csv(project.rows(plan.base, part), table)
    return dict.fromkeys(project.rows(plan.base, part) for part in tables)


WORK = Work([cards, models])
