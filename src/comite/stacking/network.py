"""A perceptron with one small hidden layer, trained by Adam on the cross-entropy.

scikit-learn's spends nearly all of its time in Python on a network this small. Here the rows of a batch
lie side by side, so that the processor handles many at once, and nothing depends on its BLAS.
"""

from typing import Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from comite.core.arrays import Array, Floats
from comite.core.kernels import helper, inline, kernel

_BATCH = 64
_STEPS = 1500
_RATE = 0.02
_DECAY = 1.0  # of the weights, against the loss summed over all rows


class Network(ClassifierMixin, BaseEstimator):
    """Takes finite numbers, which it standardises."""

    def __init__(self, n_hidden: int = 4, random_state: int = 0) -> None:
        self.n_hidden = n_hidden
        self.random_state = random_state

    def fit(self, X: Floats, y: Array) -> Self:
        self.classes_, y = np.unique(y, return_inverse=True)
        spread = X.std(axis=0)
        self.mean_, self.scale_ = X.mean(axis=0), np.where(spread > 1e-9, spread, np.inf)
        generator = np.random.default_rng(self.random_state)
        shapes = (self.n_hidden, X.shape[1] + 1), (len(self.classes_), self.n_hidden + 1)
        self.first_, self.second_ = (generator.uniform(-1, 1, shape) / np.sqrt(shape[1]) for shape in shapes)

        order = np.resize(generator.permutation(len(y)), len(y) + -len(y) % _BATCH).reshape(-1, _BATCH)
        inputs = np.ascontiguousarray(self._inputs(X)[order].transpose(0, 2, 1), np.float32)
        steps = max(_STEPS, 5 * len(order))
        _descend(inputs, y[order].astype(np.int32), steps, _DECAY / len(y), self.first_, self.second_)
        return self

    def predict_proba(self, X: Floats) -> Floats:
        sums = np.einsum("nf,hf->nh", self._inputs(X), self.first_)
        hidden = sums / np.sqrt(1 + sums * sums)
        return softmax(np.einsum("nh,ch->nc", hidden, self.second_[:, :-1]) + self.second_[:, -1], axis=1)

    def predict(self, X: Floats) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def _inputs(self, X: Floats) -> Floats:
        return np.column_stack([(X - self.mean_) / self.scale_, np.ones(len(X))])


@kernel
def _descend(inputs: Array, y: Array, steps: int, decay: float, first: Floats, second: Floats) -> None:
    """`inputs` is batches by features by rows. The last input of each layer is a constant one."""
    n_hidden, n_classes = len(first), len(second)
    hidden, gradients = (
        np.ones((n_hidden + 1, _BATCH), np.float32),
        np.empty((n_hidden + 1, _BATCH), np.float32),
    )
    outputs, spare = np.empty((n_classes, _BATCH), np.float32), np.empty(_BATCH, np.float32)
    first_moments, second_moments = np.zeros((2, *first.shape)), np.zeros((2, *second.shape))
    one, fading, slow_fading = np.float32(1), 1.0, 1.0
    for step in range(steps):
        batch, truth = inputs[step % len(inputs)], y[step % len(inputs)]
        _forward(first, batch, hidden)
        for h in range(n_hidden):
            for i in range(_BATCH):
                hidden[h, i] /= np.sqrt(one + hidden[h, i] * hidden[h, i])
        _forward(second, hidden, outputs)
        _softmax(outputs, spare)
        for i in range(_BATCH):
            outputs[truth[i], i] -= one
        _forward(second.T, outputs, gradients)
        for h in range(n_hidden):
            for i in range(_BATCH):
                rest = one - hidden[h, i] * hidden[h, i]
                gradients[h, i] *= rest * np.sqrt(abs(rest))

        fading, slow_fading = fading * 0.9, slow_fading * 0.999
        rate = _RATE * (1 - step / steps) * np.sqrt(1 - slow_fading) / (1 - fading)
        _adam(second, outputs, hidden, second_moments, rate, decay, spare)
        _adam(first, gradients, batch, first_moments, rate, decay, spare)


@inline
def _forward(weights: Floats, inputs: Array, sums: Array) -> None:
    for unit in range(len(weights)):
        for i in range(_BATCH):
            sums[unit, i] = 0
        for source in range(weights.shape[1]):
            weight = np.float32(weights[unit, source])
            for i in range(_BATCH):
                sums[unit, i] += weight * inputs[source, i]


@helper
def _softmax(scores: Array, spare: Array) -> None:
    for i in range(_BATCH):
        spare[i] = scores[0, i]
    for c in range(len(scores)):
        for i in range(_BATCH):
            spare[i] = scores[c, i] if scores[c, i] > spare[i] else spare[i]
    for c in range(len(scores)):
        for i in range(_BATCH):
            # `exp(x)` as the 32nd power of a series: close enough for a gradient, and it vectorises.
            x = (spare[i] - scores[c, i]) / np.float32(32)
            power = np.float32(1) / (np.float32(1) + min(x + x * x / np.float32(2), np.float32(1)))
            for _ in range(5):
                power *= power
            scores[c, i] = power
    for i in range(_BATCH):
        spare[i] = 0
    for c in range(len(scores)):
        for i in range(_BATCH):
            spare[i] += scores[c, i]
    for c in range(len(scores)):
        for i in range(_BATCH):
            scores[c, i] /= spare[i]


@helper
def _adam(
    weights: Floats, gradients: Array, inputs: Array, moments: Floats, rate: float, decay: float, spare: Array
) -> None:
    for unit in range(len(weights)):
        for source in range(weights.shape[1]):
            gradient = _dot(gradients[unit], inputs[source], spare) / _BATCH
            gradient += decay * weights[unit, source] * (source < weights.shape[1] - 1)
            moments[0, unit, source] += 0.1 * (gradient - moments[0, unit, source])
            moments[1, unit, source] += 0.001 * (gradient * gradient - moments[1, unit, source])
        for source in range(weights.shape[1]):
            weights[unit, source] -= (
                rate * moments[0, unit, source] / (np.sqrt(moments[1, unit, source]) + 1e-8)
            )


@inline
def _dot(a: Array, b: Array, spare: Array) -> float:
    """In eight running sums, which the processor holds in one register."""
    for lane in range(8):
        total = np.float32(0)
        for start in range(0, _BATCH, 8):
            total += a[start + lane] * b[start + lane]
        spare[lane] = total
    return ((spare[0] + spare[1]) + (spare[2] + spare[3])) + ((spare[4] + spare[5]) + (spare[6] + spare[7]))
