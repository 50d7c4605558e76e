"""Each kind of member against a slow, plain version of what it claims to compute."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime, minimize
from scipy.stats import multivariate_t

from comite.auto.calibration import fit_inverse_temperature, softmax
from comite.auto.candidates import stratified_order
from comite.auto.discriminants import FREEDOM, Shape, train_discriminant
from comite.auto.relevance import relevances, surprise
from comite.auto.svm import Metric, train_machine
from comite.auto.weights import EVENNESS, above_cut, local_competences, stacking_weights
from comite.core.rows import Rows
from tests.library.estimators import numbers


def machine_on(X, y, ridge, manhattan=False):
    metric = Metric(manhattan, np.ones(X.shape[1]))
    machine, left_out = train_machine(X, y, metric, metric(X, X), 1.0, ridge)
    return machine, left_out, 1 + np.exp(-machine.decay * metric(X, X))


@pytest.mark.parametrize("manhattan", [False, True])
def test_a_machine_minimises_the_squared_hinge_loss(manhattan):
    X, y = numbers(40)
    machine, _, kernel = machine_on(X, y, 0.5, manhattan)
    features, signs = np.linalg.cholesky(kernel), 1 - 2 * y

    def loss(w):
        return np.square(np.maximum(1 - signs * (features @ w), 0)).sum() + 0.5 * w @ w

    assert len(machine.support) < len(X)
    expected = features @ minimize(loss, np.zeros(40)).x
    np.testing.assert_allclose(machine(Rows.of_numbers(X))[:, 0], expected, atol=1e-3)


def test_left_out_scores_are_those_of_the_other_support_vectors():
    X, y = numbers(40)
    machine, left_out, kernel = machine_on(X, y, 0.5)
    support = np.flatnonzero(np.isin(X[:, 0], machine.support[:, 0]))
    for row in range(len(X)):
        rest = support[support != row]
        alphas = np.linalg.solve(kernel[np.ix_(rest, rest)] + 0.5 * np.eye(len(rest)), 1 - 2 * y[rest])
        assert left_out[row, 0] == pytest.approx(kernel[row, rest] @ alphas)


def test_duels_tell_many_classes_apart():
    y = np.arange(50) % 5
    X = np.eye(5)[y] + np.random.default_rng(0).normal(0, 0.1, (50, 5))
    assert (machine_on(X, y, 0.1)[1].argmax(axis=1) == y).all()


def test_the_gradient_of_the_evidence_is_right():
    X, y = numbers(30, 3)
    given = X / 4, np.array([0, 1, 2, 2]), np.eye(3)[y] - 1 / 3
    logs = np.array([0.3, -0.5, 0.1, -1.0])
    expected = approx_fprime(logs, lambda at: surprise(at, *given)[0], 1e-6)
    np.testing.assert_allclose(surprise(logs, *given)[1], expected, atol=1e-3)


def test_relevance_finds_features_that_matter_only_together():
    X = np.random.default_rng(0).normal(size=(200, 8))
    stretch = relevances(X, np.arange(8), (X[:, 2] * X[:, 5] > 0).astype(int))
    assert stretch[[2, 5]].min() > 3 * np.delete(stretch, [2, 5]).max()


def test_a_linear_discriminant_is_students_t_with_the_pooled_covariance():
    X, y = numbers(50, 3)
    means = np.array([X[y == label].mean(axis=0) for label in range(3)])
    pooled = np.cov((X - means[y]).T, bias=True)
    logs = np.transpose([multivariate_t(mean, pooled, df=FREEDOM).logpdf(X) for mean in means])
    scores = train_discriminant(X, y, 3, Shape(own=0, sphere=0))(Rows.of_numbers(X))
    np.testing.assert_allclose(softmax(scores), softmax(logs + np.log(np.bincount(y))), atol=1e-4)


def test_calibration_recovers_a_known_factor():
    rng = np.random.default_rng(0)
    scores = rng.normal(size=(5000, 3))
    y = (2.5 * scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    assert fit_inverse_temperature(scores, y) == pytest.approx(2.5, rel=0.05)


def test_a_few_right_answers_prove_no_certainty():
    scores = np.eye(2)[[0, 1, 0, 1, 0]]
    assert softmax(fit_inverse_temperature(scores, scores.argmax(axis=1)) * scores).max() == pytest.approx(
        0.9, abs=0.01
    )


def test_stacking_weights_are_the_best_on_the_simplex():
    rng = np.random.default_rng(0)
    errors = rng.normal(size=(200, 1, 2)) * [[1], [1.1], [3], [0.9]] + rng.normal(size=(200, 4, 2))
    best = minimize(
        lambda w: (np.square(w @ errors).sum() + EVENNESS * w @ w) / 200,
        np.full(4, 0.25),
        bounds=[(0, 1)] * 4,
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
    )
    np.testing.assert_allclose(stacking_weights(errors), best.x, atol=1e-3)


def test_each_query_gets_the_member_that_is_good_near_it():
    excess = np.array([[[-0.5, 0.5]], [[0.5, -0.5]], [[0.0, 0.0]]])
    weights = above_cut(local_competences(np.array([0.5, 0.5]), excess))
    np.testing.assert_allclose(weights, [[1, 0], [0, 1], [0.5, 0.5]])


def test_any_first_part_of_the_order_is_a_stratified_sample():
    y = np.repeat([0, 1, 2], [900, 99, 1])
    order = stratified_order(y, 0)
    assert sorted(order) == list(range(1000))
    assert y[order[:3]].tolist() == [0, 1, 2]
    np.testing.assert_allclose(np.bincount(y[order[:200]]), [180, 20, 1], atol=1)
