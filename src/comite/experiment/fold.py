"""One split of a base: what methods may learn from, what they are asked, and how their answers are kept."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from comite.core.arrays import Bools, Floats, Ints
from comite.core.diversity import disagreement, double_fault, entropy
from comite.core.rows import Rows, Schema
from comite.core.training import TrainingSet, check_codes
from comite.experiment.dataset import Dataset
from comite.experiment.splits import Split
from comite.tables.features import Features

Tables = dict[str, pa.Table]


class Answers(NamedTuple):
    probabilities: Floats  # test rows by the classes of the base
    sizes: Ints | int  # the members that had a say


@dataclass(frozen=True)
class Fold:
    data: Dataset
    split: Split
    seed: int
    stored: Tables  # this fold's part of earlier stages' outputs

    def __str__(self) -> str:
        return f"fold {self.split.fold} of repeat {self.split.repeat}"

    @cached_property
    def training(self) -> Dataset:
        return self.data.part(self.split.training)

    @cached_property
    def test(self) -> Dataset:
        return self.data.part(self.split.test)

    @property
    def encoded(self) -> TrainingSet:
        """The training rows, as the `fit` of an estimator of ours encodes them."""
        return self._encoded[0]

    @property
    def queries(self) -> Rows:
        """The test rows likewise."""
        return self._encoded[1]

    @cached_property
    def _encoded(self) -> tuple[TrainingSet, Rows]:
        data = self.training
        classes, y = np.unique(data.labels, return_inverse=True)
        features, table = Features.learn(data.attributes, y, groups=data.groups)
        schema, rows = Schema.learn(table)
        ties = check_codes("groups", data.groups, len(y)), check_codes("times", data.times, len(y), True)
        queries = schema.encode(features(self.test.attributes))
        return TrainingSet(rows, y.astype(np.int32), classes, None, *ties), queries

    def answers(self, probabilities: Floats, sizes: Ints | int) -> Answers:
        """From probabilities of the training rows' classes, which may be fewer than the base's."""
        widened = np.zeros((len(probabilities), len(self.data.classes)))
        widened[:, self.encoded.classes] = probabilities
        return Answers(widened, sizes)

    def hits(self, votes: Ints) -> Bools:
        """Test rows by members: whether each vote is right."""
        return self.encoded.classes[votes] == self.test.labels[:, None]

    def diversity(self, votes: Ints) -> dict[str, float]:
        hits = self.hits(votes)
        return {measure.__name__: measure(hits) for measure in (disagreement, double_fault, entropy)}

    def ceiling(self, votes: Ints) -> Answers:
        """An oracle's answers: the true class wherever some vote is right, else the last vote."""
        hits = self.hits(votes)
        picked = votes[np.arange(len(votes)), np.where(hits.any(axis=1), hits.argmax(axis=1), -1)]
        return self.answers(np.eye(len(self.encoded.classes))[picked], votes.shape[1])

    def table(self, rows: Sequence[dict[str, Any]]) -> pa.Table:
        """A few rows about this fold."""
        place = {"repeat": self.split.repeat, "fold": self.split.fold}
        return pa.Table.from_pylist([place | row for row in rows])

    def predictions(self, answers: dict[str, Answers], labels: dict[str, Ints]) -> pa.Table:
        """One row for each method and test row."""
        rows, stacked = self.split.test, np.concatenate([own.probabilities for own in answers.values()])
        sizes = np.concatenate([np.broadcast_to(own.sizes, len(rows)) for own in answers.values()])
        columns = {
            "method": pa.array(list(answers)).take(np.arange(len(answers)).repeat(len(rows))),
            "repeat": np.full(len(stacked), self.split.repeat, np.int16),
            "fold": np.full(len(stacked), self.split.fold, np.int16),
            "row": np.tile(rows.astype(np.int32), len(answers)),
            "truth": np.tile(self.data.labels[rows].astype(np.int32), len(answers)),
            "predicted": np.concatenate([labels[method] for method in answers]).astype(np.int32),
            "size": sizes.clip(0, 2**15 - 1).astype(np.int16),
        }
        return pa.table(columns | {f"p{c}": own for c, own in enumerate(stacked.T.astype(np.float32, "C"))})
