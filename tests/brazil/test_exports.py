import csv
import io

import pandas as pd
import pytest
import rdata
from hypothesis import given
from hypothesis import strategies as st

from comite.errors import ComiteError
from tests.brazil import made_up
from tests.brazil.made_up import TABNET_DOWNLOAD, TABNET_PAGE, read, save, save_workbook, values

PAGE_VALUES = {259001: [1234567, 12.5], 259002: [2003, None], 339001: [0, 7.25]}


@pytest.fixture
def file(tmp_path):
    return lambda text, encoding="cp1252": save(tmp_path / "export.csv", text, encoding)


def test_tabnet_download(file):
    export = read(file(TABNET_DOWNLOAD), "tabnet", "Cirúrgicos", "Total")
    assert values(export) == {259001: [0, 1200], 259002: [3, 10], 339001: [12, 42]}
    assert export.dropped == [(8, "250000 Município ignorado - PB", "municipality unknown")]
    assert export.totals == {"c0": "equals the sum", "c1": "equals the sum"}


def test_tabnet_saved_page(file):
    export = read(file(TABNET_PAGE), "tabnet", "Moradores", "Taxa")
    assert values(export) == PAGE_VALUES
    assert export.dropped == [(13, "MUNICIPIO IGNORADO - RJ", "municipality unknown")]


@given(
    separator=st.sampled_from(";,\t"),
    encoding=st.sampled_from(["cp1252", "utf-8", "utf-8-sig", "utf-16"]),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    blank=st.integers(0, 18),
    margin=st.integers(0, 2),
    english=st.booleans(),
)
def test_a_page_saved_again_reads_the_same(
    tmp_path_factory, separator, encoding, ending, quoting, blank, margin, english
):
    page = TABNET_PAGE.translate(str.maketrans(".,", ",.")).replace(",,,", "...") if english else TABNET_PAGE
    rows = [[""] * margin + row for row in csv.reader(io.StringIO(page), delimiter=";")]
    rows.insert(blank, [])
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator, lineterminator=ending, quoting=quoting).writerows(rows)
    path = save(tmp_path_factory.mktemp("page") / "page.csv", saved.getvalue(), encoding)
    assert values(read(path, "tabnet", "moradores", " TAXA")) == PAGE_VALUES


def test_a_header_saved_as_one_cell(file):
    text = '"""Município"";""2005/Nov"";""2005/Dez"""\n259001 Água Funda;3;4\n259002 Vila;-;1\n \n'
    assert values(read(file(text), "tabnet", "2005/Dez")) == {259001: [4], 259002: [1]}


def test_sidra_csv_by_name(file):
    path = file(made_up.SIDRA_CSV, "utf-8-sig")
    export = read(path, "sidra", "2000 / Total", "2010 / Homens", where={"Situação do domicílio": "Total"})
    assert values(export) == {
        "aguafunda": [900, None],
        "saobrasdoeste": [None, 70],
        "pedraazul": [5000, 2500],
    }
    assert export.filtered_out == 1


def test_sidra_workbook_with_merged_cells(tmp_path):
    path = save_workbook(tmp_path / "s.xlsx", {"Tabela": made_up.SIDRA_SHEET, "Notas": [["Notas"]]})
    export = read(path, "sidra", "2000 / Homens", "2010 / Total", where={"Situação do domicílio": "Rural"})
    assert values(export) == {259001: [150, 0]}


def test_sidra_variables_are_chosen_by_name(file):
    second = made_up.SIDRA_CSV.replace("Moradores (Pessoas)", "Domicílios").replace('"300"', '"75"')
    path = file(made_up.SIDRA_CSV + second, "utf-8")
    rural = {"Situação do domicílio": "Rural"}
    assert values(read(path, "sidra", "2000 / Total", where=rural, sheet="Domicílios")) == {"aguafunda": [75]}
    with pytest.raises(ComiteError, match=r"set `sheet`.*Moradores \(Pessoas\).*Domicílios"):
        read(path, "sidra", "2000 / Total", where=rural)


def test_sidra_levels_above_the_municipality_are_not_municipalities(file):
    text = (
        "Nível;Cód.;Brasil, Unidade da Federação e Município;Ano\n"
        "Nível;Cód.;Brasil, Unidade da Federação e Município;2000\n"
        "BR;1;Brasil;999999\nUF;25;Paraíba;5000\nMU;2590015;Água Funda (PB);900\n"
    )
    export = read(file(text), "sidra", "2000")
    assert values(export) == {259001: [900]}
    assert export.dropped == [(4, "25 Paraíba", "a state or region")]
    assert export.totals == {}


