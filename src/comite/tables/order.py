"""Whether rows follow time: by a column that dates them, or by their order in the file."""

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.tables import names
from comite.tables.dates import MONTH_NUMBERS
from comite.tables.groups import codes_of, likeness_within

_FEWEST_ROWS = 50  # in fewer, neighbours may be alike by chance
_PAIRS = 5000
_YEAR = pd.Timedelta(days=365)
_GENERATION = 25 * _YEAR


def ranks(column: pd.Series) -> Ints:
    """From 0. A row with no time counts as the earliest, and so is never tested."""
    return pd.factorize(pd.factorize(column, sort=True)[0], sort=True)[0]


def dating_column(columns: pd.DataFrame, labels: Ints) -> str | None:
    """The column that best says when each row came about."""
    merits = {}
    for name, column in columns.items():
        said = names.words(name)
        is_date = column.dtype.kind == "M"
        if not (is_date or (column.dtype == float and said & (names.DATE | names.YEAR))):
            continue
        if said & names.BIRTH or column.count() < 0.9 * len(column) or column.nunique() < 2:
            continue
        times = ranks(column)
        in_order = _one_way(times[column.notna()]) == 1
        if is_date:
            # Unsorted dates across generations are birth dates, unless the name says otherwise.
            spread = column.quantile(0.9) - column.quantile(0.1)
            fits = in_order or spread < _GENERATION or (bool(said) and said <= names.DATE)
        elif said <= names.YEAR:  # of a panel, where the years run through each unit's rows
            fits = column.dropna().between(1800, 2200).all() and (in_order or _in_turn(times))
        else:
            fits = in_order and said <= names.DATE and times[0] == 0 and times.max() >= 5
        if fits and can_follow(times, labels):
            merits[str(name)] = (not said & names.LATER, is_date, in_order, times.max() >= 20)
    best = [name for name, merit in merits.items() if merit == max(merits.values())]
    if len(best) < 2 or columns[best[0]].dtype == float:
        return next(iter(best), None)
    # An order precedes its delivery, but what is years earlier is only background, such as signing up.
    middles = columns[best].median()
    return str(middles[middles >= middles.max() - _YEAR].idxmin())


def can_follow(times: Ints, labels: Ints) -> bool:
    """Whether the earlier and the later rows both have classes to tell apart."""
    middle = max(np.median(times), 1)
    return all(len(np.unique(labels[half])) > 1 for half in (times < middle, times >= middle))


def follows_file(attributes: pd.DataFrame, labels: Ints, groups: Ints) -> bool:
    """Whether neighbouring rows are much more alike than chance, and no sorting explains that."""
    firsts = np.unique(groups, return_index=True)[1]  # rows of one group are alike in any case
    if len(firsts) < _FEWEST_ROWS or not can_follow(np.arange(len(labels)), labels):
        return False
    firsts.sort()
    rows, y = attributes.iloc[firsts], labels[firsts]
    if _runs(y).max() == len(np.unique(y)) - 1:
        return False
    # A sample of pairs of neighbours rules most columns out.
    pairs = (np.arange(0, len(y) - 1, max(2, len(y) // _PAIRS))[:, None] + [0, 1]).ravel()
    alike = {
        name: column
        for name, column in rows.items()
        if likeness_within(column.iloc[pairs], np.arange(len(pairs)) // 2) > 0.2 and _likeness(column) > 0.5
    }
    # Take away what the class explains, if it comes in runs, and then each key of a sort.
    in_runs = _likeness(pd.Series(y, dtype="category")) > 0.5
    blocks = _runs(y) if in_runs else np.zeros(len(y), int)
    was_sorted = False
    while key := next((name for name, column in alike.items() if _is_sorted(column, blocks)), None):
        blocks, was_sorted = _runs(blocks * len(y) + codes_of(alike.pop(key))), True
    left = sorted((_likeness(column, blocks) for column in alike.values()), reverse=True) + [0.0] * 3
    return left[0] > 0.9 if was_sorted else left[0] > 0.8 or left[2] > 0.6


def _likeness(column: pd.Series, blocks: Ints | None = None) -> float:
    """The correlation of each row with the next, about the mean of its block. Categories are one-hot."""
    codes = codes_of(column)
    sizes = np.bincount(codes)
    if len(codes) - sizes.max() < 0.05 * len(codes) + 10:  # a few odd cells may be neighbours by chance
        return 0.0
    blocks = np.zeros(len(codes), int) if blocks is None else blocks
    inside = blocks[1:] == blocks[:-1]
    if column.dtype.kind in "fM":
        order = column.rank(na_option="top").to_numpy()
        spread = ((order - (np.bincount(blocks, order) / np.bincount(blocks))[blocks]) ** 2).sum()
        steps = (np.diff(order)[inside] ** 2).sum() / 2
    else:
        cells, counts = np.unique(blocks * len(sizes) + codes, return_counts=True)
        spread = len(codes) - (counts**2 / np.bincount(blocks)[cells // len(sizes)]).sum()
        steps = (codes[1:] != codes[:-1])[inside].sum()
    return float(1 - steps / spread * len(codes) / max(inside.sum(), 1)) if spread > 1e-9 else 0.0


def _is_sorted(column: pd.Series, blocks: Ints) -> bool:
    """Whether numbers go one way within each block, or each category comes in one run."""
    if column.dtype.kind in "fM":
        known = column.notna().to_numpy()
        return _one_way(ranks(column)[known], blocks[known]) >= 0.9
    if all(names.plain(str(word)) in MONTH_NUMBERS for word in column.dropna().unique()):
        return False
    cells = blocks * len(column) + codes_of(column)
    return bool(_runs(cells).max() + 1 <= 1.1 * len(np.unique(cells)))


def _one_way(values: Ints, blocks: Ints | None = None) -> float:
    """The share of the changes that go in the commoner direction."""
    steps = np.diff(values) if blocks is None else np.diff(values)[np.diff(blocks) == 0]
    ups, downs = (steps > 0).sum(), (steps < 0).sum()
    return float(max(ups, downs) / (ups + downs)) if ups + downs else 1.0


def _in_turn(times: Ints) -> bool:
    steps = np.diff(times)
    return bool(times.max() >= 2 and (steps == 1).mean() >= 0.6)


def _runs(codes: Ints) -> Ints:
    return np.concatenate([[0], np.cumsum(codes[1:] != codes[:-1])])
