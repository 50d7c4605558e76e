"""The columns of one fold: first the plain ones, then the derived ones."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from comite.auto.features.bins import to_bins
from comite.auto.features.encodings import Encoding, Encodings
from comite.auto.features.formulas import calculate
from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel
from comite.core.rows import Rows


class Columns(NamedTuple):
    """Each array is columns by rows."""

    values: Floats
    bins: Array


@dataclass(frozen=True)
class View:
    """Columns are the features, the encodings of single features, those of combinations, and the formulas."""

    nominal: Ints  # the nominal features
    common: Floats  # for each of those, the codes of its commonest categories, padded with NaN
    encodings: tuple[Encoding, ...]
    formulas: Ints
    edges: Floats  # of each column's bins

    def __post_init__(self) -> None:
        if self.formulas.ndim != 2 or self.formulas.shape[1] != 3 or self.edges.shape[1] > 254:
            raise ValueError("The formulas or the bins are unsound.")

    @cached_property
    def _encode(self) -> Encodings:
        return Encodings.of(self.encodings)

    def __call__(self, rows: Rows) -> Columns:
        features = by_feature(rows)
        values = np.concatenate([features, self._encode(features), calculate(self.formulas, features)])
        values[self.nominal] = ranks(features[self.nominal], self.common)
        return Columns(values, to_bins(values, self.edges))


def by_feature(rows: Rows) -> Floats:
    """Features by rows, in which equal values have equal bits."""
    columns = np.add(rows.values.T, 0.0, order="C")
    columns[np.isnan(columns)] = np.nan
    return columns


@kernel
def ranks(codes: Floats, common: Floats) -> Floats:
    """Each category's place among the common ones, from 1. Any other has 0, and a missing one stays so."""
    places = np.zeros(codes.shape)
    for f in range(min(len(codes), len(common))):
        for place in range(common.shape[1]):
            for row in range(codes.shape[1]):
                places[f, row] += (place + 1) * (codes[f, row] == common[f, place])
    return places + 0 * codes
