"""The default committee, with and without its selection."""

import numpy as np

import comite
from comite.core.base import Committee
from comite.study.fold import Answers, Fold, Tables
from comite.study.methods import Settings


def estimator(method: str, settings: Settings, seed: int) -> Committee:
    return comite.AutoCommittee(selection=method == "auto", random_state=seed)


def evaluate(fold: Fold, settings: Settings) -> Tables:
    model, answers = fold.fit(estimator("auto", settings, fold.seed)), {}
    for method in settings["methods"]:
        model.set_params(selection=method == "auto")  # it bears on predicting alone
        answers[method] = Answers(
            model.predict_proba(fold.test), np.count_nonzero(model.explain(fold.test).weights, axis=1)
        )
    return {"predictions": fold.predictions(answers)}
