"""Bins, encodings and formulas against plain versions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from comite.auto.features.bins import learn_edges, to_bins
from comite.auto.features.encodings import PRIOR_ROWS, Encoder, Encodings
from comite.auto.features.formulas import all_formulas, calculate
from comite.auto.features.search import design
from comite.auto.features.view import by_feature
from comite.core.rows import Rows, Schema
from comite.core.training import TrainingSet


@pytest.mark.parametrize("n_edges", [1, 7, 64, 254])
def test_a_bin_counts_the_edges_below_a_value(n_edges):
    columns = np.random.default_rng(0).normal(size=(2, 1000))
    columns[1] = np.where(columns[1] > 1, np.nan, columns[1].round())
    edges = learn_edges(columns, n_edges)
    expected = [
        np.where(np.isnan(own), 0, 1 + cuts.searchsorted(own))
        for own, cuts in zip(columns, edges, strict=True)
    ]
    np.testing.assert_array_equal(to_bins(columns, edges), expected)
    assert np.ptp(np.bincount(expected[0])[1:]) <= 1


def test_a_common_value_has_a_bin_to_itself():
    column = np.append(np.random.default_rng(0).normal(size=900), np.zeros(100))[None]
    (bins,) = to_bins(column, learn_edges(column, 20))
    assert np.sum(bins == bins[-1]) == 100


def encoded(codes, y, **binding):
    training = TrainingSet(Rows.of_numbers(codes), y, np.arange(2), **binding)
    return Encoder(training, by_feature(training.rows), np.ones(len(y)), np.array([1]), 0)(np.arange(2))


def test_an_encoding_is_a_shrunk_mean_and_a_count():
    rng = np.random.default_rng(0)
    codes, y = rng.integers(5, size=(200, 2)).astype(float), rng.integers(2, size=200)
    encoding, _ = encoded(codes, y)
    cells = pd.Series(y - y.mean()).groupby(list(codes.T))
    sums, counts = cells.transform("sum"), cells.transform("size")
    np.testing.assert_allclose(
        Encodings.of([encoding])(codes.T.copy()), [sums / (counts + PRIOR_ROWS), counts], atol=1e-6
    )
    assert not Encodings.of([encoding])(np.array([[9.0, np.nan], [0.0, 0.0]])).any()
    with pytest.raises(ValueError, match="each key"):
        replace(encoding, table=encoding.table[:, 1:])


def test_several_encodings_give_what_each_gives_alone():
    rng = np.random.default_rng(0)
    parts = [encoded(rng.integers(n, size=(60, 2)).astype(float), np.arange(60) % 2)[0] for n in (3, 9, 5)]
    parts[1] = replace(parts[1], features=np.array([1]))
    queries = rng.integers(10, size=(2, 200)).astype(float)
    alone = [Encodings.of([each])(queries) for each in parts]
    np.testing.assert_array_equal(Encodings.of(parts)(queries), np.concatenate(alone))


@pytest.mark.parametrize("binding", ["groups", "times"])
def test_related_rows_never_encode_one_another(binding):
    visitor = np.arange(400) // 4
    _, own = encoded(np.column_stack([visitor, visitor]), visitor % 2, **{binding: visitor})
    assert not own.any()


def test_in_time_order_early_rows_are_encoded_by_their_past():
    shop = np.arange(800) % 2
    _, own = encoded(np.column_stack([shop, shop]), shop, times=np.arange(800))
    np.testing.assert_array_equal(own[0, 50:] > 0, shop[50:])


def test_formulas():
    a, b = np.array([[1.0, 3, 0, np.nan], [2, 0, 0, 1]])
    expected = [[3, 3, 0, np.nan], [-1, 3, 0, np.nan], [2, 0, 0, np.nan], [0.5, 1e30, np.nan, np.nan]]
    np.testing.assert_allclose(calculate(all_formulas(np.arange(2)), np.array([a, b])), expected)


def test_a_view_gives_queries_the_columns_that_training_had():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(400, 3))).assign(kind=rng.choice(["a", "b", "c", None], 400))
    rows = Schema.learn(X)[1]
    chosen = design(TrainingSet(rows, (X[0] > X[1]).to_numpy(np.int32), np.arange(2)), np.ones(400), 0)
    unlabelled = [
        *range(4),
        *range(-len(chosen.view.formulas), 0),
    ]  # an encoding leaves a row's own label out
    np.testing.assert_array_equal(chosen.view(rows).bins[unlabelled], chosen.bins[unlabelled])
    with pytest.raises(ValueError, match="does not exist"):
        replace(chosen.view, formulas=chosen.view.formulas + 4)(rows)
