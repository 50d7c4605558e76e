"""Seeds for members."""

from typing import TypeAlias

import numpy as np

from comite.core.arrays import Array

RandomState: TypeAlias = int | np.random.RandomState | None


def spawn(random_state: RandomState, n: int) -> Array:
    """`n` independent 64-bit seeds. With an integer, asking for more leaves the first ones as they were."""
    if random_state is None or isinstance(random_state, np.random.RandomState):
        random_state = (random_state or np.random).randint(2**31)
    return np.random.SeedSequence(random_state).generate_state(n, np.uint64)
