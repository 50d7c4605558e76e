"""Data is changed or dropped only on evidence from its column or table, with a note and a way back."""

from pathlib import Path

import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables.reading import Reading
from comite.tables.table import read
from tests.tables.samples import write
from tests.tables.writers import rows_of

DATA = Path(__file__).parent / "data"
WEIGHTS = [f"{50 + 7 * n % 41}.{n % 10}" for n in range(24)]


@pytest.fixture
def parse(tmp_path):
    """Reads a file of the data folder, or the given lines."""

    def parse(*lines, adapt=None, only_named=False, **options):
        path = DATA / lines[0] if len(lines) == 1 else write(tmp_path, "\n".join(lines) + "\n")
        return read(path, Reading(**options), adapt, only_named)

    return parse


def column(*values, separator=","):
    """The lines of a table in which x cycles through the values."""
    rows = ((values[n % len(values)], weight, "ab"[n % 2]) for n, weight in enumerate(WEIGHTS))
    return [separator.join(row) for row in (("x", "w", "y"), *rows)]


def distinct(table, name="x"):
    return set(table.frame[name].dropna())


def told(table):
    return " ".join(table.notes)


@pytest.mark.parametrize(
    ("file", "options", "name", "values", "gaps"),
    [
        ("utf8-sign.csv", {}, "band", {"≥65", "under 65"}, 0),
        ("utf8-minus.csv", {}, "t", {-5, -2, 3, 7}, 0),
        ("cp1251.csv", {}, "город", {"Москва", "Казань"}, 0),
        ("region-na.csv", {}, "region", {"EMEA", "APAC", "LATAM"}, 10),
        ("region-na.csv", {"literal": ["NA"]}, "region", {"NA", "EMEA", "APAC", "LATAM"}, 0),
        ("r-bare-na.csv", {}, "state", {"TX", "CA", "NY"}, 10),
        ("r-bare-na.csv", {"literal": ["NA"]}, "state", {"NA", "TX", "CA", "NY"}, 0),
        ("genotypes.csv", {}, "geno", {"AABB", "AaBb", "aabb", "AAbb"}, 0),
        ("icd.csv", {"nominal": ["icd"]}, "icd", {"250", "250.0", "250.00", "V45.1"}, 0),
        ("choices.csv", {}, "choices", {"1", "1,2", "2,3", "1,10", "1,1"}, 0),
        ("choices.csv", {"numeric": ["choices"]}, "choices", {1, 1.2, 2.3, 1.1}, 0),
        ("currencies.csv", {"nominal": ["p"]}, "p", {"$100", "¥100", "€100", "£100"}, 0),
        ("average-last.csv", {}, "quality", {"Good", "Poor", "Average"}, 0),
        ("hash-values.csv", {}, "line", {"# 1", "# 2", "Main"}, 0),
        ("bar-in-values.csv", {}, "snp", {"0|0", "0|1", "1|1"}, 0),
        ("long-keys.parquet", {}, "k", {str(2**60 + n) for n in range(4)}, 0),
        ("binary-text.parquet", {}, "s", {"red", "blue"}, 0),
    ],
)
def test_values(parse, file, options, name, values, gaps):
    table = parse(file, **options)
    assert (distinct(table, name), table.frame[name].isna().sum()) == (values, gaps)


@pytest.mark.parametrize(
    ("file", "rows", "names"),
    [
        ("average-last.csv", 4, "quality w k"),
        ("hash-values.csv", 40, "line age y"),
        ("headerless.data", 40, "column_1 column_2 column_3 column_4"),
        ("year-header.csv", 40, "town 2019 2020 2021"),
        ("tick-boxes.csv", 40, "age Fever Cough Rash y"),
        ("bar-in-values.csv", 40, "age snp y"),
        ("r-row-names.txt", 40, "column_1 age w y"),
        ("table.csv.gz", 40, "age w y"),
        ("keel.dat", 2, "a y"),
        ("trailing-comma.arff", 2, "a y"),
        ("comment.arff", 2, "a y"),
    ],
)
@pytest.mark.parametrize("only_named", [False, True])
def test_rows_and_names(parse, file, rows, names, only_named):
    frame = parse(file, only_named=only_named).frame
    assert (len(frame), list(frame)) == (rows, names.split())


@pytest.mark.parametrize(("file", "code"), [("code-999.csv", "-999"), ("code-99.9.xlsx", "-99.9")])
def test_codes_match_by_value(parse, file, code):
    assert parse(file, missing=[code]).frame.w.isna().sum() == 4


