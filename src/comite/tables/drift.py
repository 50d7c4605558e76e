"""Whether new rows differ from a base's.

A difference counts only if it is both beyond chance, allowing for the number of tests, and large enough to
matter. A size alone would flag small batches by chance, and a test alone large ones for nothing.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

from comite.core.arrays import Floats, Ints
from comite.tables.profile import Counts, Profile, Spread, as_numbers, quantiles_of, ranks_of

LEVEL = 0.02  # the chance of any false alarm. Under 5%, since every batch meets the same sample of a base
LEAST = 0.1  # of either distance


class Shift(NamedTuple):
    distance: float
    measure: str  # "wasserstein", in the base's standard deviations, or "jensen-shannon", from 0 to 0.83
    p: float  # allowing for the number of tests

    @property
    def drifted(self) -> bool:
        return self.p < LEVEL and self.distance >= LEAST


@dataclass(frozen=True)
class Drift:
    columns: dict[str, Shift]  # those that drifted first, then by size
    predictions: Shift
    rows: Shift | None  # as a whole

    @property
    def is_found(self) -> bool:
        return any(shift.drifted for shift in (*self.columns.values(), self.predictions, self.rows) if shift)


class _Sizes(NamedTuple):
    """How many unrelated rows each side is worth."""

    base: float
    batch: float


def find_drift(
    profile: Profile, rows: pd.DataFrame, label_shares: Floats, labels: Ints, ignored: Collection[str] = ()
) -> Drift:
    """`label_shares` has estimates of how often a model gives each label; any share between them is usual.

    Dates are not tested, since new rows are meant to be later.
    """
    sizes = _Sizes(profile.n_rows / profile.group_size, max(len(rows) / profile.group_size, 1))
    undated = {name for name, own in profile.columns.items() if getattr(own, "kind", None) != "date"}
    tests = {
        name: _nominal(own, rows[name], sizes)
        if isinstance(own, Counts)
        else _numeric(own, rows[name], sizes)
        for name, own in profile.columns.items()
        if name in undated and name not in ignored
    }
    given = np.bincount(labels, minlength=label_shares.shape[1]) / len(labels)
    usual = given.clip(label_shares.min(axis=0), label_shares.max(axis=0))
    predictions = _shares(usual / usual.sum(), given, sizes._replace(base=min(sizes.base, 2000)), len(given))
    n_tests = sum(map(len, tests.values())) + 2

    def worst(shifts: list[Shift]) -> Shift:
        return max((own._replace(p=min(own.p * n_tests, 1.0)) for own in shifts), key=_rank)

    whole = None
    if profile.centre is not None and undated.isdisjoint(ignored):
        halved = sizes._replace(base=min(sizes.base, 20_000 / profile.group_size) / 2)
        whole = worst(_numeric(profile.centre.distances, profile.distances(rows), halved))
    columns = {name: worst(shifts) for name, shifts in tests.items()}
    order = sorted(columns, key=lambda name: _rank(columns[name]), reverse=True)
    return Drift({name: columns[name] for name in order}, worst([predictions]), whole)


def wasserstein(spread: Spread, ordered: Floats) -> float:
    return float(np.abs(quantiles_of(ordered) - spread.quantiles).mean() / spread.deviation)


def kolmogorov_smirnov(spread: Spread, ordered: Floats, n_base: float, n_batch: float) -> float:
    """The p-value. Looking only at the base's quantiles can only make it larger."""
    gap = np.abs(ranks_of(spread.quantiles, ordered) - spread.ranks).max()
    return float(special.kolmogorov(gap * np.sqrt(n_base * n_batch / (n_base + n_batch))))


def _rank(shift: Shift) -> tuple[bool, float]:
    return shift.drifted, shift.distance


def _numeric(spread: Spread, column: pd.Series, sizes: _Sizes) -> list[Shift]:
    """Of its values, and of its gaps."""
    values = as_numbers(column)
    known, missing, shifts = np.sort(values[~np.isnan(values)]), float(np.isnan(values).mean()), []
    if len(known) and len(spread.quantiles):
        p = kolmogorov_smirnov(spread, known, sizes.base * (1 - spread.missing), sizes.batch * (1 - missing))
        shifts.append(Shift(wasserstein(spread, known), "wasserstein", p))
    if missing or spread.missing:
        usual, given = (np.array([own, 1 - own]) for own in (spread.missing, missing))
        shifts.append(_shares(usual, given, sizes, 1))
    return shifts


def _nominal(counts: Counts, column: pd.Series, sizes: _Sizes) -> list[Shift]:
    given = np.bincount(counts.codes(column), minlength=len(counts.shares) + 1) / len(column)
    if len(counts.categories) == counts.n_distinct:
        usual = np.append(counts.shares * (1 - counts.unseen), counts.unseen)
        return [_shares(usual, given, sizes, len(usual))]
    # A category may be listed only through luck, so the rest together is bound to seem larger in new rows.
    usual = np.append(counts.shares, max(1 - counts.shares.sum(), 0))
    return [_shares(usual, given, sizes, counts.n_distinct, slice(-1))]


def _shares(usual: Floats, given: Floats, sizes: _Sizes, n_tests: int, tested: slice = slice(None)) -> Shift:
    """Fisher's exact test of each category, which holds however few rows it has."""
    n_base, n_batch = max(round(sizes.base), 1), max(round(sizes.batch), 1)
    found = (given[tested] * n_batch).round()
    together = n_base + n_batch, (usual[tested] * n_base).round() + found, n_batch
    tails = np.minimum(stats.hypergeom.cdf(found, *together), stats.hypergeom.sf(found - 1, *together))
    middle = (usual + given) / 2
    divergence = (special.rel_entr(usual, middle) + special.rel_entr(given, middle)).sum() / 2
    return Shift(
        float(np.sqrt(max(divergence, 0))), "jensen-shannon", min(2 * n_tests * float(tails.min()), 1)
    )
