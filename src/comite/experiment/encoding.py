"""A table as plain numbers, for estimators that take nothing else. All of it is learnt from training rows."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from comite.core.arrays import Floats
from comite.core.rows import Rows, Schema
from comite.core.scaling import Indicators

_FAR = 10.0  # deviations; one stray value must not decide a linear model's answer


@dataclass(frozen=True)
class Numbers:
    """Each number as it is, or standardised, then a 0 or 1 for each common category."""

    schema: Schema
    indicators: Indicators
    names: list[str]
    keeps_gaps: bool  # else a gap gets the training mean
    means: Floats | None = None  # to standardise by
    deviations: Floats | None = None

    @classmethod
    def learn(cls, table: pd.DataFrame, standardise: bool, keeps_gaps: bool) -> "Numbers":
        schema, rows = Schema.learn(table)
        indicators = Indicators.learn(rows)
        names = _names(table.columns, schema, indicators)
        if not standardise:
            return cls(schema, indicators, names, keeps_gaps)
        numbers = indicators(rows)[:, : np.count_nonzero(schema.n_categories == 0)]
        deviations = numbers.std(axis=0)
        return cls(
            schema, indicators, names, False, numbers.mean(axis=0), np.where(deviations > 0, deviations, 1)
        )

    def __call__(self, table: pd.DataFrame) -> pd.DataFrame:
        return pd.DataFrame(self._values(self.schema.encode(table)), columns=self.names, copy=False)

    def _values(self, rows: Rows) -> Floats:
        numeric = np.flatnonzero(self.schema.n_categories == 0)
        values = self.indicators.in_own_units(rows) if self.means is None else self.indicators(rows)
        numbers = values[:, : len(numeric)]
        if self.means is not None and self.deviations is not None:
            numbers[:] = ((numbers - self.means) / self.deviations).clip(-_FAR, _FAR)
        elif self.keeps_gaps:  # but for a column with no value at all, which some estimators refuse
            numbers[np.isnan(rows.values[:, numeric]) & (self.indicators.scale.factor[numeric] > 0)] = np.nan
        return values


def _names(columns: pd.Index, schema: Schema, indicators: Indicators) -> list[str]:
    """Such as `age` and `city=Recife`, without the signs that boosting libraries refuse."""
    names = [str(name) for name in columns[schema.n_categories == 0]]
    for feature, code in zip(
        indicators.features.tolist(), indicators.codes.astype(int).tolist(), strict=True
    ):
        categories = schema.categories[feature]
        names.append(f"{columns[feature]}={categories[code] if code < len(categories) else ''}")
    names = [re.sub(r'[\[\]{}<:,"]', "_", name) for name in names]
    clash = len({"_".join(name.split()) for name in names}) < len(names)
    return [f"{name}_{position}" for position, name in enumerate(names)] if clash else names
