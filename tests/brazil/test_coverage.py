"""A zero is believed only where the export shows that it covers the place."""

import pytest

from comite import read_table
from comite.errors import ComiteError
from tests.brazil import made_up
from tests.brazil.made_up import TABNET_DOWNLOAD, TABNET_PAGE, build_with, read, save, save_workbook
from tests.tables.writers import rows_of

# The base has 259001, 259002 and 259003 in PB, 339001 in RJ and 439001 in RS.
BEDS = {"columns": {"beds": "Total"}, "absent": "zero"}
ROWS = "Município;Total\n259001 A;5\n259002 B;-\n339001 C;-\nTotal;5\n"
TITLE = "Leitos - Brasil\nQuantidade por Município\n{}\nPeríodo:2010\n"


@pytest.mark.parametrize(
    ("title", "beds"),
    [
        (TITLE.format(""), [5, 0, 0, 0, None]),
        (TITLE.format("Tipo de leito: Clínico"), [5, 0, 0, 0, None]),
        (TITLE.format("Região: 2 Região Nordeste, 5 Região Centro-Oeste"), [5, 0, 0, None, None]),
        (TITLE.format("Unidade da Federação: Pará, Paraíba"), [5, 0, 0, None, None]),
        (TITLE.format("UF de residência: Paraíba, Rio de Janeiro"), [5, 0, 0, 0, None]),
        (TITLE.format("").replace("Brasil", "Paraíba"), [5, 0, 0, None, None]),
        (TITLE.format("Região de Saúde (CIR): 25001 Mata Sul"), [5, None, None, None, None]),
        (TITLE.format("Capital: 259001 A"), [5, None, None, None, None]),
        ("", [5, 0, 0, None, None]),
    ],
)
def test_the_title_limits_the_zeros(tmp_path, title, beds):
    assert rows_of(build_with(tmp_path, title + ROWS, BEDS)[0].beds) == beds
    assert rows_of(read_table(tmp_path / "data/raw/brazil/extra.csv").Total) == [beds[0], beds[1], beds[3]]


def test_whole_states_of_zeros_or_gaps_are_printed(tmp_path, capsys):
    build_with(tmp_path, TITLE.format("") + ROWS, BEDS)
    assert capsys.readouterr().out.splitlines() == [
        "extra.csv: beds is missing in all of RS (1 of the 5 municipalities).",
        "extra.csv: beds is zero in all of RJ (1 of the 5 municipalities).",
    ]


@pytest.mark.parametrize("gap", ["", "..."])
def test_a_gap_does_not_excuse_any_shortfall(tmp_path, gap):
    with pytest.raises(ComiteError, match="is 100, but its rows add up to 5, so it is incomplete"):
        build_with(tmp_path, f"Município;Total\nTOTAL;100\n259001 A;5\n259002 B;{gap}\n", BEDS)


@pytest.mark.parametrize(
    "text",
    [
        "Município;Total\n259001 A;5\n259002 B;...\nTotal;8\n",
        TITLE.format("") + "Município;Total\n259001 A;5\n259002 B;3",
    ],
)
def test_where_rows_may_be_lost_no_absent_one_is_zero(tmp_path, text):
    assert rows_of(build_with(tmp_path, text, BEDS)[0].beds)[2] is None


DIVISIONS = """\
UF;Nome_UF;Região Imediata;Município;Código Município Completo;Nome_Município
25;Paraíba;250001;90015;2590015;Água Funda
33;Rio de Janeiro;330001;90018;3390018;Pedra Azul
"""
STATE = {
    "layout": "table",
    "columns": {"state": "Nome_UF", "code": "UF"},
    "nominal": ["code"],
    "absent": "zero",
}


def test_the_code_is_found_by_its_cells_and_a_state_is_nominal(tmp_path):
    base, _ = build_with(tmp_path, DIVISIONS, STATE)
    assert rows_of(base[["state", "code"]].dropna()) == [["Paraíba", "25"], ["Rio de Janeiro", "33"]]
    assert list(base.select_dtypes("category")) == ["state", "code", "class"]
    with pytest.raises(ComiteError, match="state holds categories"):
        build_with(tmp_path, DIVISIONS, STATE, derived={"twice": "2 * state"})


@pytest.mark.parametrize(
    ("content", "layout", "headings"),
    [
        (TABNET_DOWNLOAD, "tabnet", ["Clínicos", "Cirúrgicos", "Total"]),
        (TABNET_PAGE, "tabnet", ["Moradores", "Taxa"]),
        (made_up.SIDRA_CSV, "sidra", ["2000 / Total", "2010 / Homens"]),
        (made_up.SIDRA_SHEET, "sidra", ["2000 / Homens", "2010 / Total"]),
    ],
)
def test_read_table_gives_what_a_recipe_gets(tmp_path, content, layout, headings):
    path = tmp_path / "export.xlsx"
    save(path, content) if isinstance(content, str) else save_workbook(path, {"Tabela": content})
    export = read(path, layout, *headings)
    assert rows_of(read_table(path)[headings]) == rows_of(export.values)


def test_tabnet_by_anything_else(tmp_path):
    text = "Óbitos - Brasil\nÓbitos por Faixa Etária e Sexo\nPeríodo:2010\n"
    text += "Faixa Etária;Masc;Fem\nMenor 1 ano;1.200;-\nIgnorado;3;1\nTotal;1.203;1\n Fonte: SIM\n"
    assert rows_of(read_table(save(tmp_path / "t.csv", text))) == [
        ["Menor 1 ano", 1200, 0],
        ["Ignorado", 3, 1],
    ]


def test_the_options_undo_what_an_export_implies(tmp_path):
    path = save(tmp_path / "t.csv", TABNET_DOWNLOAD)
    assert len(read_table(path, all_rows=True)) == 5
    assert rows_of(read_table(path, missing=["-"])["Cirúrgicos"]) == [None, 3, 12]


def test_a_users_own_table_of_municipalities_is_no_export(tmp_path):
    table = read_table(save(tmp_path / "t.csv", "Município;x;y\n259001 A;-;sim\n259002 B;2;não\n"))
    assert rows_of(table.x) == [None, 2]
    table = read_table(save(tmp_path / "t.csv", "Tabela 1 - Casos\nUF;x;y\nPB;-;sim\n;2;não\nRJ;3;sim\n"))
    assert rows_of(table[["UF", "x"]]) == [["PB", None], [None, 2], ["RJ", 3]]
