import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables.dates import are_dates, to_dates
from comite.tables.matching import read_like
from comite.tables.review import review
from comite.tables.spec import TableSpec
from tests.tables.made_up import days, ingest, noise
from tests.tables.samples import write

WHEN = pd.Series(days(60) + pd.to_timedelta(range(0, 1380, 23), "min"))


@pytest.mark.parametrize(
    "spelling",
    [
        *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%d.%m.%Y", "%d.%m.%y"),
        *("%d/%m/%y", "%m/%d/%y", "%y-%m-%d", "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%d%b%Y", "%Y-%b-%d"),
        *("%A, %d %B %Y", "%Y年%m月%d日", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%SZ", "%d/%m/%Y %Hh%M"),
        *("%Y-%m-%d %H:%M:%S.%f-03:00", "%m/%d/%Y %I:%M %p", "%a %b %d %H:%M:%S %Y", "%d%b%Y:%H:%M:%S"),
        *(
            "%a, %d %b %Y %H:%M:%S GMT",
            "%d/%m/%Y às %H:%M",
            "%Y%m%d",
            "%Y%m%dT%H%M%S",
            "%Y%m%d%H%M%S",
            "%Y%m%d %H:%M",
        ),
    ],
)
def test_a_spelling_is_read(tmp_path, spelling):
    table = noise(60).assign(when=WHEN.dt.strftime(spelling).mask(WHEN.index == 3))
    found = review(TableSpec(file=str(write(tmp_path, table.to_csv(index=False))), target="outcome"), 5)
    wanted = (WHEN if "%M" in spelling else WHEN.dt.normalize()).mask(WHEN.index == 3)
    assert found.base.when.tolist() == wanted.tolist() and found.spec.time == "when"
    pd.testing.assert_frame_equal(ingest(tmp_path, table, dates=found.spec.dates)[0], found.base)


@pytest.mark.parametrize(
    ("cell", "date"),
    [
        ("5 de março de 2024", "2024-03-05"),
        ("terça-feira, 5 de março de 2024", "2024-03-05"),
        ("05/dez/24", "2024-12-05"),
        ("1er août 1999", "1999-08-01"),
        ("3. Mai 2020", "2020-05-03"),
        ("Sept. 2nd, 2021", "2021-09-02"),
        ("Dec-11", "2011-12-01"),
        ("2024-02", "2024-02-01"),
        ("02/2024", "2024-02-01"),
        ("2024Q3", "2024-07-01"),
        ("31/1/55", "1955-01-31"),
    ],
)
def test_other_languages_and_periods(cell, date):
    assert are_dates(pd.Series([cell])) and to_dates(pd.Series([cell]))[0] == pd.Timestamp(date)


@pytest.mark.parametrize(
    "cells",
    [
        ["1.2.10", "1.3.11"],
        ["10-14", "15-19"],
        ["May", "June"],
        ["2010-11", "2012-13"],
        ["10.0.0.12"],
        ["120/80"],
        ["10:30:15"],
    ],
)
def test_what_is_no_date(cells):
    assert not are_dates(pd.Series(cells))


def test_ambiguous_dates_are_settled_by_the_table_or_the_user_or_refused(tmp_path):
    table = noise(60).assign(when=["03/04/2024", "05/06/2024"] * 30)
    with pytest.raises(ComiteError, match=r"'when' has '03/04/2024'.*date_order"):
        ingest(tmp_path, table)
    assert ingest(tmp_path, table, date_order="mdy")[0].when[0].month == 3
    assert ingest(tmp_path, table.assign(other="31/01/2024"))[0].when[0].month == 4
    assert "folds cannot follow" in ingest(tmp_path, table, drop=["when"])[1].notes[0]


@pytest.mark.parametrize("stray", ["soon", "31/02/2024", "01/31/2024"])
def test_a_stray_among_dates_is_refused_by_row(tmp_path, stray):
    table = noise(60).assign(when=WHEN.dt.strftime("%d/%m/%Y").mask(WHEN.index == 3, stray))
    with pytest.raises(ComiteError, match=f"'{stray}' in row 5"):
        ingest(tmp_path, table)


def test_new_rows_are_read_as_the_base_was_from_its_types_alone(tmp_path):
    table = noise(60).assign(when=WHEN.dt.strftime("%m/%d/%Y"), note=[f"a note, {n} long" for n in range(60)])
    found = review(TableSpec(file=str(write(tmp_path, table.to_csv(index=False))), target="outcome"), 5)
    path = write(tmp_path, "x,z,colour,when,note\n1,2,RED,03/04/2025,12\n1,2,red,,\n", "new.csv")
    rows = read_like(path, found.base.head(0), found.spec)[1]
    assert rows.dtypes.equals(found.base.dtypes.drop("class"))
    assert rows.iloc[0].tolist() == [1, 2, "red", pd.Timestamp("2025-03-04"), "12"]
