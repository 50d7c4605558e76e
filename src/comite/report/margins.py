"""The dissertation's margin ablation: the accuracy of each prefix of the ranking, with ±M and with ±1."""

import pandas as pd

from comite.report.scores import Scored

SIDES = {"with_margin": True, "without_margin": False}


def _accuracy(counts: pd.DataFrame, by: list[str]) -> pd.Series:
    totals = counts.groupby(by)[["right", "rows"]].sum()
    return 100 * totals["right"] / totals["rows"]


def mean_curves(counts: pd.DataFrame) -> pd.DataFrame:
    """Sizes by sides, in per cent."""
    curves = _accuracy(counts, ["margin", "size"])
    return pd.DataFrame({side: curves.xs(margin) for side, margin in SIDES.items()})


def margin_scores(counts: pd.DataFrame) -> dict[str, Scored]:
    """Each side's mean over all sizes, as if it were a method, so that the same tests apply."""
    scores = {}
    for side, margin in SIDES.items():
        own = counts[counts["margin"] == margin]
        by_repeat, by_fold = (_accuracy(own, by).to_numpy() for by in (["repeat"], ["repeat", "fold"]))
        scores[side] = Scored(float(by_repeat.mean()), by_repeat, by_fold, {})
    return scores
