"""Fit each model again and score each batch again, to show that neither was forged along with its record."""

from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from comite.errors import ComiteError
from comite.experiment.scores import Predictions
from comite.models.model import Model
from comite.study import project
from comite.study.audit_refits import difference
from comite.study.params import Params
from comite.study.predicting.cards import draw_card
from comite.study.predicting.choice import modelled, wish
from comite.study.predicting.inbox import list_batches
from comite.study.predicting.plans import Plan
from comite.study.predicting.scoring import Scoring, score_file
from comite.study.predicting.stored import open_model
from comite.tables.profile import spread_rows


def model_faults(params: Params) -> Iterator[str]:
    for base, study in modelled(params).items():
        if not project.model(base).exists():
            continue
        try:
            model = open_model(params, base)
            plan = Plan(params, base, draw_card(params, study, base, wish(params, base).method))
        except ComiteError as error:
            yield f"fit: {error}"
            continue
        rows = (data := plan.dataset()).attributes.take(spread_rows(len(data), 2000))
        if fault := difference(_answers(model, rows), _answers(plan.fit(), rows)):
            yield f"fit: {project.model(base)}, fitted again, {fault}"
        for batch in list_batches():
            if batch.base == base and (output := project.scored(base, batch.name)).exists():
                score_file(partial(Scoring, model, None), batch.copy, {}, again := BytesIO(), print)
                stored, fresh = _read(output, model), _read(BytesIO(again.getvalue()), model)
                if len(stored.predicted) != len(fresh.predicted):
                    yield f"score: {output} does not have a row for each of its batch's"
                elif fault := difference(stored, fresh):
                    yield f"score: {output}, scored again, {fault}"


def _answers(model: Model, rows: pd.DataFrame) -> Predictions:
    labels = model.rule(probabilities := model.probabilities(rows))
    return Predictions(labels, probabilities, labels)


def _read(file: Path | BytesIO, model: Model) -> Predictions:
    names = [f"probability {label}" for label in model.classes]
    table = pd.read_csv(
        file, usecols=["predicted", *names], dtype={"predicted": "str"}, keep_default_na=False
    )
    return Predictions(table["predicted"].to_numpy(), table[names].to_numpy(), np.ones(len(table), int))
