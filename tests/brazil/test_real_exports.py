"""The real exports are not ours to publish, so these tests run only where somebody has them."""

import os
import shutil
from pathlib import Path

import pytest
import yaml
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_val_score

from comite.errors import ComiteError
from comite.papers.brazil.build import build
from comite.papers.brazil.fetch import fetch_exports
from comite.papers.brazil.recipe import EXPORTS, Recipe, load_recipe
from comite.tables.expectations import validate
from comite.tables.table import read_table
from tests.brazil.made_up import read, values
from tests.tables.writers import rows_of

FOLDER = os.environ.get("COMITE_BRAZIL_EXPORTS")
pytestmark = pytest.mark.skipif(
    not FOLDER, reason="COMITE_BRAZIL_EXPORTS does not name the real exports' folder"
)

CHECKOUT = Path(__file__).parents[2]
RECIPE = CHECKOUT / "recipes/infant-mortality.yaml"
SUITE = CHECKOUT / "expectations/infant-mortality.yaml"
RESIDENTS = {"sheet": "População residente (Pessoas)"}


def sample(name: str) -> Path:
    return next(Path(FOLDER).rglob(name), None) or pytest.skip(f"COMITE_BRAZIL_EXPORTS holds no {name}")


def documented(marker: str) -> dict:
    """The YAML example in the manual that holds `marker`."""
    blocks = (CHECKOUT / "docs/infant-mortality.md").read_text(encoding="utf-8").split("```")
    return yaml.safe_load(
        next(b.removeprefix("yaml") for b in blocks if b.startswith("yaml") and marker in b)
    )


def with_sources(root: Path, keep: list[str], **sources):
    """Build from the sources of the bundled recipe that `keep` names, and further ones."""
    recipe = load_recipe(RECIPE)
    for source in sources.values():
        shutil.copyfile(sample(source["file"]), root / EXPORTS / source["file"])
    kept = {key: recipe.sources[key] for key in keep}
    return build(Recipe(rows=recipe.rows, label=recipe.label, sources=kept | sources), root)


def source(file: str, layout: str, heading: str, **options) -> dict:
    return {"file": file, "layout": layout, "absent": "missing", "columns": {"extra": heading}, **options}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("real")
    fetch_exports(load_recipe(RECIPE), root, Path(FOLDER))
    return root


@pytest.fixture(scope="module")
def built(root):
    return build(load_recipe(RECIPE), root)


def test_the_base_has_the_dissertations_size_and_classes(built):
    base, report = built
    assert base.shape == (5507, 33 + 1)
    assert validate(base, SUITE, "infant-mortality")["success"]
    assert (base["class"] == "1").sum() == 3278
    assert report["missing_cells"] == {"unemployment": 9, "health_spending": 171}
    assert base[["population", "urban_population", "births", "establishments"]].sum().tolist() == [
        169_799_170,
        137_953_959,
        3_204_937,
        120_119,
    ]


def test_sidra_and_the_atlas_agree_on_every_population(root, built):
    atlas = read(root / EXPORTS / "atlas2003_consulta_municipios_2000.csv", "atlas", "População total, 2000")
    assert values(atlas) == {code: [count] for code, count in built[0]["population"].items()}


def test_sanitation_adds_up_to_its_total(root):
    path = root / EXPORTS / "tabnet_instalacoes_sanitarias_2000.csv"
    export = read(path, "tabnet", "Rede geral de esgoto ou pluvial", "Total")
    assert export.values.sum().tolist() == [74_721_700, 168_370_893]
    assert set(export.totals.values()) == {"equals the sum"}


@pytest.mark.slow
def test_a_forest_is_as_accurate_as_the_dissertations(built):
    base, _ = built
    forest = RandomForestClassifier(36, random_state=0)
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = 100 * cross_val_score(forest, base.drop(columns="class"), base["class"], cv=folds).mean()
    assert accuracy == pytest.approx(90.19, abs=0.7)


