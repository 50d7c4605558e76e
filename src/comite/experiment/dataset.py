"""A base as methods see it."""

from dataclasses import dataclass, replace

import pandas as pd

from comite.core.arrays import Ints
from comite.tables.spec import LABEL


@dataclass(frozen=True)
class Dataset:
    attributes: pd.DataFrame  # as ingested: numbers, categories, dates and text; ids, if any, are the index
    labels: Ints  # positions among `classes`
    classes: list[str]
    groups: Ints | None = None  # codes
    times: Ints | None = None  # ranks

    @classmethod
    def of(cls, base: pd.DataFrame, folds: pd.DataFrame) -> "Dataset":
        """`folds`, a study's table of folds, has the groups and times, and names the columns left out."""
        labels = base[LABEL].array
        attributes = base.drop(columns=[LABEL, *folds.attrs.get("left_out", ())]).copy()  # in few blocks
        groups, times = (folds[name].to_numpy() if name in folds else None for name in ("group", "time"))
        return cls(attributes, labels.codes, list(labels.categories), groups, times)

    def __len__(self) -> int:
        return len(self.labels)

    def part(self, rows: Ints) -> "Dataset":
        groups, times = (None if own is None else own[rows] for own in (self.groups, self.times))
        return Dataset(self.attributes.take(rows), self.labels[rows], self.classes, groups, times)

    def without(self, columns: list[str]) -> "Dataset":
        return replace(self, attributes=self.attributes.drop(columns=columns))

    def anonymous(self) -> "Dataset":
        """With no ids, which no model needs and no worker should get."""
        return replace(self, attributes=self.attributes.reset_index(drop=True))
