"""A perceptron with dropout and noisy inputs, trained by AdamW. It answers by its weights' moving average."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from comite.auto.features.view import Columns
from comite.auto.network.inputs import Inputs
from comite.auto.network.kernels import (
    adamw,
    loss_gradients,
    product,
    rectify,
    shrink_inputs,
    through_rectifier,
    transposed,
)
from comite.core.arrays import Array, Floats, Ints, blocks

_BLOCK = 256  # rows whose activations stay in the processor's cache
_N_DRAWS = 1024  # rows of dropout masks and of noise, of which each batch takes a random stretch


class Descent(NamedTuple):
    hidden: tuple[int, ...] = (96, 64)
    rate: float = 0.005
    decay: float = 0.3
    lasso: float = 0.05
    dropout: float = 0.1
    noise: float = 0.15  # added to each input, so it drowns those that were scaled down
    focus: float = 0.5  # the power of a column's importance that scales its inputs
    n_ramps: int = 12  # for each number
    most_ramps: int = 400
    most_inputs: int = 2000
    most_steps: int = 60


@dataclass(frozen=True)
class Perceptron:
    inputs: Inputs
    layers: tuple[Array, ...]  # each is units by the inputs or units before

    def __post_init__(self) -> None:
        if not self.layers or any(layer.ndim != 2 or not layer.size for layer in self.layers):
            raise ValueError("A network's layer is empty.")

    def __call__(self, columns: Columns) -> Floats:
        """Rows by classes."""
        return _scores(self.layers, self.inputs(columns.values))


def _scores(layers: Sequence[Array], inputs: Array) -> Floats:
    scores = np.empty((inputs.shape[1], len(layers[-1])))
    for part in blocks(len(scores), _BLOCK):
        units = np.ascontiguousarray(inputs[:, part])
        for layer in layers[:-1]:
            sums = product(layer, units)
            units = rectify(sums, np.ones_like(sums))
        scores[part] = product(layers[-1], units).T
    return scores


class Trainer:
    """`values` is columns by rows. Its first rows have the labels `y`, and the others are only scored."""

    def __init__(
        self,
        inputs: Inputs,
        values: Floats,
        y: Ints,
        weights: Floats,
        n_classes: int,
        rules: Descent,
        seed: int,
    ) -> None:
        self.inputs, self.y, self.weights, self.rules = inputs, y, weights, rules
        encoded = inputs(values)
        self.taught, self.watched = encoded[:, : len(y)].T.copy(), encoded[:, len(y) :].copy()
        self.generator = draw = np.random.default_rng(seed)
        self.states = []
        for before, after in pairwise([len(encoded), *rules.hidden, n_classes]):
            self.states.append(np.zeros((4, after, before), np.float32))
            self.states[-1][0] = draw.uniform(-1, 1, (after, before)) / np.sqrt(before)
        self.states[-1][0, :, -1] = np.log((np.bincount(y, weights, n_classes) + 0.5) / len(y))
        self.batch = 64 if len(y) < 2500 else 128 if len(y) < 10_000 else 256
        self.n_batches = int(np.clip(len(y) // self.batch, 8, 100))  # a step
        self.masks = np.float32(1 / (1 - rules.dropout)) * (
            draw.random((_N_DRAWS, self.batch)) >= rules.dropout
        )
        self.noise = (rules.noise * draw.normal(size=(_N_DRAWS, len(encoded)))).astype(np.float32)
        self.noise[:, -1] = 0
        self.n_updates, self.waiting = 0, np.empty(0, np.int64)

    def step(self) -> Floats:
        """Learn from about an epoch, and give the scores of the rows without labels."""
        size = self.n_batches * self.batch
        while len(self.waiting) < size:
            self.waiting = np.append(self.waiting, self.generator.permutation(len(self.y)))
        batches, self.waiting = self.waiting[:size].reshape(-1, self.batch), self.waiting[size:]
        starts = self.generator.integers(_N_DRAWS // 2, size=(len(batches), len(self.states)))
        for rows, own in zip(batches, starts.tolist(), strict=True):
            self._update(rows, own)
        return _scores([state[3] for state in self.states], self.watched)

    def model(self) -> Perceptron:
        return Perceptron(self.inputs, tuple(state[3].copy() for state in self.states))

    def _update(self, rows: Ints, starts: list[int]) -> None:
        batch, rules = self.taught[rows], self.rules
        batch += self.noise[starts[0] :][: len(batch)]
        units = [transposed(batch)]
        for state, start in zip(self.states[:-1], starts[1:], strict=True):
            units.append(rectify(product(state[0], units[-1]), self.masks[start:]))
        gradients = loss_gradients(product(self.states[-1][0], units[-1]), self.y[rows], self.weights[rows])
        self.n_updates += 1
        rate = rules.rate * min(1, np.sqrt(self.n_updates / 100))  # while the second moments fill
        following = min(1, 4 / self.n_updates)  # so the average covers about the last quarter
        for layer in reversed(range(len(self.states))):
            state = self.states[layer]
            by_weight = product(gradients, transposed(units[layer]) if layer else batch)
            if layer:
                by_unit = product(transposed(state[0]), gradients)
                gradients = through_rectifier(by_unit, units[layer], 1 / (1 - rules.dropout))
            adamw(state, by_weight, rate, rate * rules.decay, following)
        shrink_inputs(self.states[0][0], rate * rules.lasso)
