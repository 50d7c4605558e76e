"""The file of predictions, and the record of their lineage beside it."""

import json
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from comite.core.arrays import Floats, Ints
from comite.errors import ComiteError
from comite.study.artifacts import replacing
from comite.study.hashes import file_hash
from comite.study.predicting.lineage import lineage_path
from comite.study.spreadsheets import FORMULA

# A lone sign and a signed number, such as the labels + and -1, are no formulas.
_HARMLESS = r"[+-][0-9.,]*"


def check_output(output: Path, source: Path) -> None:
    """Only earlier predictions, as they were written, may be replaced."""
    if output.suffix.lower() != ".csv":
        raise ComiteError(f"The output is a CSV file, so {output.name} must end in .csv.")
    if output.exists() and output.samefile(source):
        raise ComiteError(f"{output} is the file to label. Name another with --output.")
    recorded = _recorded_hash(lineage_path(output))
    if output.exists() and (recorded is None or recorded != file_hash(output)):
        raise ComiteError(f"{output} exists, and is not as comite wrote it. Remove it, or use --output.")
    if recorded is None and lineage_path(output).exists():
        raise ComiteError(f"{lineage_path(output)} exists, and is not comite's. Remove it, or use --output.")


def _recorded_hash(path: Path) -> str | None:
    try:
        return json.loads(path.read_bytes())["output"]["md5"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


def answer_columns(classes: list[str], labels: Ints, probabilities: Floats) -> dict[str, Any]:
    own = {f"probability {label}": column for label, column in zip(classes, probabilities.T, strict=True)}
    return {"predicted": np.array(classes, object)[labels], **own}


def marks(unusual: pd.DataFrame) -> list[str]:
    """For each row, the names of its unusual attributes."""
    names = np.full(len(unusual), "", object)
    for name, cells in unusual.items():
        names[cells.to_numpy()] += f"; {name}"
    return [own[2:] for own in names]


def side_by_side(places: dict[str, Any], others: pd.DataFrame, answers: dict[str, Any]) -> pd.DataFrame:
    """`others` has the input's columns that are not attributes, such as names."""
    kept: dict[str, Any] = {}
    for name, column in others.items():
        while name in places or name in answers or name in kept:
            name = f"{name} (input)"
        kept[str(name)] = column.array
    return pd.DataFrame(places | kept | answers)


def append_csv(file: BinaryIO, table: pd.DataFrame) -> None:
    """The first table brings the header, and the byte order mark without which Excel garbles accents."""
    is_first = not file.tell()
    safe = table.assign(**{name: _as_text(table[name]) for name in table.select_dtypes(exclude="number")})
    header = is_first and _as_text(table.columns.to_series()).tolist()
    text = safe.to_csv(index=False, header=header, float_format="%.6g", lineterminator="\r\n")
    file.write(text.encode("utf-8-sig" if is_first else "utf-8"))


def write_csv(path: Path, table: pd.DataFrame) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        append_csv(file, table)


def _as_text(words: pd.Series) -> pd.Series:
    words = words.astype("str")
    return words.mask(words.str.match(FORMULA) & ~words.str.fullmatch(_HARMLESS), "'" + words)
