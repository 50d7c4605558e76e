"""Each kind of member against a slow, plain version of what it claims to compute."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import multivariate_t

from comite.auto.calibration import doubted, fit_inverse_temperature, softmax
from comite.auto.discriminants import FREEDOM, Shape, train_discriminant
from comite.auto.svm import distances_between, train_machine
from comite.auto.weights import above_cut, local_competences, pooling_weights, prior, prune
from tests.library.estimators import numbers


def machine_on(X, y, ridge, manhattan=False):
    distances = distances_between(X, X, manhattan)
    machine, left_out = train_machine(X, y, manhattan, distances, 1.0, ridge)
    return machine, left_out, 1 + np.exp(-machine.decay * distances)


@pytest.mark.parametrize("manhattan", [False, True])
def test_a_machine_minimises_the_squared_hinge_loss(manhattan):
    X, y = numbers(40)
    machine, _, kernel = machine_on(X, y, 0.5, manhattan)
    features, signs = np.linalg.cholesky(kernel), 1 - 2 * y

    def loss(w):
        return np.square(np.maximum(1 - signs * (features @ w), 0)).sum() + 0.5 * w @ w

    assert len(machine.support) < len(X)
    expected = features @ minimize(loss, np.zeros(40)).x
    np.testing.assert_allclose(machine(X)[:, 0], expected, atol=1e-3)


def test_left_out_scores_are_those_of_the_other_support_vectors():
    X, y = numbers(40)
    machine, left_out, kernel = machine_on(X, y, 0.5)
    support = np.flatnonzero(np.isin(X[:, 0], machine.support[:, 0]))
    for row in range(len(X)):
        rest = support[support != row]
        alphas = np.linalg.solve(kernel[np.ix_(rest, rest)] + 0.5 * np.eye(len(rest)), 1 - 2 * y[rest])
        assert left_out[row, 0] == pytest.approx(kernel[row, rest] @ alphas)


def test_class_pairs_tell_many_classes_apart():
    y = np.arange(50) % 5
    X = np.eye(5)[y] + np.random.default_rng(0).normal(0, 0.1, (50, 5))
    assert (machine_on(X, y, 0.1)[1].argmax(axis=1) == y).all()


def test_a_linear_discriminant_is_students_t_with_the_pooled_covariance():
    X, y = numbers(50, 3)
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    pooled = np.cov((X - means[y]).T, bias=True)
    logs = np.transpose([multivariate_t(mean, pooled, df=FREEDOM).logpdf(X) for mean in means])
    scores = train_discriminant(X, y, np.ones(50), 3, Shape(own=0, sphere=0))(X)
    np.testing.assert_allclose(softmax(scores), softmax(logs + np.log(np.bincount(y))), atol=1e-4)


def test_calibration_recovers_a_known_factor():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(5000, 3))
    y = (2.5 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert fit_inverse_temperature(scores, doubted(y, np.ones(5000), 3)) == pytest.approx(2.5, rel=0.05)


def test_a_few_right_answers_prove_no_certainty():
    scores = np.eye(2)[[0, 1, 0, 1, 0]]
    assert softmax(
        fit_inverse_temperature(scores, doubted(scores.argmax(axis=1), np.ones(5), 2)) * scores
    ).max() == pytest.approx(0.9, abs=0.01)


def test_each_query_gets_the_member_that_is_good_near_it():
    excess = np.array([[[-1.5, 1.5]], [[1.5, -1.5]], [[0.0, 0.0]]])
    weights = above_cut(local_competences(np.array([0.5, 0.5]), excess))
    np.testing.assert_allclose(weights, [[1, 0], [0, 1], [0.5, 0.5]])


def test_pooling_weights_have_the_least_penalised_loss():
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=300)
    logs = np.log(
        softmax(np.eye(3)[y] * np.array([1, 0.7, 0.2, -1])[:, None, None] + rng.normal(size=(4, 300, 3)))
    )
    targets = doubted(y, rng.random(300), 3)

    dues, ridge = prior(logs, targets)
    assert (np.diff(dues) < 0).all()

    def loss(w):
        penalty = ridge * np.square(w - dues * w.sum()).sum() + (w.sum() - 1) ** 2
        return penalty / 2 - (targets * np.log(softmax(np.tensordot(w, logs, 1)))).sum()

    best = minimize(loss, np.full(4, 0.25), bounds=[(0, None)] * 4).x
    np.testing.assert_allclose(pooling_weights(logs, targets), best, atol=1e-3)
    assert 3 not in prune(logs, targets)[0]


def test_a_discriminants_weights_count_as_copies():
    X, y = numbers(40, 3)
    copies, shape = np.arange(40) % 3 + 1, Shape(own=0.9, sphere=0.1)
    repeated = train_discriminant(X.repeat(copies, 0), y.repeat(copies), np.ones(copies.sum()), 3, shape)
    np.testing.assert_allclose(train_discriminant(X, y, copies, 3, shape)(X), repeated(X))
