"""What a table's rows are like, in a summary that holds none of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints
from comite.tables.dates import DATES
from comite.tables.features import WIDE
from comite.tables.suite import common_values, kind_of

LEVELS = (np.arange(100) + 0.5) / 100  # of the quantiles
_MOST_ROWS, _MOST_AXES = 20_000, 200  # that the centre is learnt from
_COMMON = 0.05  # a rarer category would make its rows far from the centre by itself
_RIDGE = 0.05
_SECOND = pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class Spread:
    """Of numbers; of dates, as seconds; or of texts, by their lengths."""

    kind: str
    quantiles: Floats  # empty if there was no value
    ranks: Floats  # the shares of values below each quantile, and up to it
    span: tuple[float, float]
    deviation: float
    missing: float  # a share

    @classmethod
    def learn(cls, column: pd.Series) -> Self:
        values = as_numbers(column)
        known, missing = np.sort(values[~np.isnan(values)]), float(np.isnan(values).mean())
        if not len(known):
            return cls(kind_of(column), known, np.zeros((2, 0)), (np.nan, np.nan), 1.0, missing)
        quantiles = quantiles_of(known)
        deviation = np.ptp(quantiles) and quantiles.std()  # which no stray value inflates
        deviation = deviation or (np.ptp(known) and known.std()) or abs(known[0]) or 1.0
        span = float(known[0]), float(known[-1])
        return cls(kind_of(column), quantiles, ranks_of(quantiles, known), span, float(deviation), missing)

    def axes(self, column: pd.Series) -> Floats:
        values = as_numbers(column)
        if self.kind == "date" or not len(self.quantiles):
            return np.zeros((len(values), 0))
        return np.where(np.isnan(values), 0.5, ranks_of(values, self.quantiles).mean(axis=0))[:, None]

    def at(self, levels: Floats) -> pd.Series:
        """A usual text is none at all."""
        values = np.append(self.quantiles, np.nan)
        known = (levels < 1 - self.missing) & (self.kind != "text")
        places = np.where(known, levels / max(1 - self.missing, 1e-9) * len(self.quantiles), -1).astype(int)
        numbers = pd.Series(values[places])
        return pd.to_datetime(numbers.round(), unit="s").astype(DATES) if self.kind == "date" else numbers


@dataclass(frozen=True)
class Counts:
    """Of categories. A wide column's rare values, which may be personal, are not listed."""

    categories: list[str]
    shares: Floats  # of each, then of the gaps
    n_distinct: int
    unseen: float  # Good and Turing's estimate of the share of new rows with a category that is not listed

    @classmethod
    def learn(cls, column: pd.Series, groups: Ints | None) -> Self:
        counts = column.value_counts(sort=False)
        seen = list(counts.index[counts > 0])
        listed = common_values(column, groups) if len(seen) > WIDE else seen
        holders = counts if groups is None else pd.Series(groups).groupby(column.to_numpy()).nunique()
        lone = counts[holders.index[holders == 1]].sum()
        shares = np.append(counts[listed].to_numpy(), column.isna().sum()) / len(column)
        return cls(listed, shares, len(seen), float(lone / len(column)))

    def codes(self, column: pd.Series) -> Ints:
        """Positions among `shares`, and one past them for any other category."""
        found = pd.Index(self.categories, dtype="str").get_indexer(column.cat.categories)
        known = np.append(np.where(found < 0, len(self.shares), found), len(self.categories))
        return known[column.cat.codes.to_numpy()]

    def axes(self, column: pd.Series) -> Floats:
        return (self.codes(column)[:, None] == np.flatnonzero(self.shares >= _COMMON)).astype(float)

    def at(self, levels: Floats) -> pd.Series:
        places = np.cumsum(self.shares).searchsorted(levels * self.shares.sum())
        return pd.Series(np.array([*self.categories, None], object)[places.clip(max=len(self.categories))])


@dataclass(frozen=True)
class Centre:
    """Mahalanobis' distance on the columns' ranks. It grows when columns stop going together as they did."""

    mean: Floats
    whitening: Floats
    distances: Spread  # of rows that shaped neither


@dataclass(frozen=True)
class Profile:
    columns: dict[str, Spread | Counts]
    n_rows: int
    group_size: float  # of a row's group, on average. So many rows tell as much as one
    centre: Centre | None = None

    @classmethod
    def learn(cls, table: pd.DataFrame, groups: Ints | None) -> Self:
        columns: dict[str, Spread | Counts] = {
            str(name): Counts.learn(column, groups) if column.dtype == "category" else Spread.learn(column)
            for name, column in table.items()
        }
        groups = np.arange(len(table)) if groups is None else np.unique(groups, return_inverse=True)[1]
        sizes, sample = np.bincount(groups), spread_rows(len(table), _MOST_ROWS)
        first = np.random.default_rng(0).permutation(len(sizes))[groups[sample]] % 2 == 0
        centre = _centre(_axes(columns, table.take(sample)), first)
        return cls(columns, len(table), float(sizes @ sizes / len(table)), centre)

    def distances(self, table: pd.DataFrame) -> pd.Series:
        assert self.centre is not None
        return _distances(_axes(self.columns, table), self.centre.mean, self.centre.whitening)

    def usual_rows(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        """Made-up rows that cover each column evenly: a Latin hypercube."""
        levels = (np.arange(count) + 0.5) / count
        return pd.DataFrame({name: own.at(rng.permutation(levels)) for name, own in self.columns.items()})


def spread_rows(n_rows: int, most: int) -> Ints:
    """The positions of all the rows, or of a sample that is always the same."""
    return np.sort(np.random.default_rng(0).permutation(n_rows)[:most])


def as_numbers(column: pd.Series) -> Floats:
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0)) / _SECOND
    elif column.dtype.kind != "f":
        column = column.str.len()
    return column.to_numpy(float, na_value=np.nan).clip(-1e150, 1e150)  # squares stay finite


def quantiles_of(ordered: Floats) -> Floats:
    return ordered[(LEVELS * len(ordered)).astype(int)]


def ranks_of(points: Floats, ordered: Floats) -> Floats:
    return np.array([ordered.searchsorted(points, "left"), ordered.searchsorted(points, "right")]) / len(
        ordered
    )


def _axes(columns: dict[str, Spread | Counts], table: pd.DataFrame) -> Floats:
    parts = [own.axes(table[name]) for name, own in list(columns.items())[:_MOST_AXES]]
    return np.hstack(parts)[:, :_MOST_AXES]


def _centre(axes: Floats, first: np.ndarray) -> Centre | None:
    if min(first.sum(), (~first).sum()) < 10 or axes.shape[1] < 2:
        return None
    mean, deviations = axes[first].mean(axis=0), axes[first].std(axis=0).clip(0.1)
    scaled = (axes[first] - mean) / deviations
    covariance = np.einsum("ri,rj->ij", scaled, scaled) / len(scaled) + _RIDGE * np.eye(len(mean))
    # Rounded, so that the model's bytes do not depend on the processor's linear algebra.
    whitening = (np.linalg.inv(np.linalg.cholesky(covariance)).T / deviations[:, None]).round(6) + 0.0
    return Centre(mean, whitening, Spread.learn(_distances(axes[~first], mean, whitening)))


def _distances(axes: Floats, mean: Floats, whitening: Floats) -> pd.Series:
    return pd.Series(np.sqrt(np.square((axes - mean) @ whitening).sum(axis=1)).round(6))
