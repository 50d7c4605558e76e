"""The files of SPSS and Stata."""

import io
import re
import warnings
from copy import copy
from typing import Any

import pandas as pd

from comite.errors import ComiteError
from comite.tables import limits
from comite.tables.spelling import name_columns
from comite.tables.typed import Declared, Labels

_SPSS = re.compile(rb"\$FL[23]@\(#\)|\$FL[23].{60}(\x02\0\0\0|\x03\0\0\0|\0\0\0[\x02\x03])", re.DOTALL)
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0")  # before Stata 13: version, byte order, 1, 0


def is_statistical(content: bytes) -> bool:
    return bool(_SPSS.match(content) or _STATA.match(content))


def read_statistical(
    content: bytes, encoding: str | None, allowance: limits.Allowance, notes: list[str]
) -> Declared:
    program = "SPSS" if _SPSS.match(content) else "Stata"

    def read(**options: Any) -> tuple[dict[str, list], Any]:
        import pyreadstat

        parse: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
        try:
            with warnings.catch_warnings(action="ignore"):  # of repeated names, which it makes distinct
                return parse(io.BytesIO(content), encoding=encoding, output_format="dict", **options)
        except Exception as error:  # the parser passes on whatever its parts raise
            raise ComiteError(
                f"The {program} file is damaged, or needs the option encoding: {error}"
            ) from error

    _, about = read(metadataonly=True, user_missing=True)
    names = about.column_names
    copy(allowance).spend_on_cells(about.number_rows or 0, len(names))
    columns: dict[str, list] = {name: [] for name in names}
    texts = [name for name in names if about.readstat_variable_types[name] == "string"]
    step = _rows_at_once(content, len(names), len(texts), allowance)
    for start in range(0, about.number_rows or limits.ROWS + 1, step) if names else ():
        part, _ = read(row_offset=start, row_limit=step)
        allowance.spend_on_cells(rows := len(part[names[0]]), len(names))
        allowance.spend(sum(len(text or "") for name in texts for text in part[name]))
        limits.check_shape(start + rows, len(names))
        for name in names:
            columns[name].extend(part[name])
        if rows < step:
            break

    labels = {name: _of_codes(about.variable_value_labels.get(name, {})) for name in names}
    if coded := [name for name in names if labels[name]]:
        notes.append(
            f"The file labels the codes in {name_columns(coded)}. The option numeric keeps the codes."
        )
    if declared := list(about.missing_ranges):
        notes.append(
            f"The codes that the file declares as missing in {name_columns(declared)} are read as such."
        )
    return Declared.of(
        names, [_number_or_word(columns[name]) for name in names], dict(enumerate(labels.values()))
    )


def _rows_at_once(content: bytes, columns: int, texts: int, allowance: limits.Allowance) -> int:
    """As many as surely fit the allowance. Stata stores a long text once, however many cells refer to it."""
    _, found, stored = content.rpartition(b"<strls>GSO")
    longest = max(map(len, stored.split(b"\0"))) if found else 0
    return max(1, min(limits.ROWS + 1, allowance.left // (1 + columns * limits.CELL_BYTES + texts * longest)))


def _of_codes(labels: dict[Any, str]) -> Labels:
    return {float(code): label for code, label in labels.items() if label and not isinstance(code, str)}


def _number_or_word(values: list) -> pd.Series:
    """Dates become ISO text."""
    column = pd.Series(values, dtype=object)
    numeric = pd.api.types.infer_dtype(column) in ("floating", "integer", "mixed-integer-float", "empty")
    return column.astype(float if numeric else "str")
