"""Every way of writing a table that the reader takes. Each writer gets a frame of floats and words."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
from functools import partial
from xml.sax.saxutils import escape

import pandas as pd
import pyarrow as pa
import pyreadstat
import xlwt


def zipped(members: dict[str, str | bytes]) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


COMPRESSIONS = {
    "gz": partial(gzip.compress, mtime=0),
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": partial(pa.compress, codec="zstd", asbytes=True),
    "zip": lambda content: zipped({"data/t.csv": content, "__MACOSX/data/._t.csv": "x"}),
}


def rows_of(table):
    return table.astype(object).where(table.notna(), None).to_numpy().tolist()


def text(table, path, compress=bytes, encoding="utf-8", **dialect):
    path.write_bytes(compress(table.to_csv(index=False, **dialect).encode(encoding)))


def like_r(table, path, separator):
    def cell(value):
        return (
            '"' + value.replace('"', '""') + '"'
            if isinstance(value, str)
            else str(value).replace("None", "NA")
        )

    lines = [separator.join(map(cell, row)) + "\n" for row in [list(table), *rows_of(table)]]
    path.write_text("".join(lines), encoding="utf-8")


def xls(table, path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, cells in enumerate([list(table), *rows_of(table)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(path)


def ods_of(rows: str) -> bytes:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    return zipped(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        }
    )


def ods_row(cells, attributes=""):
    def cell(value):
        if value is None:
            return "<table:table-cell/>"
        if isinstance(value, str):
            paragraph = f"<text:p>{escape(value)}</text:p>"
            return f'<table:table-cell office:value-type="string">{paragraph}</table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    return f"<table:table-row {attributes}>{''.join(map(cell, cells))}</table:table-row>"


def ods(table, path):
    path.write_bytes(ods_of("".join(map(ods_row, [list(table), *rows_of(table)]))))


def arff(table, path, keel=False):
    def cell(value):
        if value is None:
            return "<null>" if keel else "?"
        return (
            "'" + value.replace("\\", "\\\\").replace("'", "\\'") + "'"
            if isinstance(value, str)
            else str(value)
        )

    def kind(column):
        if column.dtype == float:
            return f"real [{column.min()}, {column.max()}]" if keel else "numeric"
        return "{" + ", ".join(map(cell, column.dropna().unique())) + "}"

    names = list(map(cell, table))
    lines = ["@relation r", *(f"@attribute {cell(name)} {kind(column)}" for name, column in table.items())]
    lines += [f"@inputs {', '.join(names[:-1])}", f"@outputs {names[-1]}"] * keel
    lines += ["@data", *((", " if keel else ",").join(map(cell, row)) for row in rows_of(table))]
    path.write_text("\n".join(lines), encoding="utf-8")


def statistical(write, table, path, **options):
    words = {name: column.fillna("").astype(object) for name, column in table.select_dtypes("str").items()}
    write(table.assign(**words), str(path), **options)


def xlsx(table, path):
    with path.open("wb") as file:
        table.to_excel(file, index=False, engine="openpyxl")


WRITERS = {
    "commas": text,
    "commas, all quoted": partial(text, quoting=csv.QUOTE_ALL, lineterminator="\r\n"),
    "commas and decimal commas": partial(text, decimal=","),
    "semicolons": partial(text, sep=";", decimal=",", encoding="utf-8-sig"),
    "tabs": partial(text, sep="\t", encoding="utf-16"),
    "bars": partial(text, sep="|", lineterminator="\r"),
    "R's csv": partial(like_r, separator=","),
    "R's table": partial(like_r, separator=" "),
    **{name: partial(text, compress=compress) for name, compress in COMPRESSIONS.items()},
    "xlsx": xlsx,
    "xls": xls,
    "ods": ods,
    "parquet": pd.DataFrame.to_parquet,
    "arff": arff,
    "keel": partial(arff, keel=True),
    "spss": partial(statistical, pyreadstat.write_sav, row_compress=True),
    "stata": partial(statistical, pyreadstat.write_dta),
}
