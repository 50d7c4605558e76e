"""Forests as single members, judged by the trees that did not see each row."""

from dataclasses import dataclass

import numpy as np

from comite.core.arrays import Floats, blocks
from comite.core.members import Members
from comite.core.rows import Rows

DOUBT = 0.03  # added to a share of the trees before its logarithm, since a share of zero is no proof


@dataclass(frozen=True)
class Average:
    trees: Members

    def __call__(self, rows: Rows) -> Floats:
        return np.log(self.trees.probabilities(rows).mean(axis=1) + DOUBT)

    def out_of_bag(self, rows: Rows, samples: Floats, n_classes: int) -> Floats:
        """Scores for the first training rows. `samples` is trees by training rows."""
        unseen = samples[:, : len(rows)].T == 0
        shares = unseen / np.maximum(unseen.sum(axis=1, keepdims=True), 1)
        means = [
            np.einsum("rt,rtc->rc", shares[part], self.trees.probabilities(rows[part]))
            for part in blocks(len(rows), 2**22 // (len(samples) * n_classes))
        ]
        return np.log(np.concatenate(means) + DOUBT)
