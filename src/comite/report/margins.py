"""The dissertation's margin ablation: the accuracy of each prefix of the ranking, with ±M and with ±1."""

import pandas as pd

from comite.study.statistics import Difference, paired_test


def _sides(curves: pd.DataFrame, by: str) -> pd.DataFrame:
    means = curves.groupby([by, "margin"])["accuracy"].mean().unstack()
    return pd.DataFrame({"with_margin": means[True], "without_margin": means[False]})


def mean_curves(curves: pd.DataFrame) -> pd.DataFrame:
    """`with_margin` and `without_margin` for each size, as means of the repeats."""
    return _sides(curves, "size")


def margin_effect(curves: pd.DataFrame) -> Difference:
    """What the margin adds to the mean of all prefixes, by the dissertation's test."""
    return paired_test(*_sides(curves, "repeat").to_numpy().T)
