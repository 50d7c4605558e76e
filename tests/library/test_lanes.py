"""The kernels' vectors against NumPy."""

import numba
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from comite.core import lanes
from comite.core.lanes import WIDTH, as_bits, count_bits, leading, load, lowest_bit, spread, store, where


@numba.njit
def summaries(numbers, at, n, limit):
    own = where(leading(n), load(numbers, at), numbers[at])
    under = as_bits(leading(n) & (own < limit))
    sums = lanes.total(where(leading(n), own & 255, 0))
    return lanes.lowest(own), lanes.highest(own), lanes.any_bits(own), sums, count_bits(under), under


@numba.njit
def distances(words, values, out):
    gaps = load(values, 1) - 0.5
    store(out, 2, spread(1.0) + gaps * gaps + count_bits(load(words, 0) ^ words[3]))


@pytest.mark.parametrize("n", [1, 2, 15, 16, 40])
def test_lanes_past_the_end_count_for_nothing(n):
    numbers = np.random.default_rng(n).integers(2**32, size=20, dtype=np.uint32)
    own, limit = numbers[3:][: min(n, WIDTH)], 2**31 + 2**29  # as signed numbers, many would be negative
    bits = sum(1 << int(lane) for lane in np.flatnonzero(own < limit))
    expected = own.min(), own.max(), np.bitwise_or.reduce(own), (own & 255).sum(), (own < limit).sum(), bits
    assert summaries(numbers, 3, n, limit) == expected


def test_arithmetic_is_lane_by_lane():
    generator, out = np.random.default_rng(0), np.zeros(19)
    words, values = generator.integers(2**64, size=16, dtype=np.uint64), generator.random(17)
    distances(words, values, out)
    assert_array_equal(out, [0, 0, *(1 + (values[1:] - 0.5) ** 2 + np.bitwise_count(words ^ words[3])), 0])


def test_the_lowest_bit_of_a_word():
    find = numba.njit(lambda word: lowest_bit(word))
    assert [find(np.uint64(word)) for word in (1, 12, 2**63)] == [0, 2, 63]
