import json

import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.tables.expectations import failure_message, meets, validate
from comite.tables.suite import Attribute, draft_suite
from tests.tables.samples import write

BASE = pd.DataFrame(
    {
        "size": [1e-7, 2.5, 0.1 + 0.2, 3],
        "a: b": pd.Categorical(["no", "010", None, "null"]),
        "class": pd.Categorical(["yes", "1e3", "yes", "1e3"]),
    }
)
SUITE = """\
rows: [4, null]
classes: {yes: [2, null], 1e3: [2, null]}
attributes:
  size: {type: numeric, range: [0, 9], missing: 0.05}
  'a: b': {type: nominal, values: [no, 010, 'null'], missing: 0.55}
"""
OPEN = "rows: [0, null]\nclasses: {yes: [0, null], 1e3: [0, null]}\nexact_columns: false\n"


def check(folder, frame, suite=None):
    return validate(frame, write(folder, suite or SUITE, "demo.yaml"), "demo")


def test_a_base_meets_its_draft_with_the_same_result_each_time(tmp_path):
    result = check(tmp_path, BASE, draft_suite(BASE))
    assert result["success"], failure_message(result)
    assert (result["rows"], result["missing_cells"], result["classes"]) == (4, 1, {"1e3": 2, "yes": 2})
    assert json.dumps(result) == json.dumps(check(tmp_path, BASE, draft_suite(BASE)))


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (BASE.assign(size=[1, 9.5, 1, 1]), "'size': expected finite values of at most 9, found 9.5 (row 2)"),
        (BASE.assign(size=[1, 1, -1.0, 1]).rename_axis("code"), "found -1.0 (code 2)"),
        (
            BASE.assign(size=[1, np.nan, 1, 1]),
            "'size': expected at most 0 missing cells, found a gap (row 2)",
        ),
        (BASE.assign(size=pd.Categorical(list("abcd"))), "'size': expected numeric values, found 'a'"),
        (BASE.assign(**{"a: b": pd.Categorical(["no", "no", "no", "new"])}), "found 'new' (row 4)"),
        (BASE.assign(**{"class": pd.Categorical(["yes"] * 4)}), "the target: expected at least 2 rows of"),
        (BASE.rename(columns={"size": "width"}), "['size'] absent and ['width'] not listed"),
        (BASE.head(3), "expected at least 4 rows, found 3"),
    ],
)
def test_a_failure_names_base_column_and_values(tmp_path, frame, message):
    result = check(tmp_path, frame)
    assert not result["success"]
    assert failure_message(result).startswith("The base demo ")
    assert message in failure_message(result)


@pytest.mark.parametrize(("unit", "success"), [(1, True), (1000, False), (0.001, False)])
def test_a_draft_allows_growth_but_not_other_units(tmp_path, unit, success):
    rng = np.random.default_rng(0)
    grown = pd.DataFrame({"pay": rng.lognormal(8, 0.6, 1200), "class": pd.Categorical(["a", "b"] * 600)})
    grown.loc[::30, "pay"] = np.nan
    suite = draft_suite(grown.head(300))
    assert check(tmp_path, grown.assign(pay=grown["pay"] * unit), suite)["success"] is success


def test_an_open_suite_lets_columns_change(tmp_path):
    assert check(tmp_path, BASE.assign(more=np.nan), OPEN + "attributes: {gone: {type: numeric}}")["success"]


@pytest.mark.parametrize("frame", [BASE.head(0), BASE.assign(size=np.inf), BASE.assign(size=-np.inf)])
def test_even_an_open_suite_refuses_no_rows_and_infinity(tmp_path, frame):
    assert not check(tmp_path, frame, OPEN)["success"]


@pytest.mark.parametrize(
    ("suite", "cause"),
    [
        ("rows: [", "not valid YAML"),
        (OPEN + "colums: 3", "colums"),
        (OPEN + "attributes: {size: {type: numeric, range: [3, 1]}}", "size.range.*least"),
        (OPEN + "attributes: {size: {type: numeric, values: [1]}}", "numeric attribute has no values"),
    ],
)
def test_a_faulty_suite_is_refused_by_key(tmp_path, suite, cause):
    with pytest.raises(ComiteError, match=cause):
        check(tmp_path, BASE, suite)


def test_unlisted_values_and_classes_pass_up_to_their_allowance(tmp_path):
    suite = SUITE.replace("010, 'null']", "010], others: 1").replace(
        ", 1e3: [2, null]}", "}\nother_classes: 0.5"
    )
    assert check(tmp_path, BASE, suite)["success"]
    result = check(tmp_path, BASE.assign(**{"a: b": pd.Categorical(["no", "no", "x", "y"])}), suite)
    assert "only the 2 listed values and 1 other cells, found 'x' (row 3), 'y'" in failure_message(result)


def test_each_cell_is_checked_by_itself():
    sizes = pd.Series([1, 10, np.nan, np.inf])
    assert meets(sizes, Attribute(type="numeric", range=[0, 9])).tolist() == [True, False, False, False]
    assert meets(sizes, Attribute(type="numeric", missing=1)).tolist() == [True, True, True, False]
    assert meets(BASE["a: b"], Attribute(type="nominal", values=["no"])).tolist() == [
        True,
        False,
        False,
        False,
    ]


def test_a_draft_names_nothing_that_only_a_few_groups_have():
    base = pd.DataFrame({"ill": ["flu"] * 70 + ["kuru"] * 10, "class": ["a", "b"] * 40}, dtype="category")
    assert "kuru" in draft_suite(base)
    assert "values: [flu], others: 0.3" in draft_suite(base, np.arange(80) // 10)
