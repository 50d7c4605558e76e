"""One fold of a base: what models may learn from, what they are asked, and how their answers are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from comite.core.arrays import Bools, Floats, Ints
from comite.core.diversity import disagreement, double_fault, entropy
from comite.core.rows import Rows, Schema, encode_labels
from comite.core.training import TrainingSet
from comite.tables.spec import LABEL

Tables = dict[str, pa.Table]


class Answers(NamedTuple):
    probabilities: Floats  # test rows by the classes of the training rows
    sizes: Ints | int  # the members that had a say


class Base(NamedTuple):
    attributes: Any
    labels: Ints
    n_classes: int

    @classmethod
    def of(cls, frame: pd.DataFrame) -> "Base":
        """Attributes become an array if all are numeric, which is much quicker to send and to cut."""
        attributes, labels = frame.drop(columns=LABEL), frame[LABEL].array
        if all(dtype.kind == "f" for dtype in attributes.dtypes):
            attributes = np.ascontiguousarray(attributes)
        return cls(attributes, labels.codes, len(labels.categories))


@dataclass(frozen=True)
class Fold:
    base: Base
    is_test: Bools
    repeat: int
    number: int
    seed: int
    stored: Tables  # this fold's part of earlier stages' outputs

    @cached_property
    def training(self) -> Any:
        return self.base.attributes[~self.is_test]

    @cached_property
    def test(self) -> Any:
        return self.base.attributes[self.is_test]

    @cached_property
    def _encoded(self) -> tuple[Schema, Rows]:
        return Schema.learn(self.training)

    @cached_property
    def encoded(self) -> TrainingSet:
        """The training rows, as an estimator's `fit` encodes them."""
        rows = self._encoded[1]
        classes, y = encode_labels(self.base.labels[~self.is_test], len(rows))
        return TrainingSet(rows, y, classes)

    @cached_property
    def queries(self) -> Rows:
        return self._encoded[0].encode(self.test)

    def fit(self, estimator: Any) -> Any:
        return estimator.fit(self.training, self.base.labels[~self.is_test])

    def hits(self, votes: Ints) -> Bools:
        """Test rows by members: whether each vote is right."""
        return self.encoded.classes[votes] == self.base.labels[self.is_test, None]

    def diversity(self, votes: Ints) -> dict[str, float]:
        hits = self.hits(votes)
        return {measure.__name__: measure(hits) for measure in (disagreement, double_fault, entropy)}

    def ceiling(self, votes: Ints) -> Answers:
        """An oracle's answers: the true class wherever some vote is right, else the last vote."""
        hits = self.hits(votes)
        picked = votes[np.arange(len(votes)), np.where(hits.any(axis=1), hits.argmax(axis=1), -1)]
        return Answers(np.eye(len(self.encoded.classes))[picked], votes.shape[1])

    def table(self, rows: Sequence[dict[str, Any]]) -> pa.Table:
        """A few rows about this fold."""
        return pa.Table.from_pylist([{"repeat": self.repeat, "fold": self.number, **row} for row in rows])

    def predictions(self, answers: dict[str, Answers]) -> pa.Table:
        """One row for each method and test row. Classes are positions among all those of the base."""
        rows, classes = np.flatnonzero(self.is_test).astype(np.int32), self.encoded.classes.astype(np.int32)
        stacked = np.concatenate([own.probabilities for own in answers.values()])
        probabilities = np.zeros((self.base.n_classes, len(stacked)), np.float32)
        probabilities[classes] = stacked.T
        methods = np.arange(len(answers), dtype=np.int8).repeat(len(rows))
        columns = {
            "method": pa.DictionaryArray.from_arrays(methods, list(answers)),
            "repeat": np.full(len(stacked), self.repeat, np.int16),
            "fold": np.full(len(stacked), self.number, np.int16),
            "row": np.tile(rows, len(answers)),
            "truth": np.tile(self.base.labels[rows].astype(np.int32), len(answers)),
            "predicted": classes[stacked.argmax(axis=1)],
            "size": np.concatenate([np.full(len(rows), own.sizes, np.int16) for own in answers.values()]),
        }
        return pa.table(columns | {f"p{c}": column for c, column in enumerate(probabilities)})
