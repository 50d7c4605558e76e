"""The files of SPSS and Stata."""

import io
import re
import warnings

import pandas as pd

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.spelling import name_columns
from comite.tables.typed import Declared

_SPSS = re.compile(rb"\$FL[23]@\(#\)|\$FL[23].{60}(\x02\0\0\0|\x03\0\0\0|\0\0\0[\x02\x03])", re.DOTALL)
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0")  # before Stata 13: version, byte order, 1, 0


def is_statistical(content: bytes) -> bool:
    return bool(_SPSS.match(content) or _STATA.match(content))


def read_statistical(
    content: bytes, encoding: str | None, allowance: limits.Allowance, notes: list[str]
) -> Declared:
    import pyreadstat

    program, read = ("SPSS", pyreadstat.read_sav) if _SPSS.match(content) else ("Stata", pyreadstat.read_dta)
    try:
        with warnings.catch_warnings(action="ignore"):  # of repeated names, which the caller reports
            _, about = read(io.BytesIO(content), metadataonly=True, encoding=encoding)
            width = len(about.column_names)
            most = min(limits.ROWS, allowance.left // (limits.CELL_BYTES * max(width, 1)))
            if about.number_rows is not None:
                allowance.spend_on_cells(about.number_rows, width)
            # Lists of values share a repeated text, so its size can be checked before it is copied.
            columns, about = read(
                io.BytesIO(content), encoding=encoding, row_limit=most + 1, output_format="dict"
            )
    except ComiteError:
        raise
    except Exception as error:  # the parser passes on whatever its parts raise
        raise ComiteError(f"The {program} file is damaged, or needs the option encoding: {error}") from error
    series = []
    for name, values in columns.items():
        if about.number_rows is None or len(values) > most:
            allowance.spend_on_cells(len(values), 1)
        column = pd.Series(values, dtype=object)
        if pd.api.types.infer_dtype(column) in ("floating", "integer", "mixed-integer-float", "empty"):
            series.append(column.astype(float))
        else:
            allowance.spend(sum(len(value) for value in values if isinstance(value, str)))
            series.append(column.astype("str").rename(name))
    labels = {
        position: {
            float(code): label
            for code, label in about.variable_value_labels[name].items()
            if label and not isinstance(code, str)
        }
        for position, name in enumerate(columns)
        if name in about.variable_value_labels
    }
    if coded := [name for position, name in enumerate(columns) if labels.get(position)]:
        notes.append(
            f"The file labels the codes in {name_columns(coded)}. The option numeric keeps the codes."
        )
    if program == "SPSS" and (
        declared := list(
            read(io.BytesIO(content), metadataonly=True, user_missing=True, encoding=encoding)[
                1
            ].missing_ranges
        )
    ):
        notes.append(
            f"The codes that the file declares as missing in {name_columns(declared)} are read as such."
        )
    return Declared.of(list(columns), series, labels)