def test_codes_match_under_any_mark_and_type(parse, tmp_path):
    assert distinct(parse("x;y", "-99,90;a", "1,5;b", missing=["-99.9"])) == {1.5}
    assert distinct(parse(*column("99.0", "099", "A1"), missing=["99"])) == {"099", "A1"}
    pd.DataFrame({"x": [-99.9, 1.5]}, dtype="float32").to_parquet(tmp_path / "t")
    assert distinct(read(tmp_path / "t", Reading(missing=["-99.9"]))) == {1.5}


def test_each_word_taken_as_missing_is_named(parse):
    assert "'NA' as missing in column 'region'. If it is a value, give the option literal" in told(
        parse("region-na.csv")
    )
    assert "'unknown' as missing in column 'x'" in told(parse(*column("1", "2", "unknown")))


def test_r_tells_namibia_from_a_gap(parse):
    assert rows_of(parse('"x","n"', '"NA",1', "NA,NA", '"BR",3', "NA,4").frame.x) == ["NA", "BR", None]


@pytest.mark.parametrize(
    "values",
    [
        ["RrYy"] * 9 + ["rryy", "RRYY"],
        ["Aabb"] * 9 + ["aabb"],
        ["A/A"] * 9 + ["a/a"],
        ["Polish", "polish", "French"],
        ["Tp53", "TP53", "Brca1", "BRCA1"],
        ["mW"] * 9 + ["MW", "other"],
        ["250", "250.0", "V45", "E11"],
        ["12e-3", "lot", "batch"],
    ],
)
def test_spellings_that_may_differ_stay_apart_even_in_a_target(parse, values):
    assert distinct(parse(*column(*values), adapt=lambda _: Reading(nominal=["x"]))) == set(values)


@pytest.mark.parametrize(
    ("values", "merged"),
    [
        (["Recife"] * 9 + ["recife", "Olinda"], {"Recife", "Olinda"}),
        (["Yes", "yes", "no"], {"Yes", "no"}),
        (["Dead", "DEAD", "Alive", "alive"], {"Dead", "Alive"}),
        (["1", "1.0", "0"], {"1", "0"}),
    ],
)
def test_slips_merge_unless_the_user_says_nominal(parse, values, merged):
    table = parse(*column(*values), adapt=lambda _: Reading(nominal=["x"]))
    assert distinct(table) == merged
    assert "In column 'x', read" in told(table)
    assert distinct(parse(*column(*values), nominal=["x"])) == set(values)


def test_lists_of_choices(parse):
    assert distinct(parse(*column("1", "1,2", "3", separator=";"))) == {"1", "1,2", "3"}
    assert distinct(parse("x,y", '"1,2,3",a', '"2,5,6",a', '"1,2",b', "4,a")) == {
        "1,2,3",
        "2,5,6",
        "1,2",
        "4",
    }
    assert distinct(parse("x,y", '"1,2",a', '"2,3",a', "3,b")) == {"1,2", "2,3", "3"}
    assert distinct(parse("x,y", '"1,5",a', '"2,5",a', "5,b")) == {1.5, 2.5, 5}
    # One column of points, as coordinates often are, does not overrule a file of decimal commas.
    assert rows_of(parse("x;w;lat", "1,5;70,2;-8.05", "2,25;66,1;-7.1").frame)[0] == [1.5, 70.2, -8.05]


@pytest.mark.parametrize(
    "lines", [["currencies.csv"], ["per-cent.csv"], column("R$ 5", "$5"), column("5%", "$5")]
)
def test_mixed_units_are_refused(parse, lines):
    with pytest.raises(ComiteError, match=r"mixes units: it has .* in row 2 and .* in row 3"):
        parse(*lines)


def test_one_unit_is_read_and_told(parse):
    table = parse(*column("45%", "0"))
    assert distinct(table) == {0.45, 0}
    assert "read '45%' as 0.45" in told(table)


SALES = ["x,w,k", "north,10.5,2", "south,20,7", "east,31,3", "west,12.25,8"]


