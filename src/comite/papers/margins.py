"""The dissertation's margin ablation: the accuracy of each prefix of the ranking, with ±M and with ±1."""

from dataclasses import replace

import pandas as pd

from comite.experiment.metrics import ACCURACY
from comite.experiment.results import BaseResult
from comite.experiment.scores import Scores

SIDES = {"with_margin": True, "without_margin": False}


def _accuracy(counts: pd.DataFrame, by: list[str]) -> pd.Series:
    totals = counts.groupby(by)[["right", "rows"]].sum()
    return totals["right"] / totals["rows"]


def mean_curves(counts: pd.DataFrame) -> pd.DataFrame:
    """Sizes by sides, in per cent."""
    curves = 100 * _accuracy(counts, ["margin", "size"])
    return pd.DataFrame({side: curves.xs(margin) for side, margin in SIDES.items()})


def with_sides(base: BaseResult) -> BaseResult:
    """Each side's mean over all sizes gets an accuracy, as if a method, so that the same tests apply."""
    if base.curves is None:
        return base
    known = dict(base.known)
    for side, margin in SIDES.items():
        own = base.curves[base.curves["margin"] == margin]
        by_repeat, by_fold = (_accuracy(own, by).to_numpy() for by in (["repeat"], ["repeat", "fold"]))
        known[side, ACCURACY.name] = Scores(float(by_repeat.mean()), by_repeat, by_fold)
    return replace(base, known=known)
