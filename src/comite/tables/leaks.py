"""Columns that give the label away: its copies, and those that are filled in only after the event."""

import math

import numpy as np
import pandas as pd

from comite.core.arrays import Bools, Ints

_COPY_AGREEMENT = 0.99
_CHANCE = 1e-5  # of seeing such purity in a column that has nothing to do with the label


def leak(column: pd.Series, labels: pd.Series, groups: Ints) -> str | None:
    """How a column gives the label away, if it does."""
    if _copies(column, labels):
        return "a copy of the target"
    present = column.notna().to_numpy()
    if present.all() or not present.any():
        return None
    y = labels.cat.codes.to_numpy()
    totals, filled = np.bincount(y), np.bincount(y, present)
    # Gaps come with a class for many innocent reasons, so they must cover more of it.
    for rows, state, coverage in ((present, "filled in", 0.1), (~present, "empty", 0.5)):
        counts = np.bincount(y[rows], minlength=len(totals))
        top = counts.argmax()
        doubt, prior = 1 - (counts[top] + 1) / (counts.sum() + 2), totals[top] / len(y)  # by Laplace's rule
        # An honest column may well make a rare class five times rarer still.
        doubt_left = 0.2 if prior < 0.65 else 0.05
        if (
            doubt <= doubt_left * (1 - prior)
            and counts[top] >= coverage * totals[top]
            and (rows is present or len(totals) <= 3 or counts[top] >= 0.05 * len(y))
            and _evidence(y == top, rows, groups) > -math.log(_CHANCE)
        ):
            return f"where it is {state}, {counts[top]:,} of {counts.sum():,} rows are of one class"
    smaller = min(present.sum(), (~present).sum())
    if smaller >= max(0.2 * len(y), 20) and np.minimum(filled, totals - filled).sum() <= 0.05 * smaller:
        return "it is filled in for some classes, and empty for the others"
    return None


def _evidence(in_class: Bools, rows: Bools, groups: Ints) -> float:
    """Minus the log of Chernoff's bound on the chance of such shares, in `rows` and in the rest."""
    prior, total = in_class.mean(), 0.0
    for side in (rows, ~rows):
        share = in_class[side].mean()
        divergence = sum(p * math.log(p / q) for p, q in ((share, prior), (1 - share, 1 - prior)) if p)
        total += len(np.unique(groups[side])) * divergence
    return total


def settles(column: pd.Series, labels: pd.Series) -> bool:
    """Whether one column alone gives every label, as one that the label was computed from would."""
    if column.count() < 0.5 * len(column):
        return False
    if column.dtype == float:
        spans = column.groupby(labels, observed=True).agg(["min", "max"]).sort_values("min").to_numpy()
        return bool((spans[:-1, 1] < spans[1:, 0]).all())
    return bool((labels.groupby(column, observed=True).nunique() == 1).all())


def _copies(column: pd.Series, labels: pd.Series) -> bool:
    """The label under other names, give or take a few slips. A gap may stand for one class."""
    classes = len(labels.cat.categories)
    if column.head(1000).nunique() > 2 * classes + 1:
        return False
    codes, distinct = pd.factorize(column, use_na_sentinel=False)
    if len(distinct) > 2 * classes + 1:
        return False
    pairs = np.zeros((classes, len(distinct)))
    np.add.at(pairs, (pd.factorize(labels)[0], codes), 1)
    known = pairs[:, ~distinct.isna()]
    return _one_to_one(pairs) or (known.sum() > 0.5 * len(column) and _one_to_one(known))


def _one_to_one(pairs: np.ndarray) -> bool:
    """`pairs` counts rows by class and value. Mostly agreeing proves nothing if one class is rare."""
    best = pairs.max(axis=1)
    return bool(
        len(set(pairs.argmax(axis=1))) == len(pairs)
        and best.sum() >= _COPY_AGREEMENT * pairs.sum()
        and (best > 0.8 * pairs.sum(axis=1)).all()
        and (best > 0.8 * pairs.sum(axis=0)[pairs.argmax(axis=1)]).all()
    )