@pytest.mark.parametrize("only_named", [False, True])
@pytest.mark.parametrize(
    ("more", "rows"),
    [
        (["Total,73.75,20"], 4),
        (["Average,18.44,5"], 4),
        (["TOTAL,73.75,20", "Mean,18.4,5", "", "Source: a, b"], 4),
        (["# checked, twice"], 4),
        (["(4 rows)"], 4),
        (["```"], 4),
        (["Total,15,3"], 5),
        (["Average,15,3", "Total,88.75,23"], 5),
        (["Mean,18,2"], 5),
        (["note:,15,3"], 5),
        (["# 7,15,3"], 5),
        (["New York,,"], 5),
    ],
)
def test_a_last_row_goes_only_if_it_sums_up_or_is_prose(parse, more, rows, only_named):
    table = parse(*SALES, *more, only_named=only_named)
    assert len(table.frame) == rows
    assert rows == 4 + len(more) or "The option all_rows" in told(table)


@pytest.mark.parametrize(
    "lines",
    [
        ["quality,k", "Good,1", "Poor,3", "Average,2"],
        ["text,label", "fine,a", "bad,b", "", "a much longer text than all the others,"],
    ],
)
def test_rows_to_predict_that_only_resemble_a_footer(parse, lines):
    assert len(parse(*lines, only_named=True).frame) == 3


def test_a_first_row_of_bad_values_is_no_row_of_units(parse):
    assert len(parse("id,w,k", "P1,abc,def", "P2,1,2", "P3,3,4", only_named=True).frame) == 3


def test_a_total_above_its_rows(parse):
    assert len(parse(SALES[0], "Total,73.75,20", *SALES[1:]).frame) == 4


def test_all_rows_keeps_them(parse):
    assert len(parse(*SALES, "# a comment", ",,", "", "Total,73.75,20", all_rows=True).frame) == 7


def test_rows_to_predict_are_kept_when_empty_but_blank_lines_are_not_rows(parse):
    lines = [SALES[0], ",,", SALES[1], "", "-,-,-", *SALES[2:], ",,"]
    assert parse(*lines, only_named=True).frame.index.tolist() == [2, 3, 5, 6, 7, 8, 9]
    assert len(parse(*SALES, ",,", ",,", "", only_named=True).frame) == 4
    assert len(parse("x", "1", "", "3", only_named=True).frame) == 3


def test_a_row_that_ticks_every_box_is_no_header(parse):
    assert len(parse("Fever,Cough", "Fever,", "Fever,Cough", ",Cough").frame) == 3


@pytest.mark.parametrize(
    ("first", "is_header"),
    [
        ("1990,2000,2010,kind", True),
        ("2021,2020,2019,2018", True),
        ("2020,2000,2010,kind", True),
        ("id,1,2,kind", True),
        ("Jan,Feb,Mar,a", True),
        ("51,60,75,rare", False),
        ("1,2,9,a", False),
        ("52,,,", False),
        ("?,?,60.5,a", False),
    ],
)
def test_first_rows(parse, first, is_header):
    rows = [f"{w},{WEIGHTS[n - 3]},{WEIGHTS[n - 7]},{'ab'[n % 2]}" for n, w in enumerate(WEIGHTS)]
    assert len(parse(first, *rows).frame) == len(rows) + (not is_header)


@pytest.mark.parametrize(
    ("separator", "value"), [(",", "a;b"), (";", "a|b"), ("\t", "a,b"), ("|", "a;b"), (" ", "0|1")]
)
def test_a_second_separator_in_every_row(parse, separator, value):
    assert distinct(parse(*column(value, separator=separator))) == {value}


def test_with_no_header_either(parse):
    assert distinct(parse(*column("0|1")[1:]), "column_1") == {"0|1"}
    assert (
        len(parse("pilot,Olinda,yes", *["cook,Rio,yes", "nurse,Recife,no", "cook,Recife,no"] * 9).frame) == 28
    )


def test_r_escapes_quotation_marks(parse):
    assert distinct(parse('"x" "n"', r'"a \"b\" c" 1', '"d" 2')) == {'a "b" c', "d"}


def test_numbers_that_may_be_two_codes_are_told(parse):
    assert "read '1.1' and '1.10' as one number" in told(parse(*column("1.1", "1.10")))
    assert "read '008.45' as 8.45" in told(parse(*column("008.45", "250.1")))
    assert "Only column 'x' has decimal commas" in told(parse("x\ty", "1,2\ta", "1\tb"))


def test_one_column_or_two(parse):
    assert parse("x", *["New York", "San José"] * 9).frame.shape == (18, 1)
    with pytest.raises(ComiteError, match=r"header: 0.*separator"):
        parse("x", "1,5", "2,25", "7,5")
