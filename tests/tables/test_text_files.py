"""Delimited text as people save it reads like the clean file, or is refused with the cause."""

import gzip
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from comite import read_table
from comite.errors import ComiteError
from comite.tables import limits
from tests.tables.samples import people, write

TABLE = people()
CLEAN = TABLE.to_csv(index=False)
HEADER, *ROWS = CLEAN.splitlines()
BRAZILIAN = TABLE.to_csv(index=False, sep=";", decimal=",")


def lines(*parts):
    return "\n".join(parts) + "\n"


def grouped(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


SAME = {
    "clean": CLEAN,
    "tabs": TABLE.to_csv(index=False, sep="\t"),
    "pipes": TABLE.to_csv(index=False, sep="|"),
    "runs of spaces": TABLE.to_csv(index=False, sep=" ", na_rep="?").replace(" ?", "   ?"),
    "decimal commas": BRAZILIAN,
    "quoted decimal commas": TABLE.to_csv(index=False, decimal=","),
    "thousands": TABLE.assign(income=TABLE.income.map(grouped)).to_csv(index=False, sep=";", decimal=","),
    "cp1252": BRAZILIAN.encode("cp1252"),
    "utf-16": TABLE.to_csv(index=False, sep="\t").encode("utf-16"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line break": CLEAN.rstrip(),
    "sep line": "sep=;\n" + BRAZILIAN,
    "titles": lines("Survey, second wave", "Year,2024", "", HEADER, *ROWS),
    "padded titles": lines("Survey,,,,", ",,,,", "Person,,Money,,Result", HEADER, *ROWS),
    "titles with commas": "Survey, 2024\nby us, for you\n" + BRAZILIAN,
    "units": lines(HEADER, ",years,R$,points,", *ROWS),
    "rule of dashes": lines(HEADER, "----,---,---,---,---", *ROWS),
    "empty rows": lines("", HEADER, "", *ROWS[:9], ",,,,", "", *ROWS[9:], ",,,,", ""),
    "empty columns": lines(*(f",{row},," for row in (HEADER, *ROWS))),
    "trailing separators": lines(HEADER, *(f"{row}," for row in ROWS)),
    "comments": lines("# made today", HEADER, *ROWS[:9], "# second batch", *ROWS[9:]),
    "header again": lines(HEADER, *ROWS[:20], HEADER, *ROWS[20:]),
    "footer": lines(HEADER, *ROWS, "Total,1200,99999.5,3.2,", "", "Source: a, b, c", "(40 rows)"),
    "spaces": lines(*(" " + row.replace(",", " , ").replace("Rio ,  ", "Rio, ") for row in (HEADER, *ROWS))),
    "NA": TABLE.to_csv(index=False, na_rep="NA"),
    "question marks": TABLE.to_csv(index=False, na_rep="?"),
    "dashes": TABLE.to_csv(index=False, na_rep="-"),
    "label spellings": CLEAN.replace(",yes", ",YES ", 2).replace(",maybe", ",Maybe.", 1),
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_untidy_files_read_like_the_clean_one(tmp_path, content):
    assert_frame_equal(read_table(write(tmp_path, content)), TABLE)


REFUSED = {
    "empty": ("", "is empty"),
    "header only": (HEADER, "no rows of data"),
    "stray word": (CLEAN.replace(str(TABLE.income[7]), "ask Ana"), "'income'.*'ask Ana' in row 9"),
    "mixed marks": (
        BRAZILIAN.replace(str(TABLE.score[0]).replace(".", ","), "0.5"),
        "'score'.*'0.5' in row 2",
    ),
    "mostly one word": (lines("x,y", *(f"{n}.5,a" for n in range(12)), *["low,b"] * 20), "'low' in rows 14"),
    "unquoted separator": (lines(HEADER, *ROWS, "Rio, RJ,30,1.5,0.5,no", *ROWS), "more cells.*row 42"),
    "unquoted decimal commas": (lines("x,y", *(f"{n * n},5,a" for n in range(9))), "more cells"),
    "open quote": (lines("x,y", "1,a", '2,"b', *["3,a"] * 9), "Row 3 opens a quotation mark"),
    "open quote near the end": (lines("x,y", *["3,a"] * 9, '2,"b', "1,a"), "Row 11 opens a quotation mark"),
    "ditto marks": (lines("x,w,y", *["Recife,1,a", '",2,b', '",3,a'] * 4), "Row 3 opens a quotation mark"),
    "quotation over rows": (lines("x\ty", '"so\ta', 'it goes" on\tb', *["c\ta"] * 9), "Line 2 opens a quot"),
    "gap between spaces": (
        lines("x  w  y", *["1  2  3", "4  5  6"] * 5, "7     9"),
        "too few cells in row 12",
    ),
    "ambiguous point": ("x;y\n1.234;a\n987;b\n", "'1.234' in row 2.*decimal"),
    "ambiguous comma": ('x,y\n"1,234",a\n987,b\n', "'1,234' in row 2.*decimal"),
    "cut short": (gzip.compress(CLEAN.encode(), mtime=0)[:-20], "damaged"),
    "binary": (bytes(range(256)), "not text"),
    "archive": (b"PK\x03\x04 and no more", "damaged"),
    "broken parquet": (b"PAR1 and no more", "damaged Parquet"),
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.values(), ids=REFUSED)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(ComiteError, match=cause):
        read_table(write(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "options", "first"),
    [
        ("x;y\n1.234;a\n987;b\n", {"decimal": ","}, [1234, 987]),
        ("x;y\n1.234;a\n987;b\n", {"decimal": "."}, [1.234, 987]),
        ("x;y\n1.234;0,5\n987;2\n", {}, [1234, 987]),
        ("x,y\n1.234,a\n987,b\n", {}, [1.234, 987]),
        ("x,y\n007,a\n120,b\n", {}, ["007", "120"]),
        ("x,y\n007,a\n120,b\n", {"numeric": ["x"]}, [7, 120]),
        ("x,y\n1.0,a\n2,b\n", {"nominal": [" X"]}, ["1", "2"]),
        ("x,y\n-999,a\n2,b\n", {"missing": [-999]}, ["gap", 2]),
        ("x,y\nNone,1\nMild,2\nN/A,3\n", {}, ["None", "Mild", "gap"]),
        ("x,y\nNA,1\nBR,2\n,3\n", {}, ["NA", "BR", "gap"]),
        ("x,y\n+,1\n-,2\n", {}, ["+", "-"]),
        ("x,y\nNA,1\nAPAC,2\n", {"literal": ["NA"]}, ["NA", "APAC"]),
        ("x,y\nAA,1\nAa,2\naa,3\n", {}, ["AA", "Aa", "aa"]),
        (lines("x,y", *["2,a", "4,b", "5more,a"] * 2), {}, ["2", "4", "5more"] * 2),
        ("x\n1.5\n2\n", {}, [1.5, 2]),
        ("x\nNew York\nSan José\n", {}, ["New York", "San José"]),
        ('x,y\n"Big" Joe,1\n"a, b",2\n"a, b" or "c",3\n', {}, ['"Big" Joe', "a, b", '"a, b" or "c"']),
        ('x,y\n"5\\" nail, red",1\nscrew,2\n', {}, ['5" nail, red', "screw"]),
        (lines("x w y", "1 2 3", "4 5 6", "7 9"), {"separator": " "}, [1, 4, 7]),
        ('x,y\n"two\nlines",1\n5" nail,2\n', {}, ["two lines", '5" nail']),
        ("x:y\n1:a\n2:b\n", {"separator": ":"}, [1, 2]),
        ("a,b\nx,y\n1,a\n2,b\n", {"header": 2}, [1, 2]),
        ("x,y\nŁódź,1\n".encode("cp1250"), {"encoding": "windows-1250"}, ["Łódź"]),
        ("x,y\nSão,1\n".encode("latin-1"), {"encoding": "latin-1"}, ["São"]),
        ("x,y\nSão,1\n".encode("utf-8-sig"), {"encoding": "utf-8-sig"}, ["São"]),
        ("x,y\nSão,1\n".encode("utf-16-le"), {"encoding": "utf-16-le"}, ["São"]),
    ],
)
def test_first_column(tmp_path, content, options, first):
    column = read_table(write(tmp_path, content), **options)["x"]
    assert column.astype(object).fillna("gap").tolist() == first


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("", ["column_1", "column_2", "column_3", "column_4"]),
        ("2019,2020,2021,kind", ["2019", "2020", "2021", "kind"]),
        ("0,1,2,3", ["0", "1", "2", "3"]),
        (",a,a,kind", ["column_1", "a", "a (2)", "kind"]),
        ("a,b,kind", ["column_1", "a", "b", "kind"]),
        ("# a,b,c,kind", ["a", "b", "c", "kind"]),
    ],
)
def test_headers(tmp_path, header, names):
    table = read_table(write(tmp_path, lines(header, *(f"{n},{n % 5}.5,1,{'ab'[n % 2]}" for n in range(9)))))
    assert (list(table), len(table)) == (names, 9)


def test_what_is_skipped_or_padded_is_told(tmp_path, caplog):
    table = read_table(write(tmp_path, lines("Survey", HEADER, *ROWS, "Maceió,30", *ROWS, "Total,1,2,3,")))
    assert len(table) == 81
    for told in ("row 1: above the table", "too few cells in row 43", "row 84: totals"):
        assert told in caplog.text


def test_a_last_row_with_gaps_is_data(tmp_path):
    assert len(read_table(write(tmp_path, lines(HEADER, *ROWS, ",31,,,", "Recife,,,,no")))) == 42


@pytest.mark.parametrize("limit", ["BYTES", "ROWS", "COLUMNS", "CELLS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 4)
    with pytest.raises(ComiteError, match=f"{limit.lower()}, and the limit is 4"):
        read_table(write(tmp_path, CLEAN))


@given(
    st.lists(
        st.tuples(
            st.floats(-1e9, 1e9), st.integers(-9, 9999), st.sampled_from(["a b", 'c"d', "e;f", "g, h"])
        ),
        min_size=1,
        max_size=12,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(".,"),
)
def test_tables_survive_any_separator_and_mark(tmp_path_factory, rows, separator, decimal):
    table = pd.DataFrame([(0.5, 1, "a b"), *rows], columns=["x", "n", "word"])
    path = write(tmp_path_factory.mktemp("t"), table.to_csv(index=False, sep=separator, decimal=decimal))
    assert_frame_equal(read_table(path), table.astype({"n": float}), check_exact=True)


@given(st.text('ab1.,;" \n#-', max_size=40))
def test_any_text_gives_a_table_or_a_message(tmp_path_factory, text):
    try:
        assert len(read_table(write(tmp_path_factory.mktemp("t"), text)))
    except ComiteError as error:
        assert str(error).endswith((".", "?"))
