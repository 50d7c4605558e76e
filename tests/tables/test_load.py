from pathlib import Path

import pandas as pd
import pytest
import yaml

from comite.errors import ComiteError
from comite.tables.expectations import failure_message, validate
from comite.tables.load import load_base
from comite.tables.matching import read_like
from comite.tables.reading import Reading
from comite.tables.spec import TableSpec
from tests.tables.samples import write

ROOT = Path(__file__).parents[2]
INGEST = yaml.safe_load((ROOT / "params.yaml").read_text(encoding="utf-8"))["ingest"]
BUNDLED = {
    base: TableSpec(**entry)
    for base, entry in INGEST.items()
    if entry.get("file", "").startswith(("data/raw/six", "data/raw/twenty-four"))
}


@pytest.mark.parametrize("base", BUNDLED)
def test_bundled_bases_meet_their_expectations(base):
    result = validate(load_base(BUNDLED[base], ROOT), ROOT / "expectations" / f"{base}.yaml", base)
    assert result["success"], failure_message(result)


def test_the_id_is_the_index():
    cancer = load_base(BUNDLED["cancer"], ROOT)
    assert (cancer.shape, cancer.index[0], cancer.isna().sum().sum()) == ((699, 10), "1000025", 16)


def test_classes_keep_their_declared_order_and_have_rows():
    assert list(load_base(BUNDLED["credit-g"], ROOT)["class"].cat.categories) == ["good", "bad"]
    assert len(load_base(BUNDLED["glass"], ROOT)["class"].cat.categories) == 6


@pytest.fixture
def base(tmp_path):
    write(tmp_path, "Result,class,zone,size\n1.0,first,1,2.5\n0,second,2,3\n,first,2,4\n1,first,2,5\n")
    return load_base(TableSpec(file="table.csv", target=" result", nominal=("zone",)), tmp_path)


def test_the_target_comes_last_and_unlabelled_rows_go(base):
    assert list(base) == ["class (attribute)", "zone", "size", "class"]
    assert base["class"].tolist() == ["1", "0", "1"]


def test_new_rows_take_the_bases_columns_types_and_spelling(base, tmp_path):
    path = write(tmp_path, "Size,note,zone,class\n7,007,2.0,FIRST\n,008,9,second\n")
    table, rows = read_like(path, base, Reading())
    assert rows.iloc[0].to_dict() == {"class (attribute)": "first", "zone": "2", "size": 7}
    assert list(rows.zone.cat.categories) == ["1", "2", "9"]
    assert table.frame.note.tolist() == ["007", "008"]


@pytest.mark.parametrize("name", ["new.csv", "new.xlsx", "new.parquet"])
def test_other_columns_of_new_rows_stay_as_written(base, tmp_path, name):
    other = {"id": ["aB1x", "Ab1X", "NA"], "dose": [1.5, 2.25, 0.125]}
    rows = pd.DataFrame({"size": [1, 2, 3], "zone": [1, 2, 1], "class": "first", **other})
    write_as = {".csv": rows.to_csv, ".xlsx": rows.to_excel, ".parquet": rows.to_parquet}
    write_as[Path(name).suffix](tmp_path / name, index=False)
    table, _ = read_like(tmp_path / name, base, Reading())
    assert table.frame[["id", "dose"]].to_dict("list") == {
        "id": other["id"],
        "dose": ["1.5", "2.25", "0.125"],
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [("size,class\n1,first\n", "lacks.*'zone'"), ("size,zone,class\nbig,1,first\n", "'big' in row 2")],
)
def test_new_rows_that_do_not_fit_are_refused(base, tmp_path, content, cause):
    with pytest.raises(ComiteError, match=cause):
        read_like(write(tmp_path, content), base, Reading())


def test_a_known_category_is_not_taken_for_missing(tmp_path):
    write(tmp_path, "country,size,y\nNA,1,a\nBR,2,b\n")
    base = load_base(TableSpec(file="table.csv"), tmp_path)
    assert read_like(write(tmp_path, "country,size\nNA,1\n"), base, Reading())[1].country.tolist() == ["NA"]
