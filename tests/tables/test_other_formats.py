"""Workbooks, Parquet, ARFF, KEEL, SPSS, Stata and compressed files."""

import datetime
import os
import re
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from comite import read_table
from comite.errors import ComiteError
from comite.tables.sources import read_sheets
from tests.tables.samples import people, write
from tests.tables.writers import COMPRESSIONS, ods_of, ods_row, rows_of, statistical, zipped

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


@pytest.mark.parametrize(
    ("declarations", "data", "rows"),
    [
        ("@attribute a real[0,9]\n@attribute y{p q, r}", "1, p q\n<null>, r", [[1, "p q"], [None, "r"]]),
        ("@attribute a real\n@attribute y {p q}", "1 p\n2\tq", [[1, "p"], [2, "q"]]),
        (
            "@attribute a real\n@attribute y {p,q} % c",
            "{0 2}\n{1 q}, {0.5}\n{}",
            [[2, "p"], [0, "q"], [0, "p"]],
        ),
        (
            "@attribute a real\n@attribute y string",
            "1,'5% \\'a\\', b' % it's\n,x",
            [[1, "5% 'a', b"], [None, "x"]],
        ),
        ("@attribute y {p}\n@attribute a integer [1, 2]\n@inputs a\n@output y", "p, 1", [[1, "p"]]),
        ("@attribute the size real [0, 9]\n@attribute its kind {p}", "1, p", [[1, "p"]]),
        ('@attribute a date "dd/MM/yyyy"', "02/01/2024", [["2024-01-02"]]),
        ("@attribute a integer", "1152921504606846977", [["1152921504606846977"]]),
    ],
)
def test_what_weka_or_keel_reads(tmp_path, declarations, data, rows):
    assert rows_of(read_table(write(tmp_path, f"@relation my table\n{declarations}\n@data\n{data}"))) == rows


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("y {}", "line 2: 'y' declares no categories"),
        ("y relational", "line 2.*not 'relational'"),
        ("y real\n@outputs z", "'z'"),
    ],
)
def test_a_bad_declaration_is_named(tmp_path, declaration, cause):
    with pytest.raises(ComiteError, match=cause):
        read_table(write(tmp_path, f"@relation r\n@attribute {declaration}\n@data\n1\n"))


@pytest.mark.skipif("COMITE_SHARED_DATA" not in os.environ, reason="COMITE_SHARED_DATA names no folder")
@pytest.mark.parametrize(("file", "shape"), [("glass.dat", (214, 10)), ("ecoli-5-1tra.dat", (268, 8))])
def test_keels_own_files(file, shape):
    table = read_table(Path(os.environ["COMITE_SHARED_DATA"]) / "keel" / file)
    assert (table.shape, table.dtypes.iloc[-1], table.isna().sum().sum()) == (shape, "category", 0)


def test_what_a_workbook_does_not_show_is_told(tmp_path, caplog):
    book = openpyxl.Workbook()
    for row in [
        ["ward", "n", "twice"],
        *(["A", n, 2 * n] for n in range(4)),
        ["B", 5, "=2*B6"],
        ["B", 6, "#DIV/0!"],
    ]:
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.active.row_dimensions[4].hidden = book.active.column_dimensions["B"].hidden = True
    book.save(tmp_path / "t.xlsx")
    assert len(read_table(tmp_path / "t.xlsx")) == 6
    for told in (
        "merged cells in row 2",
        "other: row 4",
        "hidden columns",
        "no stored value in row 6",
        "'#DIV/0!'",
    ):
        assert told in caplog.text


def test_formulas_that_were_given_a_zero_are_told(tmp_path, caplog):
    path = workbook(tmp_path / "t.xlsx", Data=pd.DataFrame({"n": [1, 2], "twice": "=2*B4"}))
    with zipfile.ZipFile(path) as book:
        parts = {
            name: re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>", book.read(name))
            for name in book.namelist()
        }
    read_table(write(tmp_path, zipped(parts)))
    assert "Every formula has the stored value 0" in caplog.text


def test_and_so_for_xls_and_ods(tmp_path, caplog):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write_merge(1, 2, 0, 0, "A")
    for row, cell in enumerate(["n", 1, 2]):
        sheet.write(row, 1, cell)
    sheet.row(2).hidden = True
    book.save(tmp_path / "t.xls")
    read_table(tmp_path / "t.xls")
    read_table(write(tmp_path, ods_of(ods_row(["n"]) + ods_row([1], 'table:visibility="collapse"'))))
    for told in ("merged cells in row 2", "other: row 3", "other: row 2"):
        assert told in caplog.text


