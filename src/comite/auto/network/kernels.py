"""A network's arithmetic, in single precision. Activations are units by rows.

Training magnifies the last bits of a sum, and those of BLAS depend on the processor. Here each sum has
one order, so every machine trains the same network, and a row's answer never depends on its batch.
"""

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.core.kernels import kernel

_ZERO, _ONE = np.float32(0), np.float32(1)


@kernel
def product(a: Array, b: Array) -> Array:
    """`a @ b`. Two rows take four terms at a time, which keeps the processor's registers full."""
    if a.shape[1] != len(b):
        raise ValueError("The matrices do not fit together.")
    out = np.zeros((len(a) + 1, b.shape[1]), np.float32)
    whole = len(b) - len(b) % 4
    if b.shape[1] == 1:  # the same sums, without setting up a loop over one column
        for i in range(len(a)):
            total = _ZERO
            for k in range(0, whole, 4):
                first = a[i, k] * b[k, 0] + a[i, k + 1] * b[k + 1, 0]
                total += first + (a[i, k + 2] * b[k + 2, 0] + a[i, k + 3] * b[k + 3, 0])
            for k in range(whole, len(b)):
                total += a[i, k] * b[k, 0]
            out[i, 0] = total
        return out[: len(a)]
    for i in range(0, len(a), 2):
        j = min(i + 1, len(a) - 1)
        upper, lower = out[i], out[i + 1]
        for k in range(0, whole, 4):
            p, q, r, s = a[i, k], a[i, k + 1], a[i, k + 2], a[i, k + 3]
            t, u, v, w = a[j, k], a[j, k + 1], a[j, k + 2], a[j, k + 3]
            for n in range(b.shape[1]):
                b0, b1, b2, b3 = b[k, n], b[k + 1, n], b[k + 2, n], b[k + 3, n]
                upper[n] += (p * b0 + q * b1) + (r * b2 + s * b3)
                lower[n] += (t * b0 + u * b1) + (v * b2 + w * b3)
        for k in range(whole, len(b)):
            p, t = a[i, k], a[j, k]
            for n in range(b.shape[1]):
                upper[n] += p * b[k, n]
                lower[n] += t * b[k, n]
    return out[: len(a)]


@kernel
def transposed(a: Array) -> Array:
    out = np.empty((a.shape[1], len(a)), np.float32)
    for start in range(0, len(a), 8):
        for j in range(a.shape[1]):
            for i in range(start, min(start + 8, len(a))):
                out[j, np.uint64(i)] = a[np.uint64(i), j]
    return out


@kernel
def rectify(sums: Array, keep: Array) -> Array:
    """ReLU, times each row of `keep` for dropout. The last unit is a constant one, for the next biases."""
    for unit in range(len(sums) - 1):
        for row in range(sums.shape[1]):
            sums[unit, row] = max(sums[unit, row], _ZERO) * keep[unit, row]
    sums[-1] = _ONE
    return sums


@kernel
def through_rectifier(gradients: Array, outputs: Array, scale: float) -> Array:
    for unit in range(len(outputs) - 1):
        for row in range(outputs.shape[1]):
            gradients[unit, row] *= np.float32(scale) if outputs[unit, row] > 0 else _ZERO
    gradients[-1] = _ZERO
    return gradients


@kernel
def loss_gradients(scores: Array, y: Ints, weights: Floats) -> Array:
    """Of the mean weighted log loss, by the scores."""
    odds = np.empty(len(scores))
    for row in range(len(y)):
        top, total = scores[0, row], 0.0
        for c in range(len(scores)):
            top = max(top, scores[c, row])
        for c in range(len(scores)):
            odds[c] = np.exp(np.float64(max(scores[c, row] - top, -30)))
            total += odds[c]
        for c in range(len(scores)):
            scores[c, row] = (odds[c] / total - (c == y[row])) * weights[row] / len(y)
    return scores


@kernel
def shrink_inputs(weights: Array, step: float) -> None:
    """The group lasso's step: each input's weights shrink together, so a useless input drops out."""
    factors = np.zeros(weights.shape[1], np.float32)
    for unit in range(len(weights)):
        for i in range(len(factors)):
            factors[i] += weights[unit, i] * weights[unit, i]
    for i in range(len(factors)):
        factors[i] = max(1 - step / (np.sqrt(factors[i] / len(weights)) + 1e-9), 0)
    for unit in range(len(weights)):
        for i in range(len(factors)):
            weights[unit, i] *= factors[i]


@kernel
def adamw(state: Array, gradients: Array, rate: float, decay: float, following: float) -> None:
    """`state` has the weights, their two moments, and their moving average, which follows by this share."""
    step, shrink, follow = np.float32(rate), np.float32(1 - decay), np.float32(following)
    for unit in range(len(gradients)):
        weights, first, second, average = state[0, unit], state[1, unit], state[2, unit], state[3, unit]
        for i in range(len(weights)):
            gradient = gradients[unit, i] + np.float32(1e-15)  # keeps the moments from slow subnormal numbers
            first[i] += np.float32(0.1) * (gradient - first[i])
            second[i] += np.float32(0.01) * (gradient * gradient - second[i])
        for i in range(len(weights)):
            weights[i] = shrink * weights[i] - step * first[i] / (np.sqrt(second[i]) + np.float32(1e-7))
            average[i] += follow * (weights[i] - average[i])
