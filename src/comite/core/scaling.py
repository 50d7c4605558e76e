"""Scale features to [0, 1] and fill their gaps, from training rows alone."""

from dataclasses import dataclass

import numpy as np

from comite.core.arrays import Floats, Ints
from comite.core.kernels import kernel
from comite.core.rows import Rows

_FAR = 1e100  # squares of anything within it stay finite
_MOST_INDICATORS = 64  # for one nominal feature


@dataclass(frozen=True)
class UnitScale:
    """Queries are not clipped. A feature that is constant in training counts for nothing."""

    low: Floats
    factor: Floats
    fill: Floats  # for a missing value: the mean, or a category of its own
    n_categories: Ints

    @classmethod
    def learn(cls, rows: Rows) -> "UnitScale":
        return cls(*_learn(rows.values, rows.n_categories), rows.n_categories)

    def points(self, rows: Rows) -> Floats:
        """Rows by features, with no gaps. Nominal features stay codes."""
        return _points(rows.values, self.low, self.factor, self.fill)


@dataclass(frozen=True)
class Indicators:
    """Rows as plain numbers, for models that take nothing else: scaled, with a 0 or 1 for each category."""

    scale: UnitScale
    features: Ints  # of each indicator
    codes: Floats

    @classmethod
    def learn(cls, rows: Rows) -> "Indicators":
        scale = UnitScale.learn(rows)
        pairs = []
        for feature in np.flatnonzero(rows.n_categories):
            codes, counts = np.unique(
                np.nan_to_num(rows.values[:, feature], nan=scale.fill[feature]), return_counts=True
            )
            commonest = np.sort(np.argsort(-counts, kind="stable")[:_MOST_INDICATORS])
            pairs += [(feature, code) for code in codes[commonest]]
        features, codes = np.array(pairs, float).reshape(-1, 2).T
        return cls(scale, features.astype(np.int64), codes)

    def __call__(self, rows: Rows) -> Floats:
        points = self.scale.points(rows)
        # Single precision drops the rounding noise that the table's units leave in the last bits.
        numbers = points[:, self.scale.n_categories == 0].clip(-1e15, 1e15).astype(np.float32)
        return np.hstack([numbers, points[:, self.features] == self.codes], dtype=np.float64)

    def in_own_units(self, rows: Rows) -> Floats:
        """The same columns, with gaps filled but nothing scaled."""
        scale, numeric = self.scale, self.scale.n_categories == 0
        means = scale.low + np.divide(
            scale.fill, scale.factor, out=np.zeros_like(scale.fill), where=scale.factor > 0
        )
        filled = np.where(np.isnan(rows.values), means, rows.values)
        return np.hstack([filled[:, numeric], filled[:, self.features] == self.codes], dtype=np.float64)

    def of(self, features: Ints) -> Ints:
        """The columns that come from `features`."""
        origins = np.concatenate([np.flatnonzero(self.scale.n_categories == 0), self.features])
        return np.flatnonzero(np.isin(origins, features))


@kernel
def _learn(values: Floats, n_categories: Ints) -> tuple[Floats, Floats, Floats]:
    n_features = values.shape[1]
    low, high = np.full(n_features, np.inf), np.full(n_features, -np.inf)
    for row in values:
        for f in range(n_features):
            low[f] = row[f] if row[f] < low[f] else low[f]
            high[f] = row[f] if row[f] > high[f] else high[f]
    factor, fill, known = np.zeros(n_features), np.zeros(n_features), np.zeros(n_features)
    for f in range(n_features):
        if n_categories[f]:
            low[f], factor[f] = 0.0, 1.0
        elif high[f] - low[f] > 1 / _FAR:
            factor[f] = 0.5 / (high[f] / 2 - low[f] / 2)
        elif low[f] > high[f]:  # no value at all
            low[f] = 0.0
    for row in values:
        for f in range(n_features):
            if not np.isnan(row[f]):
                fill[f] += (row[f] - low[f]) * factor[f]
                known[f] += 1
    for f in range(n_features):
        fill[f] = n_categories[f] if n_categories[f] else fill[f] / max(known[f], 1)
    return low, factor, fill


@kernel
def _points(values: Floats, low: Floats, factor: Floats, fill: Floats) -> Floats:
    points = np.empty(values.shape)
    for i in range(len(values)):
        for f in range(values.shape[1]):
            scaled = min(max((values[i, f] - low[f]) * factor[f], -_FAR), _FAR)
            points[i, f] = fill[f] if np.isnan(values[i, f]) else scaled
    return points