def test_an_impossible_date_in_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    for row in (["day", "n"], [-1e20, 1]):
        book.active.append(row)
    book.active["A2"].number_format = "yyyy-mm-dd"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ComiteError, match="impossible date"):
        read_table(tmp_path / "t.xlsx")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (pa.table({"x": pa.array([b"abcd"], pa.binary(4))}), "'x' holds fixed_size_binary"),
        (pa.table({"x": [b"\xff\xfe"]}), "'x' holds bytes that are not text"),
        (pa.table({"x": pa.array([-(2**31)], pa.date32())}), "'x' holds a date outside"),
        (pa.table({"x": pa.array([-(2**62)], pa.timestamp("ms"))}), "'x' holds a date outside"),
        (pa.Table.from_pandas(pd.DataFrame({("a", "b"): [1], ("a", "c"): [2]})), "levels of names"),
        (pa.table({"x": pa.array([], pa.int8())}), "no rows"),
    ],
)
def test_parquet_that_is_no_plain_table(tmp_path, table, cause):
    pq.write_table(table, tmp_path / "t")
    with pytest.raises(ComiteError, match=cause):
        read_table(tmp_path / "t")


@pytest.mark.parametrize("kind", [pa.int64(), pa.uint64(), pa.decimal128(20, 0)])
def test_long_keys_with_a_gap_stay_exact(tmp_path, kind):
    pq.write_table(pa.table({"k": pa.array([2**62 + 1, None], kind), "n": [1, 2]}), tmp_path / "t")
    assert rows_of(read_table(tmp_path / "t").k) == [str(2**62 + 1), None]
    assert rows_of(read_table(tmp_path / "t", numeric=["k"]).k) == [2.0**62, None]


def test_parquet_text_in_any_encoding(tmp_path):
    table = pa.table({"a": ["p", "q"], "b": ["r", None], "c": pa.array(["s", "t"]).dictionary_encode()})
    encodings = {"a": "DELTA_BYTE_ARRAY", "b": "DELTA_LENGTH_BYTE_ARRAY"}
    pq.write_table(table, tmp_path / "t", use_dictionary=["c"], column_encoding=encodings, row_group_size=1)
    assert rows_of(read_table(tmp_path / "t")) == [["p", "r", "s"], ["q", None, "t"]]


@pytest.mark.parametrize("write_as", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_labelled_codes(tmp_path, write_as, caplog):
    table = pd.DataFrame({"sex": [2.0, 1, None], "age": [30.0, 99, 41], "day": datetime.date(2024, 1, 5)})
    labels = {"sex": {1: "male", 2: "female"}, "age": {99: "refused"}}
    statistical(write_as, table, tmp_path / "t", variable_value_labels=labels)
    found = read_table(tmp_path / "t")
    assert rows_of(found)[:2] == [["female", 30, "2024-01-05"], ["male", 99, "2024-01-05"]]
    assert list(found.sex.cat.categories) == ["male", "female"]
    assert "99 is labelled 'refused'" in caplog.text
    assert rows_of(read_table(tmp_path / "t", numeric=["sex"], missing=["99"]))[1][:2] == [1, None]
    with pytest.raises(ComiteError, match="damaged"):
        read_table(write(tmp_path, (tmp_path / "t").read_bytes()[:250]))


def test_spss_declares_its_missing_codes(tmp_path, caplog):
    pyreadstat.write_sav(
        pd.DataFrame({"age": [30.0, -9]}), tmp_path / "t", compress=True, missing_ranges={"age": [-9]}
    )
    assert rows_of(read_table(tmp_path / "t")) == [[30], [None]]
    assert "declares as missing in column 'age'" in caplog.text


def test_any_format_may_be_compressed_but_an_archive_holds_one_table(tmp_path):
    assert len(read_table(write(tmp_path, COMPRESSIONS["gz"](ARFF.encode())))) == 2
    with pytest.raises(ComiteError, match=r"2 files.*a\.csv"):
        read_table(write(tmp_path, zipped({"a.csv": "x\n1", "b.csv": "x\n2"})))
