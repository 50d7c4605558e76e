"""Points with their categories and 0/1 features packed into bits, so that 64 of them compare at once."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import intrinsic

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import kernel

_MOST_BITS = 256  # for one nominal feature; categories that share a bit only loosen a bound


class Packed(NamedTuple):
    numbers: Floats  # rows by the features that are not packed
    bits: Array  # rows by words
    known: Array  # rows by words: all bits but those of a 0/1 feature that holds something else
    exact: Bools  # whether a row's bits lose nothing


@dataclass(frozen=True)
class Packing:
    n_bits: Ints  # for each feature: 0 for a number, 1 for a 0/1 feature, more for a nominal one
    first_bits: Ints
    worth: Floats  # for each word: what a bit that differs adds to a squared distance

    @classmethod
    def learn(cls, points: Floats, n_categories: Ints) -> "Packing":
        binary = _is_binary(points)
        # Two more categories: a missing value, and one that was not seen.
        nominal = np.where((n_categories > 0) & ~binary, np.minimum(n_categories + 2, _MOST_BITS), 0)
        n_words = [-(-own.sum() // 64) for own in (binary, nominal)]
        first_bits = np.where(binary, binary.cumsum() - 1, 64 * n_words[0] + nominal.cumsum() - nominal)
        return cls(
            nominal + binary, first_bits, np.repeat([1.0, 0.5], n_words)
        )  # two bits part two categories

    def pack(self, points: Floats) -> Packed:
        bits = np.zeros((len(points), len(self.worth)), np.uint64)
        packed = Packed(points.compress(self.n_bits == 0, axis=1), bits, ~bits, np.ones(len(points), bool))
        _pack(points, self.n_bits, self.first_bits, *packed[1:])
        return packed


@kernel
def _is_binary(points: Floats) -> Bools:
    binary = np.ones(points.shape[1], np.bool_)
    for i in range(len(points)):
        for f in range(points.shape[1]):
            binary[f] &= (points[i, f] == 0) | (points[i, f] == 1)
    return binary


@kernel
def _pack(points: Floats, n_bits: Ints, first_bits: Ints, bits: Array, known: Array, exact: Bools) -> None:
    for i in range(len(points)):
        for f in range(points.shape[1]):
            value, size, at = points[i, f], n_bits[f], first_bits[f]
            if size == 0 or (size == 1 and value == 0):
                continue
            if size > 1:
                at += (int(value) + 1) % size
                exact[i] &= value + 1 < size
            word, bit = np.uint64(at >> 6), np.uint64(1) << np.uint64(at & 63)
            if size > 1 or value == 1:
                bits[i, word] |= bit
            else:
                known[i, word] &= ~bit
                exact[i] = False


def _count_bits(context: Any, word: Any) -> Any:
    return types.int64(types.uint64), lambda context, builder, signature, words: builder.ctpop(words[0])


count_bits: Any = intrinsic(_count_bits)
"""The ones in a 64-bit word, in one instruction. Only kernels can call it."""
