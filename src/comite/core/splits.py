"""Split rows so that no group lies on both sides, and no training row is later than a test row.

A study's folds and an estimator's own inner ones both come from here. `groups` are codes from 0, and
`times` are ranks; either may be None.
"""

from collections.abc import Iterator

import numpy as np

from comite.core.arrays import Bools, Ints

UNTESTED = -1
"""The fold of a row that is only ever trained on."""

_PAST = 0.5  # in time order, this share of the rows comes before the first fold


def assign_folds(
    y: Ints, n_folds: int, seed: int, groups: Ints | None = None, times: Ints | None = None
) -> Ints:
    """Each row's test fold. With few groups or few distinct times, some folds stay empty."""
    if times is not None:
        return _periods(times, groups, np.linspace(_PAST, 1, n_folds + 1)[:-1], seed)
    return stratified_folds(y, n_folds, seed) if groups is None else _grouped_folds(y, groups, n_folds, seed)


def assign_hold_out(
    y: Ints, share: float, seed: int, groups: Ints | None = None, times: Ints | None = None
) -> Ints:
    """Fold 0 for about `share` of the rows, which in time order are the last ones."""
    if times is not None:
        return _periods(times, groups, np.array([1 - share]), seed)
    held = _stratified_share(y, share, seed) if groups is None else _grouped_share(y, groups, share, seed)
    return np.where(held, 0, UNTESTED).astype(np.int32)


def splits(folds: Ints, groups: Ints | None = None, times: Ints | None = None) -> Iterator[tuple[Ints, Ints]]:
    """Each fold's training rows and test rows, in the order of the folds' numbers."""
    for number in np.unique(folds[folds != UNTESTED]):
        test = folds == number
        yield np.flatnonzero(may_train(test, groups, times)), np.flatnonzero(test)


def may_train(test: Bools, groups: Ints | None, times: Ints | None) -> Bools:
    """The rows that a model may learn from, if it is to be tested on `test`."""
    allowed = ~test
    if groups is not None:
        allowed &= ~np.isin(groups, groups[test])
    if times is not None:
        allowed &= times < times[test].min()
    return allowed


def stratified_folds(y: Ints, n_folds: int, seed: int) -> Ints:
    """Shuffled rows are dealt out class by class, so a class may be of any size."""
    folds = np.empty(len(y), np.int32)
    folds[_shuffled_by_class(y, seed)] = np.arange(len(y)) % n_folds
    return folds


def _shuffled_by_class(y: Ints, seed: int) -> Ints:
    shuffled = np.random.default_rng(seed).permutation(len(y))
    return shuffled[np.argsort(y[shuffled], kind="stable")]


def _stratified_share(y: Ints, share: float, seed: int) -> Bools:
    n_held = max(min(round(share * len(y)), len(y) - 1), 1)
    held = np.zeros(len(y), bool)
    held[_shuffled_by_class(y, seed)[((np.arange(n_held) + 0.5) * len(y) / n_held).astype(int)]] = True
    return held


def _grouped_share(y: Ints, groups: Ints, share: float, seed: int) -> Bools:
    """Class by class, a group is held out if that brings the rows held out closer to their share."""
    groups, sizes, rarest = _describe_groups(y, groups)
    targets = share * np.cumsum(np.bincount(rarest, sizes))[rarest]
    held, n_held = np.zeros(len(sizes), bool), 0
    for group in _shuffled_by_class(rarest, seed).tolist():
        if n_held + sizes[group] / 2 <= targets[group]:
            held[group], n_held = True, n_held + sizes[group]
    if held.all():
        held[sizes.argmax()] = False
    if not held.any():
        held[sizes.argmin()] = True
    return held[groups]


def _describe_groups(y: Ints, groups: Ints) -> tuple[Ints, Ints, Ints]:
    """Codes with no gaps; each group's size; and its rarest class, as a rank in rising size."""
    _, groups, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))
    rarest = np.full(len(sizes), len(rarity))
    np.minimum.at(rarest, groups, rarity[y])
    return groups, sizes, rarest


def _grouped_folds(y: Ints, groups: Ints, n_folds: int, seed: int) -> Ints:
    """Each group, the large ones first, joins the fold that has least of its rarest class.

    scikit-learn's StratifiedGroupKFold does much the same, but refuses small classes.
    """
    groups, sizes, rarest = _describe_groups(y, groups)
    order = np.random.default_rng(seed).permutation(len(sizes))
    order = order[np.argsort(-np.log2(sizes[order]).astype(int), kind="stable")]
    loads, totals = [[0] * n_folds for _ in range(rarest.max() + 1)], [0] * n_folds
    chosen = np.empty(len(sizes), np.int32)
    for group, label, size in zip(order.tolist(), rarest[order].tolist(), sizes[order].tolist(), strict=True):
        chosen[group] = fold = min(zip(loads[label], totals, range(n_folds), strict=True))[2]
        loads[label][fold] += size
        totals[fold] += size
    return chosen[groups]


def _periods(times: Ints, groups: Ints | None, starts: np.ndarray, seed: int) -> Ints:
    """A fold for each period that starts at one of these shares of the rows. Equal times stay together."""
    ordered = np.sort(times)
    second = ordered[min(ordered.searchsorted(ordered[0], "right"), len(times) - 1)]
    firsts = np.unique(
        np.maximum(ordered[np.minimum(starts * len(times), len(times) - 1).astype(int)], second)
    )
    folds = (firsts.searchsorted(times, "right") - 1).astype(np.int32)
    generator = np.random.default_rng(seed)
    for number in np.unique(folds[folds != UNTESTED]):
        test = folds == number
        if (
            groups is not None
            and 2 * may_train(test, groups, times).sum() < may_train(test, None, times).sum()
        ):
            # The same groups are seen in every period. Test a third of them, and learn from the others' past.
            present = generator.permutation(np.unique(groups[test]))
            folds[test & ~np.isin(groups, present[: -(-len(present) // 3)])] = UNTESTED
        if not may_train(folds == number, groups, times).any():
            folds[test] = UNTESTED
    return folds
