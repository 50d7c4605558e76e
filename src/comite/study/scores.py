"""The one definition of a reported accuracy."""

import pandas as pd


def repeat_accuracies(predictions: pd.DataFrame) -> pd.Series:
    """Per cent right in each repeat of one method, with the repeat's folds pooled."""
    hits = predictions["truth"] == predictions["predicted"]
    return 100 * hits.groupby(predictions["repeat"]).mean()


def accuracy(predictions: pd.DataFrame) -> float:
    """Per cent: the mean over the repeats of one method."""
    return float(repeat_accuracies(predictions).mean())
