"""Seeds for members, and seeded stratified folds."""

from typing import TypeAlias

import numpy as np

from comite.core.arrays import Array, Ints

RandomState: TypeAlias = int | np.random.RandomState | None


def spawn(random_state: RandomState, n: int) -> Array:
    """`n` independent 64-bit seeds. With an integer, asking for more leaves the first ones as they were."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = (random_state or np.random).randint(2**31)
    return np.random.SeedSequence(random_state).generate_state(n, np.uint64)


def stratified_folds(y: Ints, n_folds: int, seed: int) -> Ints:
    """Each row's fold. Shuffled rows are dealt out class by class, so a class may be of any size."""
    shuffled = np.random.default_rng(seed).permutation(len(y))
    folds = np.empty(len(y), np.int32)
    folds[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % n_folds
    return folds
