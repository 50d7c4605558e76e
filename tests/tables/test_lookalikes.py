"""Codes that look like numbers stay as written, and JSON is not taken for a table."""

import json

import pytest

from comite.errors import ComiteError
from comite.tables.reading import Reading
from comite.tables.table import read
from tests.tables.samples import write

RECORDS = [{"age": n, "name": 'A "b", c', "ill": n % 2 == 0, "dose": None} for n in range(40)]


def column(tmp_path, cells, **options):
    text = "n,x\n" + "".join(f"{n},{cell}\n" for n, cell in enumerate(cells * 4))
    table = read(write(tmp_path, text), Reading(**options))
    return table.frame.x.tolist()[: len(cells)], " ".join(table.notes)


@pytest.mark.parametrize(
    "cells",
    [
        ["+5511987654321", "+14155550123"],
        ["+5511987654321", "11987654321"],
        ["+351 912 345 678", "+34 612 345 678"],
        ["1E3", "2E5", "12E4"],
        ["10E2", "1000", "4711"],
        ["12e456", "731905"],
    ],
)
def test_codes_stay_as_written(tmp_path, cells):
    found, notes = column(tmp_path, cells)
    assert found == cells and "option numeric" in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["+1.5", "-2"],
        ["+3", "+12"],
        ["1e-3", "1e-2"],
        ["1E+3", "2.5E5"],
        ["+25000000", "-31000000"],
        ["+25000000", "+40"],
    ],
)
def test_signs_and_exponents_stay_numbers(tmp_path, cells):
    assert column(tmp_path, cells) == (list(map(float, cells)), "")


@pytest.mark.parametrize("cells", [["1e3", "1e4", "100"], ["1E3", "1E-3"], ["+0100", "-0300"]])
def test_numbers_that_may_be_codes_get_a_note(tmp_path, cells):
    found, notes = column(tmp_path, cells)
    assert found == list(map(float, cells)) and "option nominal" in notes


def test_numeric_reads_codes_as_numbers(tmp_path):
    assert column(tmp_path, ["1E3", "2E5"], numeric=["x"])[0] == [1e3, 2e5]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps(RECORDS)[:1000],
        json.dumps({"data": RECORDS}, indent=2),
        "\n".join(map(json.dumps, RECORDS)),
        "[1.5e-3, NaN]\n[2, -1]\n",
        "{}",
    ],
    ids=["array", "cut", "indented", "lines", "rows", "empty"],
)
def test_json_is_named(tmp_path, text):
    with pytest.raises(ComiteError, match="is JSON or JSON Lines"):
        read(write(tmp_path, text), Reading())


@pytest.mark.parametrize(
    "text", ["[id],[x]\n1,2\n3,4\n", 'n,x\n1,"{""a"": 1}"\n2,[]\n', "[0-5];a\n[5-9];b\n"]
)
def test_brackets_do_not_make_a_table_json(tmp_path, text):
    assert read(write(tmp_path, text), Reading()).frame.shape[1] == 2
