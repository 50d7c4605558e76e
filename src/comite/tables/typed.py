"""Parquet and ARFF, whose files declare their columns' types."""

import re
from pathlib import Path

import arff
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.numbers import as_word

_ARFF = re.compile(r"\s*+(?:%.*+\s*+)*+@relation\b", re.IGNORECASE)
_ARFF_TYPES = {"NUMERIC": float, "REAL": float, "INTEGER": float, "STRING": "str"}
_DECLARATION = re.compile(r"^[ \t]*@.*", re.MULTILINE)
_DATE_TYPE = re.compile(r"""(?i)^(@attribute (?:'[^']*'|"[^"]*"|\S+)) +date\b.*""")


def is_arff(text: str) -> bool:
    return bool(_ARFF.match(text))


def read_arff(text: str) -> pd.DataFrame:
    """Nominal columns keep their declared order."""
    declarations = len(_DECLARATION.findall(text))
    limits.check_shape(text.count("\n") - declarations, declarations - 2)
    try:
        content = arff.loads(_DECLARATION.sub(_plain_declaration, text))
    except arff.ArffException as error:
        fault = error.message.replace("line %d", f"line {error.line}")
        raise ComiteError(f"The ARFF file is malformed. {fault[:300]}") from error
    except ValueError as error:
        raise ComiteError(f"The ARFF file is malformed: {error}") from error
    if not content["data"]:
        raise ComiteError("The ARFF file has no rows of data.")
    types = {
        name: pd.CategoricalDtype(list(dict.fromkeys(filter(None, kind))))
        if isinstance(kind, list)
        else _ARFF_TYPES[kind]
        for name, kind in content["attributes"]
    }
    return pd.DataFrame(content["data"], columns=list(types)).astype(types)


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
    # Parquet itself forgets that a column of numbers was categorical.
    described = (table.schema.pandas_metadata or {}).get("columns", [])
    coded = {
        about["name"]: "category"
        for about in described
        if about["pandas_type"] == "categorical" and about["name"] in frame
    }
    return frame.astype(decimals | coded).rename(columns=str).apply(_number_or_word)


def _number_or_word(column: pd.Series) -> pd.Series:
    if pd.api.types.is_any_real_numeric_dtype(column):
        return column.astype(float)
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.cat.rename_categories(lambda category: as_word(str(category)))
    return column.astype("str")
