"""The network's kernels against NumPy, and its training across processors."""

import os
import platform
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from comite.auto.calibration import log_losses
from comite.auto.features.view import Columns
from comite.auto.network import perceptron
from comite.auto.network.inputs import Inputs
from comite.auto.network.kernels import product, shrink_inputs, transposed
from comite.auto.network.perceptron import Descent, Trainer


@pytest.mark.parametrize("shape", [(1, 1, 1), (5, 7, 3), (8, 16, 70)])
def test_products_and_transposes_are_numpys(shape):
    a, b = (np.random.default_rng(0).normal(size=size).astype(np.float32) for size in (shape[:2], shape[1:]))
    np.testing.assert_allclose(product(a, b), a @ b, atol=1e-5)
    np.testing.assert_array_equal(product(a, b[:, -1:].copy()), product(a, b)[:, -1:])
    np.testing.assert_array_equal(transposed(b), b.T)


def test_the_lasso_drops_an_input_with_small_weights():
    weights = np.array([[2, 0.1], [-2, 0.2]], np.float32)
    shrink_inputs(weights, 0.5)
    np.testing.assert_allclose(weights, [[1.5, 0], [-1.5, 0]])


def trainer_of(rules):
    rng = np.random.default_rng(0)
    values, y = rng.normal(size=(2, 64)), rng.integers(3, size=64).astype(np.int32)
    inputs = Inputs.learn(values, np.zeros(2, bool), np.ones(2), 2)
    return Trainer(inputs, values, y, rng.random(64), 3, rules, 0), values


def test_backpropagation_gives_the_gradient_of_the_weighted_loss(monkeypatch):
    trainer, _ = trainer_of(Descent((5, 4), dropout=0, noise=0, lasso=0))
    gradients = []
    monkeypatch.setattr(perceptron, "adamw", lambda state, own, *rates: gradients.append(own))
    trainer._update(np.arange(64), [0, 0, 0])
    first, second, third = (state[0].astype(float) for state in trainer.states)

    def loss(flat):
        units = trainer.taught.T
        for layer in (flat.reshape(first.shape), second):
            units = np.vstack([np.maximum(layer @ units, 0)[:-1], np.ones(64)])
        return np.mean(trainer.weights * log_losses((third @ units).T, trainer.y))

    np.testing.assert_allclose(gradients[-1].ravel(), approx_fprime(first.ravel(), loss), atol=1e-6)


def test_a_damaged_network_is_refused():
    trainer, values = trainer_of(Descent((5,)))
    model = trainer.model()
    with pytest.raises(ValueError, match="do not fit"):
        replace(model, layers=model.layers[::-1])(Columns(values, None))
    with pytest.raises(ValueError, match="does not exist"):
        model(Columns(values[:1], None))
    with pytest.raises(ValueError, match="empty"):
        replace(model, layers=(model.layers[0][:0],))


FIT = """
from sklearn.datasets import load_breast_cancer
from comite import AutoCommittee
X, y = load_breast_cancer(return_X_y=True)
print(*AutoCommittee(random_state=0).fit(X[:450], y[:450]).predict_proba(X[450:])[:, 1])
"""
OLD_PROCESSOR = {
    "OPENBLAS_CORETYPE": "Nehalem",
    "NUMBA_CPU_NAME": "nehalem",
    "NUMBA_CPU_FEATURES": "",
    "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4",
}


@pytest.mark.slow
@pytest.mark.skipif(platform.machine() != "x86_64", reason="names an x86 processor")
def test_another_processor_trains_the_same_committee():
    runs = (
        subprocess.check_output([sys.executable, "-c", FIT], env=os.environ | own)
        for own in ({}, OLD_PROCESSOR)
    )
    np.testing.assert_allclose(*(np.array(run.split(), float) for run in runs), atol=1e-6)