@pytest.mark.parametrize("name", ["atlas.xls", "atlas.xlsx"])
def test_atlas_workbook_with_a_title(tmp_path, name):
    rows = [["Atlas do Desenvolvimento Humano"], [], ["Municípios", "do Brasil"], *made_up.ATLAS_SHEET]
    path = save_workbook(tmp_path / name, {"Siglas": [["SIGLA", "NOME"], ["UF", "Estado"]], "MUN": rows})
    export = read(path, "atlas", "t_agua", where={"ano": 2000})
    assert values(export) == {259001: [40.5], 339001: [90.125]}


def test_atlas_r_data(tmp_path):
    frame = pd.DataFrame(made_up.ATLAS_SHEET[1:], columns=made_up.ATLAS_SHEET[0])
    frame = frame.astype({"Município": object})
    frame.loc[1, "T_AGUA"] = None
    rdata.write_rda(tmp_path / "atlas.rda", {"atlas": frame})
    export = read(tmp_path / "atlas.rda", "atlas", "t_agua", where={"ano": 2000})
    assert values(export) == {259001: [40.5], 339001: [None]}


@pytest.mark.parametrize("name", ["a.rda", "a.xlsx", "a.csv"])
@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"<html>Not found</html>"])
def test_a_file_that_is_no_export(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ComiteError, match=r"damaged|no table of places|not text"):
        read(tmp_path / name, "atlas", "x")


def test_a_dash_is_zero_only_to_tabnet_and_sidra(file):
    path = file("Código;x\n259001;-\n259002;4,5%\n")
    assert values(read(path, "sidra", "x")) == {259001: [0], 259002: [4.5]}
    assert values(read(path, "atlas", "x")) == {259001: [None], 259002: [4.5]}


def test_years_and_codes_that_a_spreadsheet_dressed(file):
    path = file("ano;cod_ibge;x\n2.000;2.590.015;1\n2000,0;259002,0;2\n2010;259002;3\n")
    assert values(read(path, "table", "x", where={"ano": 2000})) == {259001: [1], 259002: [2]}


def test_an_ambiguous_mark_is_never_guessed(file):
    path = file("Código;x\n259001;1.234\n259002;56\n")
    with pytest.raises(ComiteError, match=r"row 2 has '1\.234'.*decimals or for thousands"):
        read(path, "atlas", "x")
    assert values(read(path, "atlas", "x", decimal="."))[259001] == [1.234]
    assert values(read(path, "atlas", "x", decimal=","))[259001] == [1234]
    assert values(read(path, "tabnet", "x"))[259001] == [1234]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"339001 Pedra Azul";30;12;42\n', "", "is 1253, but its rows add up to 1211"),
        (";3;10", ";3;11", "is 1253, but its rows add up to 1254"),
        ("259002 ", "", "row 6 has no usable code or name, and the total"),
        (";3;10", ";3;cerca de 10", "row 6 has 'cerca de 10' under 'Total'"),
        (";3;10", ";3;inf", "row 6 has 'inf' under 'Total'"),
        (";3;10", ";3;;10", "row 6 has more cells than the header"),
        ('"Clínicos"', '"Total"', "2 columns are headed 'Total'"),
        ('"Total"\n', '"Totais"\n', "no column is headed 'Total'.*Totais"),
    ],
)
def test_a_damaged_export_names_the_cause(file, old, new, message):
    with pytest.raises(ComiteError, match=message):
        read(file(TABNET_DOWNLOAD.replace(old, new)), "tabnet", "Total")


def test_thousands_that_a_spreadsheet_took_for_decimals_fail_the_total(tmp_path):
    rows = [["Município", "n"], ["259001 A", 1.234], ["259002 B", 30], ["259003 C", 5], ["Total", 1.269]]
    path = save_workbook(tmp_path / "page.xlsx", {"page": rows})
    with pytest.raises(ComiteError, match="rows were lost or numbers changed"):
        read(path, "tabnet", "n")
    assert read(path, "tabnet", "n", rates=True).totals == {"c0": "lies among the rates"}


def test_the_total_of_rates_lies_among_them(file):
    text = "Município;Taxa\n259001 A;10,5\n259002 B;20,5\nTotal;{}\n"
    assert read(file(text.format("14,2")), "tabnet", "Taxa").totals == {"c0": "lies among the rates"}
    with pytest.raises(ComiteError, match="the total under 'Taxa' is 142"):
        read(file(text.format("142")), "tabnet", "Taxa")
