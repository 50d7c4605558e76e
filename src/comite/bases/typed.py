"""Parquet and ARFF, whose files declare their columns' types."""

import re
from pathlib import Path

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from comite.bases import limits
from comite.errors import ComiteError

_ARFF = re.compile(r"\s*+(?:%.*+\s*+)*+@relation\b", re.IGNORECASE)
_DECLARATION = re.compile(r"^[ \t]*@.*", re.MULTILINE)
_DATE_TYPE = re.compile(r"""(?i)^(@attribute (?:'[^']*'|"[^"]*"|\S+)) +date\b.*""")


def is_arff(text: str) -> bool:
    return bool(_ARFF.match(text))


def read_arff(text: str) -> pd.DataFrame:
    """Nominal columns keep their declared order."""
    limits.check(text.count("\n"), limits.ROWS + limits.COLUMNS, "lines")
    try:
        content = arff.loads(_DECLARATION.sub(_plain_declaration, text), return_type=arff.DENSE_GEN)
        names, kinds = zip(*content["attributes"], strict=True)
        limits.check_shape(text.count("\n") - len(names), len(names))
        rows = pd.DataFrame(content["data"], columns=range(len(names)))
        types = [
            pd.CategoricalDtype(kind) if isinstance(kind, list) else "str" if kind == "STRING" else float
            for kind in kinds
        ]
        return rows.astype(dict(enumerate(types))).set_axis(names, axis=1)
    except (arff.ArffException, ValueError) as error:
        raise ComiteError(f"The ARFF file is malformed. {str(error).replace('line -1', 'a row')}") from error


def _plain_declaration(line: re.Match[str]) -> str:
    """WEKA accepts more than liac-arff does: tabs, dates, and "integer" columns that hold fractions."""
    plain = _DATE_TYPE.sub(r"\1 string", line[0].strip().replace("\t", " "))
    return re.sub(r"(?i)^(@attribute .*) integer$", r"\1 real", plain)


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise ComiteError(f"{path.name} is a damaged Parquet file: {error}") from error
    for field in table.schema:
        if pa.types.is_nested(field.type) or pa.types.is_binary(field.type):
            raise ComiteError(f"Column {field.name!r} holds {field.type}, not one number or word a row.")
    frame = table.to_pandas()
    if named := [name for name in frame.index.names if name is not None and name not in frame]:
        frame = frame.reset_index(named)
    decimals = {field.name: float for field in table.schema if pa.types.is_decimal(field.type)}
    return frame.astype(decimals).rename(columns=str).apply(_number_or_word)


def _number_or_word(column: pd.Series) -> pd.Series:
    if pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype(float)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(str)
    return column.astype("str")