def test_beds_join_as_the_manual_says(root):
    recipe = yaml.safe_load(RECIPE.read_bytes())
    for key, lines in documented("beds_per_1000").items():
        recipe[key] |= lines
    file = recipe["sources"]["beds"]["file"]
    shutil.copyfile(sample("tabnet_cnes_leitos_rj_2010.csv"), root / EXPORTS / file)
    base, report = build(Recipe(**recipe), root)
    assert base.shape == (5507, 35 + 1)
    assert validate(base, SUITE, "infant-mortality")["success"]
    assert base["beds"].notna().tolist() == (base.index // 10_000 == 33).tolist()
    assert report["sources"]["beds"]["totals"] == {"beds": "equals the sum"}


def test_2010_builds_as_the_manual_says(root):
    base, report = build(Recipe(**documented("ano: 2010")), root)
    assert len(base) == 5565
    assert validate(base, SUITE, "infant-mortality")["success"]
    assert base["population"].sum() == 190_755_799
    assert report["missing_cells"] == {}


@pytest.mark.parametrize(
    ("file", "layout", "heading", "options", "places", "totals"),
    [
        ("tabnet_cnes_leitos_rj_2010.csv", "tabnet", "Quantidade existente", {}, 84, ["equals the sum"]),
        ("tabnet_sim_obitos_infantis_pb_2011.csv", "tabnet", "0 a 6 dias", {}, 162, ["equals the sum"]),
        ("tabnet_gini_1991_2000_2010.csv", "tabnet", "2010", {}, 5565, ["lies among the rates"]),
        ("sidra_tabela200_idade_2010.csv", "sidra", "0 a 4 anos", {}, 5566, []),
        ("sidra_tabela608_rj_2010.xlsx", "sidra", "2010 / Urbana", RESIDENTS, 92, []),
        ("atlas2013_uf_237cols.csv", "atlas", "GINI", {"where": {"ANO": 2010}}, 27, []),
    ],
)
def test_other_exports(file, layout, heading, options, places, totals):
    export = read(sample(file), layout, heading, **options)
    assert len({record.place for record in export.records}) == places
    assert list(export.totals.values()) == totals


def test_the_atlass_glossary_is_a_table_but_not_of_places():
    assert read_table(sample("atlas2013_siglas.csv")).shape[1] == 4
    with pytest.raises(ComiteError, match="no table of places"):
        read(sample("atlas2013_siglas.csv"), "atlas", "SIGLA")


def test_names_find_the_municipalities_that_codes_find(root):
    by_name = source("sidra_tabela200_idade_2010.csv", "sidra", "Total")
    by_code = source("sidra_tabela202_populacao_2000_2010.xlsx", "sidra", "2010 / Total")
    by_code["columns"] = {"census": "2010 / Total"}
    base, _ = with_sources(root, ["atlas-2003", "atlas-2013", "establishments"], names=by_name, codes=by_code)
    matched = base.dropna(subset="extra")
    assert len(matched) > 5490
    assert (matched["extra"] - matched["census"]).abs().max() <= 1


@pytest.mark.parametrize(
    "leak",
    [
        source("tabnet_sim_obitos_infantis_pb_2011.csv", "tabnet", "Total"),
        source("atlas2013_uf_237cols.csv", "atlas", "SOBRE40", where={"ANO": 2000}),
    ],
)
def test_real_leaks_are_refused(root, leak):
    with pytest.raises(ComiteError, match="extra encodes the label"):
        with_sources(root, ["atlas-2003"], leak=leak)


def test_life_expectancy_is_refused_with_its_heading_changed(root):
    text = sample("atlas2003_consulta_municipios_2000.csv").read_bytes()
    (root / EXPORTS / "changed.csv").write_bytes(
        text.replace("Esperança de vida ao nascer, 2000".encode(), b"x")
    )
    recipe = load_recipe(RECIPE)
    sources = {recipe.rows: recipe.sources[recipe.rows], "changed": source("changed.csv", "atlas", "x")}
    with pytest.raises(ComiteError, match=r"rank correlation 0\.95"):
        build(Recipe(rows=recipe.rows, label=recipe.label, sources=sources), root)


def test_a_page_that_was_cut_short_is_refused():
    for heading in ("Rede geral de esgoto ou pluvial", "Vala", "Total"):
        with pytest.raises(ComiteError, match="incomplete"):
            read(sample("tabnet_sanitarias_2010_cut_short.csv"), "tabnet", heading)


def test_three_regions_give_no_zeros_to_the_other_two(root, capsys):
    beds = source("tabnet_cnes_leitos_three_regions.csv", "tabnet", "2017/Jan", absent="zero")
    base, _ = with_sources(root, ["atlas-2003"], beds=beds)
    assert base["extra"].isna().tolist() == (base.index // 100_000).isin([3, 4]).tolist()
    assert "extra is missing in all of ES, MG, PR, RJ, RS, SC, SP (2,825 of" in capsys.readouterr().out


def test_ibges_list_of_municipalities_gives_the_state(root):
    divisions = documented("Nome_UF")["sources"]["divisions"] | {"file": "ibge_dtb_municipios.xls"}
    base, _ = with_sources(root, ["atlas-2003"], dtb=divisions)
    assert (base["state"].count(), len(base["state"].cat.categories)) == (5507, 27)


@pytest.mark.parametrize(
    ("file", "layout", "heading", "options"),
    [
        ("tabnet_instalacoes_sanitarias_2000.csv", "tabnet", "Vala", {}),
        ("tabnet_sim_obitos_infantis_pb_2011.csv", "tabnet", "0 a 6 dias", {}),
        ("sidra_tabela200_idade_2010.csv", "sidra", "100 anos ou mais", {}),
        ("sidra_tabela608_rj_2010.xlsx", "sidra", "2010 / Urbana", RESIDENTS),
    ],
)
def test_read_table_agrees_with_a_recipe(file, layout, heading, options):
    export = read(sample(file), layout, heading, **options)
    assert rows_of(read_table(sample(file), **options)[heading]) == rows_of(export.values["c0"])
