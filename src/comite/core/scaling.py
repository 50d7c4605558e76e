"""Scale features to [0, 1] and fill their gaps, from training rows alone."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from comite.core.arrays import Floats, Ints
from comite.core.kernels import inline, kernel
from comite.core.rows import Rows

_FAR = 1e100  # squares of anything within it stay finite
_NARROWEST = 1e-307  # one over a narrower range is not finite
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
        learned = _learn_sparse(rows.matrix) if rows.is_sparse else _learn(rows.values, rows.n_categories)
        return cls(*learned, rows.n_categories)

    @property
    def means(self) -> Floats:
        """`fill` in the features' own units."""
        return self.low + np.divide(
            self.fill, self.factor, out=np.zeros_like(self.fill), where=self.factor > 0
        )

    def points(self, rows: Rows) -> Floats:
        """Rows by features, with no gaps. Nominal features stay codes."""
        return _points(rows.values, self.low, self.factor, self.fill)

    def filled(self, rows: Rows) -> csr_array:
        """Numeric rows with the mean in each gap, as a sparse matrix."""
        matrix = csr_array(rows.matrix, copy=True)
        gaps = np.isnan(matrix.data)
        matrix.data[gaps] = self.means[matrix.indices[gaps]]
        return matrix

    def sparse_points(self, rows: Rows) -> csr_array:
        """As far apart as `points`, but not shifted, so that zeros stay zeros."""
        matrix = self.filled(rows)
        with np.errstate(over="ignore"):
            matrix.data = (matrix.data * self.factor[matrix.indices]).clip(-_FAR, _FAR)
        return matrix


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
        values, numeric = rows.values, self.scale.n_categories == 0
        filled = np.where(np.isnan(values), self.scale.means, values)
        return np.hstack([filled[:, numeric], filled[:, self.features] == self.codes], dtype=np.float64)

    def of(self, features: Ints) -> Ints:
        """The columns that come from `features`."""
        origins = np.concatenate([np.flatnonzero(self.scale.n_categories == 0), self.features])
        return np.flatnonzero(np.isin(origins, features))


def _learn_sparse(matrix: csr_array) -> tuple[Floats, Floats, Floats]:
    low, high = (np.nan_to_num(own(axis=0).toarray().ravel()) for own in (matrix.nanmin, matrix.nanmax))
    _, factor, _ = _learn(np.array([low, high]), np.zeros(len(low), np.int64))
    gaps = np.isnan(matrix.data)
    sums = np.bincount(matrix.indices, np.where(gaps, 0, matrix.data) * factor[matrix.indices], len(low))
    known = matrix.shape[0] - np.bincount(matrix.indices[gaps], minlength=len(low))
    return low, factor, sums / np.maximum(known, 1) - low * factor


@kernel
def _learn(values: Floats, n_categories: Ints) -> tuple[Floats, Floats, Floats]:
    n_features = values.shape[1]
    low, high = np.full(n_features, np.inf), np.full(n_features, -np.inf)
    for i in range(len(values)):
        for f in range(n_features):
            value, least, most = values[i, f], low[f], high[f]
            low[f], high[f] = value if value < least else least, value if value > most else most
    factor, fill, known = np.zeros(n_features), np.zeros(n_features), np.zeros(n_features)
    for f in range(n_features):
        if n_categories[f]:
            low[f], factor[f] = 0.0, 1.0
        elif high[f] - low[f] > _NARROWEST:
            factor[f] = 0.5 / (high[f] / 2 - low[f] / 2)
        elif low[f] > high[f]:  # no value at all
            low[f] = 0.0
    for i in range(len(values)):
        for f in range(n_features):  # written so that it is vectorised
            scaled, missing = _scaled(values[i, f], low[f], factor[f]), np.isnan(values[i, f])
            fill[f] += 0.0 if missing else scaled
            known[f] += 0.0 if missing else 1.0
    for f in range(n_features):
        fill[f] = n_categories[f] if n_categories[f] else fill[f] / max(known[f], 1)
    return low, factor, fill


@kernel
def _points(values: Floats, low: Floats, factor: Floats, fill: Floats) -> Floats:
    points = np.empty(values.shape)
    for i in range(len(values)):
        row, point = values[i], points[i]
        for f in range(len(row)):  # written so that it is vectorised
            scaled, otherwise = _scaled(row[f], low[f], factor[f]), fill[f]
            scaled = _FAR if scaled > _FAR else scaled
            scaled = -_FAR if scaled < -_FAR else scaled
            point[f] = otherwise if np.isnan(row[f]) else scaled
    return points


@inline
def _scaled(value: float, low: float, factor: float) -> float:
    return (value / 2 - low / 2) * factor * 2  # the difference of halves cannot overflow
