"""Label a new file with a model that is fitted afresh from the versioned base, parameters and seed."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from comite.errors import ComiteError
from comite.study import project
from comite.study.artifacts import read_parquet
from comite.study.hashes import file_hash
from comite.study.methods import make_estimator
from comite.study.params import Params
from comite.study.predicting.checks import unusual_cells
from comite.study.predicting.explanation import explain_row
from comite.study.predicting.model import Choice, origin
from comite.study.predicting.output import answers_table, check_output, lineage_path, write_predictions
from comite.tables.columns import fold
from comite.tables.matching import read_like
from comite.tables.reading import Reading
from comite.tables.spec import LABEL
from comite.tables.suite import load_suite


def label_file(
    root: Path,
    params: Params,
    choice: Choice,
    file: Path,
    options: dict[str, Any],
    output: Path,
    explain: int | None,
) -> Iterator[str]:
    """Write the predictions and their lineage, and yield what to tell the user."""
    lineage = origin(root, params, choice)
    base = read_parquet(root / project.ingested(choice.base))
    table, rows = read_like(file, base, _reading(params.ingest[choice.base], options))
    check_output(output, file)
    if explain is not None and explain > len(rows):
        raise ComiteError(f"There is no row {explain} to explain: {file.name} has {len(rows):,}.")
    suite = root / "expectations" / f"{choice.base}.yaml"
    unusual = unusual_cells(rows, base, load_suite(suite), choice.base)
    lineage["input"] = {"file": file.name, "md5": file_hash(file), "options": options, "notes": table.notes}
    lineage["expectations"] = file_hash(suite)
    yield from table.notes
    yield from _about_unusual(unusual)
    yield _about_model(choice, len(base))

    model = make_estimator(params, choice.study, choice.method, choice.seed)
    labels = base[LABEL].cat  # codes, as in a study, so that a tie goes to the same class
    model.fit(base.drop(columns=LABEL), labels.codes.to_numpy())
    attributes = set(map(fold, rows))
    others = table.frame[[name for name in table.frame if fold(name) not in attributes]]
    answers = answers_table(others, model.predict_proba(rows), labels.categories, unusual)
    write_predictions(output, answers, lineage)
    yield f"Wrote the labels to {output}, and their lineage to {lineage_path(output).name}."
    if explain is not None:
        label = answers["predicted"].iloc[explain - 1]
        probability = answers[f"probability {label}"].iloc[explain - 1]
        yield f"\nRow {explain} is {label!r}, with probability {probability:.3f}."
        yield explain_row(model, rows.iloc[[explain - 1]], base, unusual.iloc[explain - 1])


def _reading(spec: Any, options: dict[str, Any]) -> Reading:
    """Words mean what they meant in the base. How the new file was saved is its own affair."""
    words = {key: (*getattr(spec, key, ()), *options.get(key, ())) for key in ("missing", "literal")}
    try:
        return Reading.model_validate(options | words)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ComiteError(f"--{fault['loc'][0]}: {fault['msg']}") from None


def _about_unusual(unusual: pd.DataFrame) -> Iterator[str]:
    counts = unusual.sum()
    if counts.any():
        worst = counts[counts > 0].nlargest(5)
        yield (
            f"Unexpected values are in {unusual.any(axis=1).sum():,} of {len(unusual):,} rows, "
            f"most in {', '.join(f'{name!r} ({count:,})' for name, count in worst.items())}. "
            "The column `unusual` marks them."
        )


def _about_model(choice: Choice, n_rows: int) -> str:
    figure = "not evaluated" if choice.accuracy is None else f"{choice.accuracy:.2f}% right"
    method = f"{choice.method} ({figure} in the study {choice.study})"
    return f"Fitting {method} on all {n_rows:,} rows of {choice.base}."
