"""A random table, in any dialect, comes back exactly, or with a message on what differs."""

import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables.reading import Reading
from comite.tables.table import read
from tests.tables.writers import WRITERS, rows_of

WORDS = [
    *(
        "NA",
        "-",
        "None",
        "null",
        "Total",
        "Average",
        "Sum",
        "# 1",
        "# of beds",
        "Source: x",
        "(a)",
        "1",
        "2.5",
    ),
    *(
        "AaBb",
        "AABB",
        "aabb",
        "Polish",
        "polish",
        "mW",
        "MW",
        "yes",
        "no",
        "São Paulo",
        "Москва",
        "東京",
        "≥65",
    ),
    *(
        "a, b",
        "a;b",
        "0|1",
        "1,2",
        'a "b"',
        "o'clock",
        "50%",
        "$5",
        "250.0",
        "250.00",
        "007",
        "1e-3",
        "x1",
        "y",
    ),
]
NAMES = ["age", "x1", "y", "Total", "size_cm", "kind", "Null", "Região"]


def random_column(rng, rows):
    match rng.choice(["whole", "fractions", "wide", "words", "words", "words", "long"]):
        case "whole":
            values = rng.integers(-3, rng.choice([2, 10, 5000]), rows).astype(float)
        case "fractions":
            values = rng.normal(50, 30, rows).round(rng.integers(1, 5))
        case "wide":
            values = np.array([float(f"{number:.6g}") for number in 10 ** rng.uniform(-9, 12, rows)])
        case "words":
            values = rng.choice(rng.choice(WORDS, rng.integers(1, 9)), rows)
        case _:
            values = (2**62 + rng.integers(0, 50, rows)).astype(str)
    gaps = rng.random(rows) < rng.choice([0, 0, 0.3])
    gaps[rng.integers(rows)] = False
    return pd.Series(values).mask(gaps)


def random_table(seed):
    rng = np.random.default_rng(seed)
    rows = rng.choice([2, 4, 12, 40])
    names = rng.choice(NAMES, rng.integers(2, 6), replace=False).tolist()
    return (
        pd.DataFrame({name: random_column(rng, rows) for name in names})
        .dropna(how="all")
        .reset_index(drop=True)
    )


def same(column, expected):
    """Text cannot show that the word 1 is no number, so a column of such words may come back as numbers."""
    if column.dtype == float and expected.dtype != float:
        return rows_of(column) == [
            float(word) if word in ("1", "1.2", "2.5", "250.0", "250.00", "1e-3") else word
            for word in rows_of(expected)
        ]
    return rows_of(column) == rows_of(expected)


def check(seed, dialect, path):
    table = random_table(seed)
    WRITERS[dialect](table, path)
    words = list(table.select_dtypes("str"))
    told = Reading(
        header=1,
        all_rows=True,
        nominal=words,
        literal=WORDS if "R's" not in dialect or (table == "NA").any(axis=None) else set(WORDS) - {"NA"},
        decimal="," if dialect in ("semicolons", "commas and decimal commas") else ".",
    )
    exact = read(path, told).frame
    assert (list(exact), rows_of(exact)) == (list(table), rows_of(table))
    try:
        found = read(path, Reading())
    except ComiteError as error:
        assert "option" in str(error)
        return
    if list(found.frame) != list(table):  # its first row could be one of the others
        assert "No row names the columns" in " ".join(found.notes)
        assert len(found.frame) > len(table)
        return
    assert len(found.frame) == len(table), found.notes
    if dialect == "semicolons":  # which writes the number 1.2 just so
        table = table.apply(
            lambda column: column.replace("1,2", "1.2") if found.frame[column.name].dtype == float else column
        )
    for name in table:
        assert same(found.frame[name], table[name]) or any(
            repr(name) in note or "as R writes" in note for note in found.notes
        ), name


@pytest.mark.parametrize("dialect", WRITERS)
def test_random_tables(tmp_path, dialect):
    first = 3 * list(WRITERS).index(dialect)
    for seed in range(first, first + 3):
        check(seed, dialect, tmp_path / "table")


@pytest.mark.slow
@pytest.mark.parametrize("dialect", WRITERS)
def test_many_random_tables(tmp_path, dialect):
    first = 100 * (1 + list(WRITERS).index(dialect))
    for seed in range(first, first + 50):
        check(seed, dialect, tmp_path / "table")
