import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from comite.tables.numbers import MARKS, to_numbers, without_mark


@pytest.mark.parametrize(
    ("text", "mark", "number"),
    [
        ("1,234.5", ".", 1234.5),
        ("1.234,5", ",", 1234.5),
        ("1.234", ",", 1234),
        ("1\u202f234,5", ",", 1234.5),
        ("1'234.5", ".", 1234.5),
        ("12,34,567", ".", 1234567),
        ("R$ -1.234,50", ",", -1234.5),
        ("($12.50)", ".", -12.5),
        ("12 €", ",", 12),
        ("−3", ".", -3),
        ("7%", ".", 0.07),
        ("1,5E-3", ",", 0.0015),
        (" .5 ", ".", 0.5),
        *(
            (text, ".", np.nan)
            for text in ("1,23", "0,123", "1.2.3", "2024-01-05", "5 kg", "２", "-", "", "0x1F")
        ),
        ("1.5", ",", np.nan),
    ],
)
def test_spellings(text, mark, number):
    np.testing.assert_equal(to_numbers(pd.Series([text]), mark)[0], number)


def test_a_workbooks_numbers_ignore_the_mark():
    assert to_numbers(pd.Series([1.234, "1.234"], dtype=object), ",").tolist() == [1.234, 1234]


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1), st.sampled_from(MARKS))
def test_floats_survive_exactly_under_either_mark(numbers, mark):
    assert to_numbers(pd.Series(map(without_mark, numbers)), mark).tolist() == numbers


@given(st.lists(st.text("0123456789.,-+eE%$() ", max_size=7), min_size=1), st.sampled_from(MARKS))
def test_a_cell_reads_the_same_whatever_its_neighbours(texts, mark):
    alone = [to_numbers(pd.Series([text]), mark)[0] for text in texts[:5]]
    np.testing.assert_equal(to_numbers(pd.Series([*texts, "word"]), mark).tolist()[: len(alone)], alone)
