"""Each statistic against an independent reference."""

import numpy as np
import pytest
import scikit_posthocs
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from comite.experiment import statistics

seeds = st.integers(0, 2**32 - 1)


def accuracies(seed, *shape):
    return np.random.default_rng(seed).normal(80, 3, shape)


@given(seeds, st.integers(2, 12))
def test_the_paired_test_is_scipys(seed, repeats):
    first, second = accuracies(seed, 2, repeats)
    ours, reference = statistics.paired_test(first, second), stats.ttest_rel(first, second)
    interval = reference.confidence_interval(0.95)
    assert ours.p == pytest.approx(reference.pvalue, abs=1e-7)
    assert ours.margin(0.05) == pytest.approx((interval.high - interval.low) / 2)


@given(seeds, st.integers(1, 10), st.integers(2, 10))
def test_the_corrected_test_inflates_the_variance_by_the_test_share(seed, repeats, folds):
    first, second = accuracies(seed, 2, repeats * folds)
    n, n_test, n_train = repeats * folds, 600 / folds, 600 - 600 / folds
    t = stats.ttest_rel(first, second).statistic / np.sqrt(1 + n * n_test / n_train)
    ours = statistics.corrected_test(first, second, n_test / n_train)
    assert ours.p == pytest.approx(2 * stats.t.sf(abs(t), n - 1), abs=1e-7)


@given(seeds)
def test_pooling_two_bases_is_welchs_test(seed):
    first, second = accuracies(seed, 7) - 80, 3 * accuracies(seed + 1, 12) - 240
    ours = statistics.pooled([statistics.paired_test(each, 0 * each) for each in (first, second)])
    assert ours.p == pytest.approx(stats.ttest_ind(first, -second, equal_var=False).pvalue, abs=1e-7)


def test_identical_methods_do_not_differ():
    same = statistics.corrected_test(np.full(10, 100.0), np.full(10, 100.0), 1 / 9, 5)
    for difference in (same, statistics.pooled([same, same])):
        assert (difference.p, difference.sign(0.05), difference.margin(0.05)) == (1, 0, 0)


def test_a_constant_gap_is_real_only_with_enough_behind_it():
    one_row_twice = statistics.corrected_test(np.full(2, 100.0), np.full(2, 90.0), 1, 10)
    half_the_rows = statistics.corrected_test(np.full(10, 100.0), np.full(10, 50.0), 1 / 9, 5)
    assert (one_row_twice.sign(0.05), half_the_rows.sign(0.05)) == (0, 1)


def test_one_repeat_has_no_paired_test():
    difference = statistics.paired_test(np.array([90.0]), np.array([50.0]))
    assert np.isnan(difference.p)
    assert difference.sign(0.05) == 0


def test_rounding_breaks_no_tie():
    assert statistics.ranks(np.array([[0.1 + 0.2, 0.3, 0.2]])).tolist() == [[1.5, 1.5, 3]]
    assert statistics.wins_ties_losses([0.1 + 0.2 - 0.3, 1, 2, -1]) == (2, 1, 1)


@given(seeds, st.integers(4, 24), st.integers(3, 10))
def test_friedman_is_scipys_with_ties(seed, n_bases, n_methods):
    table = accuracies(seed, n_bases, n_methods).round()
    assert statistics.friedman(statistics.ranks(table)) == pytest.approx(
        stats.friedmanchisquare(*table.T).pvalue
    )


def test_friedman_finds_nothing_where_all_tie():
    assert statistics.friedman(statistics.ranks(np.ones((5, 3)))) == 1


@pytest.mark.parametrize("seed", range(3))
def test_nemenyi_separates_the_pairs_that_scikit_posthocs_does(seed):
    table = accuracies(seed, 24, 6) + np.arange(6)
    means = statistics.ranks(table).mean(axis=0)
    apart = np.abs(means[:, None] - means) > statistics.critical_difference(24, 6, 0.05)
    assert apart.any()
    assert (apart == (scikit_posthocs.posthoc_nemenyi_friedman(table).to_numpy() < 0.05)).all()


@given(st.lists(st.integers(1, 30), min_size=1, max_size=10).map(sorted), st.integers(0, 12))
def test_cliques_join_exactly_the_close_pairs(ranks, distance):
    runs = statistics.cliques(ranks, distance)
    for i, j in zip(*np.triu_indices(len(ranks), 1), strict=True):
        assert any(first <= i and j <= last for first, last in runs) == (ranks[j] - ranks[i] <= distance)
    assert len({last for _, last in runs}) == len(runs)
