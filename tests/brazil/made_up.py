"""Small exports in the real layouts. Every place and number is invented."""

from pathlib import Path

import openpyxl
import xlwt
import yaml

from comite.papers.brazil.build import build
from comite.papers.brazil.exports import read_export
from comite.papers.brazil.recipe import EXPORTS, Source, load_recipe

TABNET_DOWNLOAD = """\
 Leitos de internação - Brasil
Quantidade por Município e Tipo
Período:Dez/2002
"Município";"Clínicos";"Cirúrgicos";"Total"
"259001 Água Funda";1200;-;1200
"259002 São Brás d'Oeste";7;3;10
"339001 Pedra Azul";30;12;42
"250000 Município ignorado - PB";1;-;1
"Total";1238;15;1253
 Fonte: inventada, 1991, 2000 e 2010
 Nota: veja "Natureza" e "Esfera".
"""

TABNET_PAGE = """\
;;;
Informações de Saúde;;;
Moradores e taxa segundo Município;;;
Período: 2000;;;
Município;Moradores;Taxa;
Fonte: inventada;;;
Notas:;;;
;;;
TOTAL;1.236.575;12,4;
259001 AGUA FUNDA;1.234.567;12,5;
259002 SAO BRAS D'OESTE;2.003;...;
339001 PEDRA AZUL;-;7,25;
MUNICIPIO IGNORADO - RJ;5;...;
;;;
Legenda:;;;
-;- Zero.;;
"0; 0,0";- Quase zero.;;
Copia como .CSV;Copia para TabWin;Mostra como mapa;Mostra como gráfico
"""

SIDRA_CSV = """\
"Tabela 9 - Moradores, por sexo"
"Variável - Moradores (Pessoas)"
"Município","Situação do domicílio","Ano x Sexo"
"Município","Situação do domicílio","2000","","2010",""
"Município","Situação do domicílio","Total","Homens","Total","Homens"
"Água Funda (PB)","Total","900","440","950","X"
"Água Funda (PB)","Rural","300","150","-","-"
"São Brás D’Oeste (PB)","Total","...","...","120","70"
"Pedra Azul (RJ)","Total","5000","2400","5100","2500"
"Fonte: inventada"

"Legenda"
"Símbolo","Significado"
"-","Zero.
Ex: nenhum morador."
"""

SIDRA_SHEET = [
    ["Tabela 9 - Moradores, por sexo"],
    ["Variável - Moradores (Pessoas)"],
    ["Município", "Situação do domicílio", "Ano x Sexo"],
    [None, None, "2000", None, "2010"],
    [None, None, "Total", "Homens", "Total", "Homens"],
    ["2590015", "Total", 900, 440, 950, "X"],
    [None, "Rural", 300, 150, "-", "-"],
    ["2590023", "Total", "...", "...", 120, 70],
    ["3390018", "Total", 5000, 2400, 5100, 2500],
    ["Fonte: inventada"],
]

ATLAS_CSV = """\
Código;Município;Mortalidade até um ano de idade, 2000;Renda per Capita, 2000;População total, 2000
339001;Pedra Azul (RJ);25;310,5;500000
259001;Água Funda (PB);61,2;80,25;900
259002;São Brás d'Oeste (PB);25,01;95;110
259003;Vila Seca (PB);12;150,75;2000
439001;Coxilha Alta (RS);9,5;400;700
"""

ATLAS_SHEET = [
    ["ANO", "UF", "Codmun6", "Codmun7", "Município", "T_AGUA"],
    [2000, 25, 259001, 2590015, "ÁGUA FUNDA", 40.5],
    [2000, 33, 339001, 3390018, "PEDRA AZUL", 90.125],
    [2010, 25, 259001, 2590015, "ÁGUA FUNDA", 70],
]

ATLAS = {
    "file": "atlas.csv",
    "layout": "atlas",
    "absent": "missing",
    "columns": {
        "rate": "Mortalidade até um ano de idade, 2000",
        "income": "Renda per Capita, 2000",
        "population": "População total, 2000",
    },
}


def save(path: Path, text: str, encoding: str = "utf-8") -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def save_workbook(path: Path, sheets: dict[str, list[list]]) -> Path:
    if path.suffix == ".xls":
        book = xlwt.Workbook()
        for name, rows in sheets.items():
            sheet = book.add_sheet(name)
            for number, row in enumerate(rows):
                for column, cell in enumerate(row):
                    sheet.write(number, column, cell)
    else:
        book = openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
    book.save(path)
    return path


def read(path: Path, layout: str, *headings: str, **options):
    columns = {f"c{number}": heading for number, heading in enumerate(headings)}
    return read_export(
        path, Source(file=path.name, layout=layout, absent="missing", columns=columns, **options)
    )


def values(export) -> dict:
    """Each place's values, by its code or else its name, with None for a missing one."""
    return {
        record.place.code or record.place.name or record.place.state: [
            None if value != value else value for value in export.values.loc[record.row]
        ]
        for record in export.records
    }


def write_recipe(path: Path, sources: dict | None = None, **keys) -> Path:
    recipe = {"rows": "atlas", "label": {"column": "rate", "above": 25}, **keys}
    return save(
        path, yaml.safe_dump({**recipe, "sources": {"atlas": ATLAS, **(sources or {})}}, sort_keys=False)
    )


def build_with(
    root: Path, text: str | None = None, extra: dict | None = None, atlas: str = ATLAS_CSV, **keys
):
    """Build from the Atlas and, if `text` is given, one more export that `extra` describes."""
    save(root / EXPORTS / "atlas.csv", atlas)
    sources = {}
    if text:
        save(root / EXPORTS / "extra.csv", text)
        sources["extra"] = {"file": "extra.csv", "layout": "tabnet", "absent": "missing", **extra}
    return build(load_recipe(write_recipe(root / "recipe.yaml", sources, **keys)), root)
