"""Which values of an attribute a model can tell apart. A change that it cannot see needs no prediction."""

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints
from comite.experiment.fitting import Fitted
from comite.pools.pool import Pool
from comite.pruning.pruners import Pruner
from comite.trees.forest import Forest

Cuts = dict[str, Floats]
"""By attribute, the rising thresholds that are all that a model asks of it. None at all: it is never read."""


def cuts_of(fitted: Fitted) -> Cuts:
    """Known only for our committees of trees with fixed weights, and not for encoded attributes."""
    estimator = fitted.estimator
    is_ours = isinstance(estimator, Pool | Pruner) and type(estimator).__module__.startswith("comite.")
    if not (is_ours and isinstance(estimator.members_, Forest) and fitted.features and not fitted.numbers):
        return {}
    nodes, schema, origins = estimator.members_.nodes, estimator.schema_, fitted.features.origins
    splits = np.sort(nodes[nodes["n_children"] > 0][["feature", "threshold"]])
    ends = splits["feature"].searchsorted(np.arange(1, len(schema.n_categories)))
    return {
        name: own
        for name, n_categories, own in zip(
            origins, schema.n_categories, np.split(splits["threshold"], ends), strict=True
        )
        if origins[name] == name and not (n_categories and len(own))
    }


def kinds(column: pd.Series, cuts: Floats | None) -> Ints:
    """A code for each cell. Cells with the same code are the same to the model."""
    if cuts is None:
        return pd.factorize(column)[0]
    if not len(cuts):
        return np.zeros(len(column), np.int64)
    values = column.to_numpy(float, na_value=np.nan)
    return np.where(np.isnan(values), -1, cuts.searchsorted(values))
