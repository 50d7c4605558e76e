"""Label one file with a model, and measure how its rows and its labels compare with the base's."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
from pydantic import ValidationError

from comite.core.arrays import Floats, Ints, blocks
from comite.errors import ComiteError
from comite.experiment.goals import Goal
from comite.experiment.metrics import METRICS, Answered
from comite.models.columns import spelt_as
from comite.models.model import Model
from comite.models.reasons import DRAWS, top_reasons
from comite.models.unusual import refuse_other_units, unusual_cells
from comite.study.predicting.output import answer_columns, append_csv, marks, side_by_side
from comite.study.predicting.parts import Part, read_parts
from comite.study.progress import Progress
from comite.tables.drift import find_drift
from comite.tables.reading import Reading
from comite.tables.spelling import fold
from comite.tables.suite import Suite

_BLOCK = 20_000  # rows between two reports of progress
_SAMPLE_ROWS, _SAMPLE_CELLS = 20_000, 2**22  # that drift is measured on
_SAVED_AS = ("separator", "sheet", "header", "names", "decimal", "all_rows")


@dataclass
class Scoring:
    """Writes one output row for each input row, and keeps only a sample of their attributes."""

    model: Model
    suite: Suite | None
    reasons: bool = False
    kept_row: int | None = None  # from 1
    n_rows: int = 0
    n_unusual: int = 0
    notes: list[str] = field(default_factory=list)
    unusual: pd.Series = field(default_factory=lambda: pd.Series(dtype=int))  # cells, by attribute
    kept: pd.DataFrame | None = None
    _sample: pd.DataFrame | None = None  # indexed by random keys
    _labels: list[Ints] = field(default_factory=list)
    _labelled: list[tuple[Ints, Ints, Floats]] = field(default_factory=list)  # truth, label, probabilities
    _n_strange: int = 0  # rows of a class that the base lacks

    def run(self, path: Path, options: dict[str, Any], output: BinaryIO, say: Callable[[str], None]) -> None:
        size = max(_BLOCK // (DRAWS * self.model.n_features_in_), 16) * 8 if self.reasons else _BLOCK
        encoding = self.model.lineage["reading"].get("encoding")
        with Progress(say, 0, "rows") as progress:
            for part in read_parts(path, self.model.columns, _reading(self.model, options), encoding):
                rows = part.attributes.set_axis(part.attributes.index + self.n_rows)
                read = self.n_rows + len(rows)  # before the last part, the total is a round estimate
                progress.total = (
                    max(round(int(read / part.progress), -4), read) if part.progress < 1 else read
                )
                self.notes += [note for note in part.notes if note not in self.notes]
                self._keep_sample(rows)
                if part.progress == 1:
                    refuse_other_units(self._sampled(), self.model, self.suite)
                truth = self._truth(part)
                for block in blocks(len(rows), size):
                    append_csv(output, self._label(rows.iloc[block], part.others.iloc[block], truth[block]))
                    progress.advance(block.stop - block.start)

    def findings(self, goal: Goal) -> dict[str, Any]:
        """Free of cell values, but for the names of the classes."""
        model, labels = self.model, np.concatenate(self._labels)
        asked = labels[:: 1 + len(labels) // _SAMPLE_ROWS]
        drift = find_drift(model.profile, self._sampled(), model.label_shares, asked, [model.lineage["time"]])
        truth, given, probabilities = map(np.concatenate, zip(*self._labelled, strict=True))
        exact = probabilities / probabilities.sum(axis=1, keepdims=True, dtype=np.float64)
        answered = Answered(truth, given, exact, goal.position, np.array(goal.class_costs))
        score = float(METRICS[goal.metric].function(answered)) if len(truth) else np.nan
        shares = np.bincount(labels, minlength=len(model.classes)) / len(labels)
        return {
            "rows": self.n_rows,
            "drifted": [name for name, shift in drift.columns.items() if shift.drifted],
            "score": None if np.isnan(score) else round(score, 6),
            "metric": goal.metric,
            "accuracy": round(float(np.mean(truth == given)), 6) if len(truth) else None,
            "labelled": len(truth),
            "other_classes": self._n_strange,
            "predictions_drifted": drift.predictions.drifted,
            "rows_drifted": bool(drift.rows and drift.rows.drifted),
            "drift": [
                {"column": name, "distance": round(own.distance, 4), "measure": own.measure}
                | {"p": float(f"{own.p:.2g}"), "drifted": own.drifted}
                for name, own in drift.columns.items()
            ],
            "predicted": dict(zip(model.classes, shares.round(6).tolist(), strict=True)),
        }

    def _label(self, rows: pd.DataFrame, others: pd.DataFrame, truth: Ints) -> pd.DataFrame:
        model, unusual = self.model, unusual_cells(rows, self.model, self.suite)
        probabilities = model.probabilities(rows)
        labels = model.rule(probabilities).astype(np.int16)
        answers = answer_columns(model.classes, labels, probabilities) | {"unusual": marks(unusual)}
        if self.reasons:
            answers |= top_reasons(rows, model.contributions(rows, labels))
        if self.kept_row and self.kept_row - 1 in rows.index:
            self.kept = rows.loc[[self.kept_row - 1]]
        self.n_rows += len(rows)
        self.n_unusual += int(unusual.any(axis=1).sum())
        self.unusual = self.unusual.add(unusual.sum(), fill_value=0).astype(int)
        self._labels.append(labels)
        self._labelled.append(
            (truth[truth >= 0], labels[truth >= 0], probabilities[truth >= 0].astype(np.float32))
        )
        return side_by_side({"row": rows.index + 1, "line": others.index}, others, answers)

    def _truth(self, part: Part) -> Ints:
        """Each row's class, or -1. Where the base names no target, a last column of its classes is that."""
        columns, classes = self.model.columns, self.model.classes
        names = [name for name in part.others if fold(name) == fold(columns.target or part.last_column)]
        if names:
            words = spelt_as(classes, part.others[names[0]], columns.missing, columns.literal)
            truth = pd.Index(classes).get_indexer(words).astype(np.int16)
            if not (n_strange := int(words.count() - (truth >= 0).sum())) or columns.target:
                self._n_strange += n_strange
                return truth
        return np.full(len(part.others), -1, np.int16)

    def _keep_sample(self, rows: pd.DataFrame) -> None:
        keyed = rows.set_axis(np.random.default_rng(self.n_rows).random(len(rows)))
        both = keyed if self._sample is None else pd.concat([self._sample, keyed])
        most = min(_SAMPLE_ROWS, _SAMPLE_CELLS // rows.shape[1])
        both = both.sort_index().head(most) if len(both) > most else both
        self._sample = both.astype(dict.fromkeys(rows.select_dtypes("category"), "category"))

    def _sampled(self) -> pd.DataFrame:
        assert self._sample is not None
        return self._sample.reset_index(drop=True)


def score_file(
    start: Callable[[], Scoring],
    path: Path,
    options: dict[str, Any],
    output: BinaryIO,
    say: Callable[[str], None],
) -> Scoring:
    """A file that cannot be read with its own `options` may be saved as its base was."""
    try:
        (scoring := start()).run(path, options, output, say)
        return scoring
    except ComiteError:
        saved, tried = scoring.model.lineage["reading"], [options]
        for keys in (_SAVED_AS, (*_SAVED_AS, "encoding")):  # the encoding last, since it would garble UTF-8
            lent = {key: saved[key] for key in keys if key in saved and key not in options}
            if (both := options | lent) in tried:
                continue
            tried.append(both)
            output.seek(0)
            output.truncate()
            with suppress(ComiteError):
                (scoring := start()).run(path, both, output, say)
                scoring.notes.append(f"Read the file with its base's options: {', '.join(lent)}.")
                return scoring
        raise


def _reading(model: Model, options: dict[str, Any]) -> Reading:
    """Words mean what they meant in the base. How the new file was saved is its own affair."""
    words = {key: (*getattr(model.columns, key), *options.get(key, ())) for key in ("missing", "literal")}
    try:
        return Reading.model_validate(options | words)
    except ValidationError as error:
        fault = error.errors()[0]
        raise ComiteError(f"--{fault['loc'][0]}: {fault['msg']}") from None
