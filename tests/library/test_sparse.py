"""SciPy's sparse matrices give what their dense forms give, without ever being written out whole."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.naive_bayes import GaussianNB, MultinomialNB

import comite
from tests.library.estimators import CLASSES, numbers, small


def mostly_zeros():
    X, y = numbers(140, 3)
    X = np.hstack([X, X[::-1] * 50])
    X[np.random.default_rng(0).random(X.shape) < 0.4] = 0
    X[::17, 1] = np.nan
    return np.hstack([X, np.zeros((140, 1)), np.ones((140, 1))]), y


@pytest.mark.parametrize("kind", CLASSES, ids=lambda kind: kind.__name__)
def test_sparse_rows_give_the_same_answers(kind):
    X, y = mostly_zeros()
    dense = small(kind).fit(X[:100], y[:100])
    expected = dense.predict_proba(X[100:])
    model = small(kind).fit(sparse.csc_matrix(X[:100]), y[:100])
    for fitted, queries in [
        (model, sparse.coo_array(X[100:])),
        (model, X[100:]),
        (dense, sparse.csr_array(X[100:])),
    ]:
        assert_allclose(fitted.predict_proba(queries), expected, atol=1e-4)


def test_cells_that_are_listed_twice_add_up_and_the_input_is_left_alone():
    twice = sparse.csr_array(([1.0, 2.0, 1.0], [0, 0, 0], [0, 2, 3]), shape=(2, 1))
    assert list(comite.C45Classifier(None, 1).fit(twice, [1, 0]).predict([[3], [1]])) == [1, 0]
    assert twice.nnz == 3
    with pytest.raises(ValueError, match="infinity"):
        comite.C45Classifier().fit(twice * np.inf, [1, 0])


def test_a_member_that_takes_no_sparse_matrix_gets_an_array():
    X, y = mostly_zeros()
    assert comite.KNORAU([GaussianNB()], random_state=0).fit(sparse.csr_array(X), y).score(X, y) > 0.45


@pytest.mark.parametrize("pool", [comite.Bagging(4), comite.Bagging(4, MultinomialNB())], ids=repr)
def test_a_wide_matrix_takes_far_less_memory_than_its_cells(pool):
    y = np.arange(1000) % 2
    X = sparse.hstack([y[:, None], sparse.random_array((1000, 100_000), density=1e-4, rng=0)], "csr")
    model = comite.KNORAU(pool, random_state=0)
    model.fit(X[:40, :9], y[:40]).predict(X[:40, :9])  # loads the kernels
    tracemalloc.start()
    try:
        assert model.fit(X, y).score(X, y) > 0.8
        assert tracemalloc.get_traced_memory()[1] < 150e6  # the cells would take 800e6
    finally:
        tracemalloc.stop()
