"""Points with their categories and 0/1 features packed into bits, so that 64 of them compare at once."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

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
    numeric: Ints  # the features that are not packed
    flags: Array  # the first words, which have a bit for each feature: whether it is 0/1
    n_bits: Ints  # for each feature; 0 unless it is nominal
    first_bits: Ints
    worth: Floats  # for each word: what a bit that differs adds to a squared distance

    @classmethod
    def learn(cls, points: Floats, n_categories: Ints) -> "Packing":
        binary = _is_binary(points)
        # Two more categories: a missing value, and one that was not seen.
        nominal = np.where((n_categories > 0) & ~binary, np.minimum(n_categories + 2, _MOST_BITS), 0)
        n_flag_words = -(-len(binary) // 64) * binary.any()
        flags = np.zeros(64 * n_flag_words, bool)
        flags[np.flatnonzero(binary)] = True
        # Two bits part two categories.
        worth = np.repeat([1.0, 0.5], [n_flag_words, -(-nominal.sum() // 64)])
        first_bits = len(flags) + nominal.cumsum() - nominal
        words = np.packbits(flags, bitorder="little").view("<u8")
        return cls(np.flatnonzero(~binary & (nominal == 0)), words, nominal, first_bits, worth)

    def pack(self, points: Floats) -> Packed:
        bits = np.zeros((len(points), len(self.worth)), np.uint64)
        packed = Packed(points.take(self.numeric, axis=1), bits, ~bits, np.ones(len(points), bool))
        _pack_flags(points, self.flags, *packed[1:])
        _pack_categories(points, self.n_bits, self.first_bits, bits, packed.exact)
        return packed


@kernel
def _is_binary(points: Floats) -> Bools:
    binary = np.ones(points.shape[1], np.bool_)
    for i in range(len(points)):
        for f in range(points.shape[1]):
            binary[f] &= (points[i, f] == 0) | (points[i, f] == 1)
    return binary


@kernel
def _pack_flags(points: Floats, flags: Array, bits: Array, known: Array, exact: Bools) -> None:
    for i in range(len(points)):
        for w in range(len(flags)):
            ones, not_zero = np.uint64(0), np.uint64(0)
            for bit in range(np.uint64(min(points.shape[1] - 64 * w, 64))):
                value = points[i, np.uint64(64 * w) + bit]
                ones, not_zero = ones | np.uint64(value == 1) << bit, not_zero | np.uint64(value != 0) << bit
            neither = (not_zero ^ ones) & flags[w]
            bits[i, w], known[i, w] = ones & flags[w], ~neither
            exact[i] &= neither == 0


@kernel
def _pack_categories(points: Floats, n_bits: Ints, first_bits: Ints, bits: Array, exact: Bools) -> None:
    for f in range(len(n_bits)):
        for i in range(len(points) if n_bits[f] else 0):
            place = int(points[i, f]) + 1
            at = first_bits[f] + np.uint32(place) % np.uint32(n_bits[f])
            bits[i, at >> 6] |= np.uint64(1) << np.uint64(at & 63)
            exact[i] &= place < n_bits[f]
