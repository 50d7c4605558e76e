"""How differently members err. Each function takes `hits`, rows by members, as `Committee.hits` gives it."""

import numpy as np

from comite.core.arrays import Bools, Ints


def oracle(hits: Bools) -> float:
    """Share of rows on which some member is right: the ceiling of any selection."""
    return float(np.any(hits, axis=1).mean())


def disagreement(hits: Bools) -> float:
    """Share of rows on which exactly one of a pair is wrong, averaged over pairs."""
    wrong, size = _wrong(hits)
    return float((wrong * (size - wrong)).mean() / _pairs(size))


def double_fault(hits: Bools) -> float:
    """Share of rows on which both of a pair are wrong, averaged over pairs."""
    wrong, size = _wrong(hits)
    return float((wrong * (wrong - 1) / 2).mean() / _pairs(size))


def entropy(hits: Bools) -> float:
    """0 if the members are always right and wrong together, and 1 if they always split in half."""
    wrong, size = _wrong(hits)
    return float(np.minimum(wrong, size - wrong).mean() / max(size // 2, 1))


def _wrong(hits: Bools) -> tuple[Ints, int]:
    size = np.shape(hits)[1]
    return size - np.count_nonzero(hits, axis=1), size


def _pairs(size: int) -> float:
    return max(size * (size - 1) / 2, 1)
