import json

import numpy as np
import pandas as pd
import pytest

from comite.errors import ComiteError
from comite.papers.brazil.build import build
from comite.papers.brazil.recipe import EXPORTS, load_recipe
from tests.brazil.made_up import ATLAS_CSV, SIDRA_CSV, TABNET_DOWNLOAD, build_with

NAN = np.nan
BEDS = {"columns": {"beds": "Total"}}
RESIDENTS = {
    "layout": "sidra",
    "columns": {"residents": "2010 / Total"},
    "where": {"Situação do domicílio": "Total"},
}


def test_the_base(tmp_path):
    derived = {"beds_per_1000": "1000 * beds / population"}
    base, report = build_with(tmp_path, TABNET_DOWNLOAD, BEDS, derived=derived, leave_out=["population"])
    expected = pd.DataFrame(
        {
            "income": [80.25, 95, 150.75, 310.5, 400],
            "beds": [1200, 10, NAN, 42, NAN],
            "beds_per_1000": [12000 / 9, 1000 / 11, NAN, 0.084, NAN],
            "class": pd.Categorical(["1", "1", "0", "0", "0"]),  # 25.01 is above 25, and 25 is not
        },
        index=pd.Index([259001, 259002, 259003, 339001, 439001], name="ibge_code"),
    )
    pd.testing.assert_frame_equal(base, expected)
    assert json.loads(json.dumps(report))["missing_cells"] == {"beds": 2, "beds_per_1000": 2}


def test_absent_is_zero_only_in_the_states_covered(tmp_path):
    base, report = build_with(tmp_path, TABNET_DOWNLOAD, {**BEDS, "absent": "zero"})
    np.testing.assert_array_equal(base["beds"], [1200, 10, 0, 42, NAN])
    assert report["sources"]["extra"]["absent_as_zero"] == [259003]
    assert report["sources"]["extra"]["absent_as_missing"] == [439001]


def test_the_report_accounts_for_every_row(tmp_path):
    text = "Município;Total\n259001 A;...\n259009 Nova;5\n339001 B;2\n000000 Ignorado ou exterior;1\n"
    _, report = build_with(tmp_path, text, BEDS, atlas=ATLAS_CSV.replace(";9,5;", ";;"))
    assert (report["rows"], report["dropped_without_label"]) == (4, [439001])
    assert report["sources"]["extra"] == {
        "file": "extra.csv",
        "joined_on": "code",
        "matched": 2,
        "filtered_out": 0,
        "totals": {},
        "dropped": [
            {"row": 3, "place": "259009 Nova", "reason": "not in the base"},
            {"row": 5, "place": "000000 Ignorado ou exterior", "reason": "municipality unknown"},
        ],
        "unmatched": [],
        "absent_as_zero": [],
        "absent_as_missing": [259002, 259003, 439001],
        "missing_cells": {"beds": [259001]},
    }


def test_names_join_within_their_state(tmp_path):
    base, report = build_with(tmp_path, SIDRA_CSV.replace("Azul (RJ)", "Azul (MG)"), RESIDENTS)
    np.testing.assert_array_equal(base["residents"], [950, 120, NAN, NAN, NAN])
    assert report["sources"]["extra"]["unmatched"] == [{"row": 9, "place": "Pedra Azul (MG)"}]


def test_name_and_state_in_two_columns(tmp_path):
    base, _ = build_with(tmp_path, "UF,Município,Total\nPB,VILA SECA,3\nRio de Janeiro,pedra azul,4\n", BEDS)
    np.testing.assert_array_equal(base["beds"], [NAN, NAN, 3, 4, NAN])


@pytest.mark.parametrize("place", ["Vila Molhada (PB)", "25903 Vila Seca"])
def test_a_row_that_found_no_municipality_makes_no_false_zero(tmp_path, place):
    text = f"Município;Total\nÁgua Funda (PB);1\n{place};7\n"
    base, _ = build_with(tmp_path, text, {**BEDS, "absent": "zero"})
    assert base["beds"].dropna().to_dict() == {259001: 1}


def test_a_table_of_states_gives_each_municipality_its_states_value(tmp_path):
    base, report = build_with(tmp_path, "UF;UFN;Total\n25;Paraíba;1\n43;Rio Grande do Sul;2\n", BEDS)
    np.testing.assert_array_equal(base["beds"], [1, 1, 1, NAN, 2])
    assert report["sources"]["extra"]["joined_on"] == "state"


@pytest.mark.parametrize("twin", ["259001 Água Funda", "2590015 Outra", "AGUA FUNDA (PB)"])
def test_duplicate_keys_are_refused(tmp_path, twin):
    with pytest.raises(ComiteError, match=r"extra\.csv: duplicate key: rows 2 and 3"):
        build_with(tmp_path, f"Município;Total\n259001 Água Funda;1\n{twin};1\n", BEDS)


def test_division_by_zero_is_missing(tmp_path):
    base, _ = build_with(tmp_path, derived={"odd": "1 / (1 / (population - 900))", "minus": "-income + 1"})
    assert base["odd"].isna().tolist() == [True, False, False, False, False]
    assert base.loc[259002, "minus"] == -94


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"label": {"column": "rate", "above": 100}}, r"both sides of 100, but rate runs from 9\.5 to 61\.2"),
        ({"atlas": ATLAS_CSV.replace("259003", "2,6E+05")}, r"atlas\.csv: .*row 5 .*has no IBGE code"),
        ({"text": "Município;Total\n119001 A;1\n", "extra": BEDS}, "none of its 1 places is in the base"),
        ({"text": SIDRA_CSV, "extra": {**RESIDENTS, "where": {"Situação do domicílio": "Urbana"}}}, "Rural"),
    ],
)
def test_refusals(tmp_path, change, message):
    with pytest.raises(ComiteError, match=message):
        build_with(tmp_path, **change)


def test_a_lacking_file_is_named(tmp_path):
    build_with(tmp_path, TABNET_DOWNLOAD, BEDS)
    (tmp_path / EXPORTS / "extra.csv").unlink()
    with pytest.raises(ComiteError, match=r"lacks extra\.csv.*dvc pull"):
        build(load_recipe(tmp_path / "recipe.yaml"), tmp_path)
