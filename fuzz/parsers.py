"""Fuzz the parsers that we wrote: `python fuzz/parsers.py TARGET [libFuzzer's options]`, or `make fuzz`.

Any input must give a result or a ComiteError, and quickly. libFuzzer saves one that does not as crash-* or
timeout-*, and replays it when given that file.
"""

import contextlib
import io
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from pathlib import Path

import atheris
import numpy as np
import pandas as pd

with atheris.instrument_imports(include=["comite"]):
    from comite.errors import ComiteError
    from comite.papers.brazil import formula
    from comite.papers.brazil.exports import read_export
    from comite.papers.brazil.recipe import Source
    from comite.tables import cells, dialects, limits, raw_cells
    from comite.tables.numbers import MARKS, to_numbers
    from comite.tables.reading import Reading
    from comite.tables.table import read

SCRATCH = tempfile.TemporaryDirectory()
FILE = Path(SCRATCH.name) / "input"
LAYOUTS = ("tabnet", "sidra", "atlas", "table")
TOKENS = [
    *",;|\t \"\n#-.%$()?{}'",
    *(
        "NA",
        "# ",
        "Total",
        "Average",
        "Source:",
        "2019",
        "1,5",
        "1.234",
        "1e308",
        "inf",
        "007",
        "9" * 19,
        "...",
        "X",
    ),
    *("@attribute a ", "@inputs ", "@outputs ", "real", "date ", "string", "<null>"),
    *(
        "Município",
        "Código",
        "UF",
        "259001 A",
        "2590015",
        "(PB)",
        "Brasil",
        "Região: ",
        "Período:",
        "Variável - ",
    ),
]
TITLE = "Leitos por Município\nRegião: 2 Região Nordeste\nPeríodo:2010\n"
PAGE = TITLE + "Município;n\n259001 A;1.200\n339001 B;-\nTotal;1200\n"
SIDRA = "Tabela 9 - x\nVariável - y\nMunicípio,Ano\nMunicípio,n\nA (PB),1\nB (RJ),X\nFonte: z\n"
TABLES = [
    'a,b,y\n1,2.5,u\n3,"4,5",v\nTotal,7,\n',
    "Title\n\nx;2019;2020\np;1,5;NA\nq;2;3\n",
    '"a" "b"\n"1" 2 NA\n',
]
ARFF = "@attribute a real [0, 1]\n@attribute y {u,'v w'}\n@outputs y\n@data\n1,u % c\n{1 'v w'}\n"
SHEET = '<row r="1"><c r="A1" t="inlineStr"><is><t>x</t></is></c></row><row><c><f/><v>2</v></c></row>'


def split_cells(data: bytes) -> None:
    text, separator = dialects.find_separator(dialects.with_doubled_quotes(cells.decode(data, None, [])))
    text = dialects.with_stray_quotes_kept(text, separator)
    text = dialects.without_bare_na(text, separator) if dialects.quotes_words(text) else text
    raw_cells.text_grid(text, separator, limits.Allowance(len(data)), len(data) % 2 == 0)


def tables(data: bytes) -> None:
    """Headers, margins and columns, under options that the input's length picks."""
    FILE.write_bytes(data)
    options: list[dict] = [
        {},
        {},
        {"header": 0},
        {"header": 2},
        {"all_rows": True},
        {"missing": ["-9", "x"]},
        {"decimal": ","},
    ]
    frame = read(FILE, Reading(**options[len(data) % 7]), only_named=len(data) % 5 == 0).frame
    assert len(frame) and frame.columns.is_unique


def numbers(data: bytes) -> None:
    texts = data.decode(errors="ignore").split("\n")
    for mark in MARKS:
        alone = to_numbers(pd.Series(texts[:1], dtype="str"), mark)[0]
        np.testing.assert_equal(to_numbers(pd.Series([*texts, "word"], dtype="str"), mark)[0], alone)


def arff(data: bytes) -> None:
    FILE.write_bytes(b"@relation r\n" + data)
    read(FILE, Reading())


def sheets(data: bytes) -> None:
    schema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    link = f'<Relationships><Relationship Id="1" Type="{schema}/%s" Target="%s"/></Relationships>'
    listed = f'<workbook xmlns:r="{schema}"><sheets><sheet name="S" r:id="1"/></sheets></workbook>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("_rels/.rels", link % ("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", listed)
        book.writestr("xl/_rels/workbook.xml.rels", link % ("worksheet", "worksheets/s.xml"))
        book.writestr("xl/worksheets/s.xml", b"<worksheet><sheetData>" + data + b"</sheetData></worksheet>")
    FILE.write_bytes(file.getvalue())
    read(FILE, Reading())


def exports(data: bytes) -> None:
    FILE.write_bytes(data)
    with contextlib.suppress(ComiteError):
        source = {"file": "f", "layout": LAYOUTS[len(data) % 4], "absent": "zero", "columns": {"n": "n"}}
        read_export(FILE, Source.model_validate(source))
    read(FILE, Reading())


def formulas(data: bytes) -> None:
    text = data.decode(errors="ignore")
    formula.evaluate(text, dict.fromkeys(formula.inputs(text), np.array([0.0, 2.0, np.nan])))


TARGETS: dict[str, tuple[Callable[[bytes], None], list[str]]] = {
    "cells": (split_cells, TABLES),
    "tables": (tables, TABLES),
    "numbers": (numbers, ["R$ -1.234,50\n(5%)\n1e3"]),
    "arff": (arff, [ARFF]),
    "sheets": (sheets, [SHEET]),
    "exports": (exports, [PAGE, SIDRA, "UF;Código;Município;n\n25;2590015;A;1,5\n"]),
    "formulas": (formulas, ["100 * a / (b - -1.5e3)"]),
}


def main() -> None:
    name, *options = sys.argv[1:]
    target, seeds = TARGETS[name]
    corpus, words = Path(SCRATCH.name) / "corpus", Path(SCRATCH.name) / "words"
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_text(seed, encoding="utf-8")
    words.write_text(
        "".join('"' + "".join(f"\\x{byte:02x}" for byte in token.encode()) + '"\n' for token in TOKENS)
    )
    warnings.simplefilter("error", RuntimeWarning)  # it would reach the user's screen

    def run(data: bytes) -> None:
        with contextlib.suppress(ComiteError):
            target(data)

    replaying = any(not option.startswith("-") for option in options)
    defaults = [f"-dict={words}", "-max_len=600", "-timeout=20", *[str(corpus)] * (not replaying)]
    atheris.Setup([sys.argv[0], *defaults, *options], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
