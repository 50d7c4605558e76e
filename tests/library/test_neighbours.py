import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array

from comite.selection.kd_tree import KDTree
from comite.selection.nearest import Relations
from comite.selection.neighbours import Index
from comite.selection.search import search_among
from comite.selection.sparse_neighbours import SparseIndex


@given(
    seed=st.integers(0, 2**31 - 1),
    n=st.sampled_from([2, 63, 64, 200, 3500]),
    k=st.sampled_from([1, 5, 64, 70]),
    spread=st.sampled_from([2, 9, 1000]),
    offset=st.sampled_from([0, 10**7]),
    manhattan=st.booleans(),
)
def test_agrees_with_a_full_sort_in_whole_numbers(seed, n, k, spread, offset, manhattan):
    generator = np.random.default_rng(seed)
    n_categories = np.array([0, 0, 0, 3, 40])
    points = generator.integers(0, [spread, spread, spread, 4, 41], (n, 5))
    points[::7, 0] += offset  # two far clusters strain single precision
    own = generator.integers(0, n, 140)
    gaps = np.abs(points[own, None] - points)
    gaps[..., 3:] = gaps[..., 3:] > 0
    squares = (gaps.sum(axis=2) ** 2 if manhattan else (gaps**2).sum(axis=2)).astype(float)
    mantissas, exponents = np.frexp(squares)
    squares = np.ldexp(np.floor(mantissas * 2**29 + 0.5) / 2**29, exponents)
    squares[np.arange(140), own] = np.inf
    expected = np.argsort(squares, axis=1, kind="stable")[:, : min(k, n - 1)]

    rows = np.column_stack([np.arange(n), np.zeros(n, int)])
    apart = Relations(rows, rows[own] + [0, 1])
    found, measured = Index(points * 1.0, n_categories, manhattan).nearest(points[own] * 1.0, k, apart)
    assert_array_equal(found, expected)
    assert_allclose(measured, np.take_along_axis(squares, expected, axis=1))


@given(
    seed=st.integers(0, 2**31 - 1),
    k=st.sampled_from([1, 5, 70]),
    manhattan=st.booleans(),
    density=st.sampled_from([0.02, 0.3, 1]),
)
def test_sparse_and_dense_searches_pass_over_related_and_later_rows(seed, k, manhattan, density):
    generator = np.random.default_rng(seed)
    points = generator.integers(-2, 3, (200, 40)) * (generator.random((200, 40)) < density) * 1.0
    stretch, relations = generator.choice([0.5, 1, 4], 200), generator.integers(0, [9, 30], (200, 2))
    gaps = np.abs(points[:50, None] - points)
    squares = (gaps.sum(axis=2) ** 2 if manhattan else (gaps**2).sum(axis=2)) * stretch
    squares[(relations[:50, :1] == relations[:, 0]) | (relations[:50, 1:] <= relations[:, 1])] = np.inf
    expected, nearest = np.argsort(squares, axis=1, kind="stable")[:, :k], np.sort(squares, axis=1)[:, :k]

    apart = Relations(relations, relations[:50])
    for found, measured in [
        Index(points, None, manhattan, stretch).nearest(points[:50], k, apart),
        SparseIndex(csr_array(points), manhattan, stretch).nearest(csr_array(points[:50]), k, apart),
    ]:
        assert_array_equal(measured, nearest)
        assert_array_equal(found[nearest < np.inf], expected[nearest < np.inf])


@given(
    seed=st.integers(0, 2**31 - 1),
    n=st.sampled_from([1, 25, 700]),
    k=st.sampled_from([1, 7, 40]),
    n_numbers=st.sampled_from([0, 1, 4]),
    n_binary=st.sampled_from([2, 64, 130]),
    nominal=st.sampled_from([(), (2, 5), (70, 400)]),
    bound=st.booleans(),
)
def test_the_tree_finds_what_a_full_scan_does(seed, n, k, n_numbers, n_binary, nominal, bound):
    generator = np.random.default_rng(seed)
    numbers = generator.integers(0, 7, (n + 60, n_numbers)) / 6  # full of ties that rounding could part
    binary = generator.random((n + 60, n_binary)) < 0.03
    codes = generator.integers(-1, np.add(nominal, 1).astype(int), (n + 60, len(nominal)))
    points, n_categories = (
        np.hstack([numbers, binary, codes]),
        np.array([0] * (n_numbers + n_binary - 1) + [2, *nominal]),
    )
    points[n // 2 : n // 2 + 30] = points[0]
    points[-30:, n_numbers + n_binary - 1] = generator.choice([-1, 2], 30)  # unseen, and missing
    points[-20:, n_numbers] = generator.choice([0.3, -2, 1e100], 20)  # a filled gap, and values out of range
    relations = generator.integers(0, [9, 30], (n + 60, 2))
    apart = Relations(relations[:n], relations[n:]) if bound else None

    found, squares = KDTree(points[:n], n_categories).nearest(points[n:], k, apart)
    expected, nearest = Index(points[:n], n_categories).nearest(points[n:], k, apart)
    assert_array_equal(squares, nearest)
    assert_array_equal(found, expected)


def test_a_tree_is_used_only_where_it_skips_rows():
    points = np.random.default_rng(0).random((4000, 30))
    assert isinstance(search_among(points[:, :3].copy(), np.zeros(3, int)), KDTree)
    assert isinstance(search_among(points, np.zeros(30, int)), Index)
