"""No group lies on both sides of a split, and no training row is as late as a test row."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from comite.core.rows import Rows
from comite.core.splits import UNTESTED, assign_folds, assign_hold_out, splits
from comite.core.training import TrainingSet, check_codes

seeds = st.integers(0, 2**31 - 1)
levels = st.none() | st.sampled_from([1, 2, 3, 10, 1000])


def training_set(y, groups=None, times=None):
    return TrainingSet(Rows.of_numbers(np.zeros((len(y), 1))), y, np.unique(y), None, groups, times)


@given(
    seed=seeds,
    n=st.sampled_from([1, 2, 3, 7, 60, 500]),
    n_groups=levels,
    n_times=levels,
    n_folds=st.integers(2, 12),
    share=st.floats(0.001, 0.999),
)
def test_every_split_keeps_groups_and_time_apart(seed, n, n_groups, n_times, n_folds, share):
    generator = np.random.default_rng(seed)
    y = generator.integers(0, 3, n) * 2
    groups, times = (None if size is None else generator.integers(0, size, n) for size in (n_groups, n_times))
    for folds in (
        assign_folds(y, n_folds, seed, groups, times),
        assign_hold_out(y, share, seed, groups, times),
    ):
        assert UNTESTED <= folds.min() <= folds.max() < n_folds
        for train, test in splits(folds, groups, times):
            assert len(test)
            assert not np.isin(train, test).any()
            assert groups is None or not np.isin(groups[train], groups[test]).any()
            assert times is None or times[train].max() < times[test].min()


@given(seed=seeds, n_folds=st.integers(2, 10), grouped=st.booleans())
def test_folds_test_each_row_once_and_are_stratified(seed, n_folds, grouped):
    generator = np.random.default_rng(seed)
    y = np.repeat(generator.permutation(np.arange(200) < 30), 3).astype(int)
    folds = assign_folds(y, n_folds, seed, np.arange(600) // 3 if grouped else None)
    for label in (0, 1):
        assert np.ptp(np.bincount(folds[y == label], minlength=n_folds)) <= (3 if grouped else 1)


@pytest.mark.parametrize("share", [0.1, 0.25, 1 / 3, 0.5, 0.9])
@pytest.mark.parametrize("n", [40, 150, 1000])
@pytest.mark.parametrize("binding", [None, "groups", "times"])
def test_a_hold_out_has_the_share_asked_for(share, n, binding):
    y, extras = np.arange(n) // 2 % 2, {binding: np.arange(n) // 2} if binding else {}
    train, test = training_set(y, **extras).hold_out(share, 0)
    assert len(train) + len(test) == n
    assert abs(len(test) - share * n) <= 2
    assert abs(y[test].sum() - len(test) / 2) <= 2


def test_groups_seen_in_every_period_still_leave_rows_to_learn_from():
    groups, times = np.arange(300) % 30, np.arange(300) // 30
    pairs = training_set(groups % 2, groups, times).folds(3, 0)
    assert len(pairs) == 3
    assert min(len(train) for train, _ in pairs) >= 100


def test_one_group_or_one_instant_binds_nothing():
    y, same = np.arange(20) % 2, np.zeros(20, int)
    assert training_set(y, same, same).is_exchangeable
    assert_array_equal(training_set(y, same, same).folds(2, 0), training_set(y).folds(2, 0))


def test_rows_that_cannot_be_split_are_refused():
    with pytest.raises(ValueError, match="No row can be held out"):
        training_set(np.array([0])).hold_out(0.5, 0)


@pytest.mark.parametrize(
    "times",
    [
        [10.5, 9, 9, 100],
        ["2020-10-01", "2020-09-01", "2020-09-01", "2021-01-01 08:00"],
        pd.Series(pd.to_datetime(["2020-10-01", "2020-09-01", "2020-09-01", "2021-01-01"], utc=True)),
        pd.Categorical(["feb", "jan", "jan", "mar"], ["jan", "feb", "mar"], ordered=True),
    ],
)
def test_times_are_ranked_by_what_they_mean(times):
    assert_array_equal(check_codes("times", times, 4, ordered=True), [1, 0, 0, 2])


def test_groups_and_times_that_say_too_little_are_refused():
    with pytest.raises(ValueError, match="times must be numbers, dates"):
        check_codes("times", ["9/1/2020", "10/1/2020"], 2, ordered=True)
    with pytest.raises(ValueError, match="groups has no value for row 1"):
        check_codes("groups", ["a", np.nan], 2)
    with pytest.raises(ValueError, match="groups has the shape"):
        check_codes("groups", [1, 2], 3)


@given(seed=seeds)
def test_a_dominant_group_does_not_swell_a_hold_out(seed):
    groups = np.maximum(np.arange(1000) // 10, 59)
    _, test = training_set(np.arange(1000) % 2, groups).hold_out(0.2, seed)
    assert len(test) == 200
