"""Workbooks, Parquet and ARFF."""

import datetime
from decimal import Decimal

import pandas as pd
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from comite import read_table
from comite.errors import ComiteError
from comite.tables.sources import read_sheets
from tests.tables.samples import people, write

TABLE = people()
ARFF = """% a comment
@RELATION demo
@ATTRIBUTE\t'the size'\tINTEGER
@attribute seen date "yyyy-MM-dd"
@attribute kind {z, 'a b', 1}
@DATA
1.5,2024-01-05,'a b'
?,2024-01-06,1
"""


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as book:
        for name, table in sheets.items():
            table.to_excel(book, sheet_name=name, index=False, startrow=2, startcol=1)
            book.sheets[name]["A1"] = "A title"
    return path


def test_the_one_sheet_with_a_table_is_found(tmp_path):
    path = workbook(tmp_path / "t.xlsx", About=pd.DataFrame({"Notes": ["Made up"]}), Data=TABLE)
    assert_frame_equal(read_table(path.rename(tmp_path / "misnamed.csv")), TABLE)


def test_two_tables_need_a_choice(tmp_path):
    path = workbook(tmp_path / "t.xlsx", Old=TABLE.head(9), New=TABLE)
    with pytest.raises(ComiteError, match="'Old', 'New'"):
        read_table(path)
    assert_frame_equal(read_table(path, sheet="new"), TABLE)


def test_stored_numbers_and_text_keep_their_own_marks(tmp_path):
    cells = {"stored": [1.234, 2.345], "text": ["1.234", "2,5"], "day": datetime.date(2024, 1, 5), "on": True}
    table = read_table(workbook(tmp_path / "t.xlsx", Data=pd.DataFrame(cells)))
    assert table.iloc[0].tolist() == [1.234, 1234, "2024-01-05", "True"]


def test_xls(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(TABLE), *TABLE.fillna({"city": ""}).astype(object).fillna("").values]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(tmp_path / "t.xls")
    assert_frame_equal(read_table(tmp_path / "t.xls"), TABLE)


def test_raw_cells_keep_every_row(tmp_path):
    path = write(tmp_path, 'Title\n\n"a";b\n1,5; 2\n')
    assert read_sheets(path) == {"": [["Title"], [], ["a", "b"], ["1,5", "2"]]}


def test_parquet(tmp_path):
    TABLE.set_index("city").to_parquet(tmp_path / "t.parquet")
    assert_frame_equal(read_table(tmp_path / "t.parquet"), TABLE)


def test_parquet_types(tmp_path):
    columns = {
        "count": pd.array([1, None], "Int64"),
        "price": [Decimal("1.5"), None],
        "code": ["1", None],
        "on": pd.array([True, None], "boolean"),
        "level": pd.Categorical([2, None], [2, 1]),
        "day": pd.to_datetime(["2024-01-05", None]),
        "nothing": [None, None],
    }
    pd.DataFrame(columns).to_parquet(tmp_path / "t.parquet")
    table = read_table(tmp_path / "t.parquet")
    assert table.iloc[0].tolist()[:-1] == [1, 1.5, "1", "True", "2", "2024-01-05"]
    assert table.iloc[1].isna().all()
    pd.DataFrame({"x": [[1, 2]]}).to_parquet(tmp_path / "t.parquet")
    with pytest.raises(ComiteError, match="'x' holds list"):
        read_table(tmp_path / "t.parquet")


def test_arff_keeps_declared_types(tmp_path):
    table = read_table(write(tmp_path, ARFF, "t.arff"))
    assert table.iloc[0].tolist() == [1.5, "2024-01-05", "a b"]
    assert list(table.kind.cat.categories) == ["z", "a b", "1"]


@pytest.mark.parametrize("row", ["2,2024-01-07,q", "2,z", "two,2024-01-07,z", "50,2024-01-07,5%"])
def test_a_bad_arff_row_is_named(tmp_path, row):
    with pytest.raises(ComiteError, match="line 9"):
        read_table(write(tmp_path, ARFF + row + "\n", "t.arff"))
