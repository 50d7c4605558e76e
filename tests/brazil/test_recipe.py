from pathlib import Path

import pytest

from comite.errors import ComiteError
from comite.papers.brazil.recipe import EXPORTS, load_recipe, source_files
from tests.brazil.made_up import ATLAS, save, write_recipe

RECIPE = Path(__file__).parents[2] / "recipes/infant-mortality.yaml"


def test_the_bundled_recipe_has_33_attributes_from_pinned_files(tmp_path):
    recipe = load_recipe(RECIPE)
    assert len(recipe.attributes) == 33
    assert recipe.label.above == 25
    assert all(source.sha256 and source.url for source in recipe.sources.values())
    assert {path.parent for path in source_files(recipe, tmp_path)} == {tmp_path / EXPORTS}


@pytest.mark.parametrize(
    "formula",
    [
        "abs(income)",
        "income.real",
        "income[0]",
        "income ** 2",
        "'a' * income",
        "lambda: income",
        "1 +",
        "7",
        "-" * 600 + "income",
        "~" * 490 + "income",
        "income" + "{" * 200 + "1-0.*.7",
    ],
)
def test_a_formula_is_only_arithmetic(tmp_path, formula):
    with pytest.raises(ComiteError, match="formula"):
        load_recipe(write_recipe(tmp_path / "r.yaml", derived={"x": formula}))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"threshold": 25}, "threshold: Extra inputs"),
        ({"rows": "census"}, "rows names 'census'"),
        ({"derived": {"a": "b + 1", "b": "a + 1"}}, "uses 'b', which is not a column above it"),
        ({"derived": {"income": "population / 2"}}, "two columns are named 'income'"),
        ({"derived": {"class": "population / 2"}}, "'class' cannot name a column"),
        ({"leave_out": ["incom"]}, "'incom', which is not a column"),
        ({"leave_out": ["income", "population"]}, "no column is left"),
        ({"sources": {"atlas": {**ATLAS, "file": "../atlas.csv"}}}, "inside data/raw/brazil"),
        ({"sources": {"atlas": {**ATLAS, "absent": None}}}, "sources.atlas.absent"),
        ({"sources": {"atlas": {**ATLAS, "url": "http://127.0.0.1/a"}}}, "needs the file's sha256"),
    ],
)
def test_a_faulty_recipe_is_refused_by_name(tmp_path, keys, message):
    with pytest.raises(ComiteError, match=message):
        load_recipe(write_recipe(tmp_path / "r.yaml", **keys))


@pytest.mark.parametrize(
    ("text", "message"),
    [("rows: a\nrows: b\n", "duplicate key"), ("rows: [", "not valid YAML"), ("", "rows: Field required")],
)
def test_broken_yaml(tmp_path, text, message):
    with pytest.raises(ComiteError, match=message):
        load_recipe(save(tmp_path / "r.yaml", text))
