"""The audit's last step: every reported figure must follow from predictions for the right rows."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite.experiment.answer import Answer, answer
from comite.experiment.results import BaseResult
from comite.experiment.splits import splits_of
from comite.study import project
from comite.study.artifacts import read_metrics, read_parquet
from comite.study.jobs import study_bases
from comite.study.methods import methods_of
from comite.study.params import Params
from comite.study.predicting.cards import read_card
from comite.study.predicting.choice import modelled, wish
from comite.study.predicting.verdicts import expected_of
from comite.study.results import read_base
from comite.tables.spec import LABEL

ROUNDING = 1e-9  # of a sum taken in another order
_PLACES = ["repeat", "fold", "row"]


def figure_faults(params: Params) -> Iterator[str | None]:
    """For each figure that is, or should be, reported: what is wrong with it, if anything."""
    root = Path()
    reported = {
        (study, base, method): figure
        for study, bases in read_metrics(root).items()
        for base, figures in bases.items()
        for method, figure in figures.items()
    }
    answers, models = json.loads(project.ANSWERS.read_bytes()), modelled(params)
    for study, base in study_bases(params):
        methods = methods_of(root, params, study)
        figures = {name: reported.pop((study, base, name), None) for name in methods}
        places = {
            name: f"report: {study}/{base}/{name}, from {project.predictions(method.family, study, base)}"
            for name, method in methods.items()
        }
        if faults := _row_faults(study, base, {name: method.family for name, method in methods.items()}):
            yield from (f"{places[name]}: {fault}" for name, fault in faults.items())
            continue
        result = read_base(root, params, study, base, methods)
        for name, figure in figures.items():
            is_right = figure is not None and abs(figure - result.accuracy(name)) <= ROUNDING
            fault = f"the predictions give {result.accuracy(name):.4f}, but {project.METRICS} has {figure}"
            yield None if is_right else f"{places[name]}: {fault}"
        if ranked := [name for name, method in methods.items() if method.is_ranked]:
            due = answer(result, ranked, params.report.alpha)
            yield from _answer_faults(
                "report", result, due, project.ANSWERS, answers.get(study, {}).get(base, {})
            )
            if models.get(base) == study and (stated := expected_of(read_card(base))):
                pinned = wish(params, base).method
                due = answer(result, [pinned], params.report.alpha) if pinned else due
                yield from _answer_faults("fit", result, due, project.model_card(base), stated.summary())
    yield from (f"report: {'/'.join(key)} has no predictions behind it" for key in reported)


def _answer_faults(stage: str, base: BaseResult, due: Answer, file: Path, given: dict[str, Any]) -> list[str]:
    """The first, if any."""
    return [
        f"{stage}: {base.study}/{base.name} has the {key} {value}, but {file} has {given.get(key)}"
        for key, value in due.summary().items()
        if not _agree(given.get(key), value)
    ][:1]


def _agree(given: Any, due: Any) -> bool:
    if isinstance(due, list):
        return isinstance(given, list) and len(given) == len(due) and all(map(_agree, given, due))
    return abs(given - due) < 1e-5 if isinstance(given, float) and isinstance(due, float) else given == due


def _row_faults(study: str, base: str, families: dict[str, str]) -> dict[str, str]:
    """By method, where it has one."""
    labels = read_parquet(project.ingested(base), [LABEL])[LABEL].cat.codes.to_numpy()
    splits = splits_of(read_parquet(project.folds(study, base)))
    due = np.concatenate([np.column_stack(np.broadcast_arrays(s.repeat, s.fold, s.test)) for s in splits])
    tables = {
        family: read_parquet(project.predictions(family, study, base), ["method", *_PLACES, "truth"])
        for family in set(families.values())
    }
    faults = {
        name: _row_fault(tables[family][tables[family]["method"] == name], labels, due)
        for name, family in families.items()
    }
    return {name: fault for name, fault in faults.items() if fault}


def _row_fault(rows: pd.DataFrame, labels: np.ndarray, due: np.ndarray) -> str | None:
    """`due` has the repeat, fold and row of each test."""
    tested, wanted = (
        own[:, 0].astype(np.int64) * len(labels) + own[:, 2] for own in (rows[_PLACES].to_numpy(), due)
    )
    if not np.array_equal(np.sort(tested), np.sort(wanted)):
        return "each row should be predicted once in each repeat that tests it"
    if not np.array_equal(rows[_PLACES], due):
        return "rows were predicted outside their test folds"
    if not np.array_equal(rows["truth"], labels[rows["row"]]):
        return "the true classes are not those of the base"
    return None
