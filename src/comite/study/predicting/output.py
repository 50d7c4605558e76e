"""The file of predictions, and the record of their lineage beside it."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from comite.core.arrays import Floats
from comite.errors import ComiteError
from comite.study.artifacts import replacing, write_json
from comite.study.hashes import file_hash
from comite.study.spreadsheets import FORMULA

# A lone sign and a signed number, such as the labels + and -1, are no formulas.
_HARMLESS = r"[+-][0-9.,]*"


def lineage_path(output: Path) -> Path:
    return output.with_suffix(".lineage.json")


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


def answers_table(
    others: pd.DataFrame, probabilities: Floats, classes: pd.Index, unusual: pd.DataFrame
) -> pd.DataFrame:
    """`others` has the file's columns that are not attributes, such as names, by the file's line numbers."""
    marks = np.full(len(others), "", object)
    for name, cells in unusual.items():
        marks[cells.to_numpy()] += f"; {name}"
    places = {"row": np.arange(len(others)) + 1, "line": others.index}
    answers = {
        "predicted": classes[probabilities.argmax(axis=1)],
        **{f"probability {label}": column for label, column in zip(classes, probabilities.T, strict=True)},
        "unusual": [mark[2:] for mark in marks],
    }
    kept: dict[str, Any] = {}
    for name, column in others.items():
        while name in places or name in answers or name in kept:
            name = f"{name} (input)"
        kept[str(name)] = column.array
    return pd.DataFrame(places | kept | answers)


def write_predictions(output: Path, table: pd.DataFrame, lineage: dict[str, Any]) -> None:
    safe = table.assign(**{name: _as_text(table[name]) for name in table.select_dtypes(exclude="number")})
    header = _as_text(table.columns.to_series()).tolist()
    with replacing(output) as partial:
        # Without the byte order mark, Excel garbles accents.
        safe.to_csv(
            partial,
            index=False,
            header=header,
            float_format="%.6g",
            encoding="utf-8-sig",
            lineterminator="\r\n",
        )
        written = {"file": output.name, "md5": file_hash(partial), "rows": len(table)}
        write_json(lineage_path(output), {"output": written, **lineage})


def _as_text(words: pd.Series) -> pd.Series:
    words = words.astype("str")
    return words.mask(words.str.match(FORMULA) & ~words.str.fullmatch(_HARMLESS), "'" + words)
