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
from comite.study.jobs import Job, Outputs, Tasks, study_bases
from comite.study.params import Params, RecipeSpec
from comite.study.predicting.choice import modelled, wish
from comite.study.predicting.plans import Plan
from comite.study.records import as_json
from comite.tables.spec import LABEL


def jobs(params: Params) -> Iterator[Job]:
    """A job's parameters name the predictions that it reads, since their files hold other methods' too."""
    present = set(study_bases(params))
    for base, study in modelled(params).items():
        if (study, base) not in present:
            continue
        from comite.study.predicting.reliance import Reliance  # heavy, and a run may have no model

        plan = Plan.of(params, study, base, wish(params, base).method)
        if plan.result is None:
            raise ComiteError(f"{plan.method.name} has not been evaluated on {base}. Run `comite run`.")
        job = partial(Job, inputs=plan.inputs, params=plan.lineage)
        yield job(base=base, split=partial(_fit, plan), finish=partial(_store, plan))
        card = as_json(plan.card())
        yield job(base=f"{base}/answer", inputs=[], params=card, finish=partial(_write_card, base, card))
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


def _write_card(base: str, card: dict[str, Any], _results: Sequence) -> Outputs:
    return {project.model_card(base): card}


def _write_rows(plan: Plan, _results: Sequence) -> Outputs:
    from comite.study.predicting.output import write_csv
    from comite.study.predicting.rows import held_out_table

    assert plan.result is not None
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

    assert plan.result is not None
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
