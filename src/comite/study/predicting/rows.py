"""What a study says of each row of a base, from the folds that did not learn from it."""

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints
from comite.experiment.catalogue import Method
from comite.experiment.dataset import Dataset
from comite.experiment.fitting import fit
from comite.experiment.results import BaseResult
from comite.experiment.splits import Split
from comite.models.cuts import cuts_of
from comite.models.reasons import contributions
from comite.study.predicting.output import answer_columns, side_by_side
from comite.tables.profile import Profile
from comite.tables.spec import LABEL


def held_out(result: BaseResult, method: str, n_rows: int) -> tuple[Floats, Ints]:
    """Each row's probabilities as a mean of the repeats, or NaN if it was never tested; its usual label."""
    tested, predictions = result.tested, result.predictions[method]
    sums, votes = np.zeros((2, n_rows, predictions.probabilities.shape[1]))
    np.add.at(sums, tested.row, predictions.probabilities)
    np.add.at(votes, (tested.row, predictions.predicted), 1)
    with np.errstate(invalid="ignore"):
        probabilities = sums / votes.sum(axis=1, keepdims=True)
    return probabilities, (votes + np.nan_to_num(probabilities) / 2).argmax(axis=1)


def held_out_table(result: BaseResult, method: str, base: pd.DataFrame) -> pd.DataFrame:
    probabilities, labels = held_out(result, method, len(base))
    answers = answer_columns(result.protocol.goal.classes, labels, probabilities)
    answers["predicted"][np.isnan(probabilities[:, 0])] = None
    ids = base.index.to_frame(index=False).astype("str") if base.index.name else pd.DataFrame()
    return side_by_side({"row": np.arange(len(base)) + 1}, ids, {"actual": base[LABEL].array, **answers})


def held_out_reasons(
    method: Method, data: Dataset, split: Split, seed: int, label: int
) -> tuple[Ints, Floats]:
    """The test rows, and how far each attribute moved their probability of one class."""
    fitted, rows = fit(method, data.part(split.training), seed), data.attributes.take(split.test)
    profile = Profile.learn(data.attributes, data.groups)  # one for all folds, so that reasons compare
    labels = np.full(len(rows), label)
    return split.test, contributions(fitted.probabilities, rows, labels, profile, cuts_of(fitted))
