"""What all estimators share: checking and encoding, and answering in blocks of bounded size."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Tags

from comite.core.arrays import Array, Bools, Floats, Ints, blocks
from comite.core.members import Members
from comite.core.rows import Rows, Schema, encode_labels
from comite.core.threads import in_threads
from comite.core.training import TrainingSet, check_codes, check_weights
from comite.core.vote import Ballot, answer, ballot


class Classifier(ClassifierMixin, BaseEstimator):
    """Takes arrays and DataFrames, with nominal columns, missing values and any labels.

    A subclass fills in `_fit` and `_probabilities`, and sees only `Rows` and class positions.
    """

    classes_: Array
    schema_: Schema

    def fit(self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None) -> Self:
        """Rows held out to judge a member share none of `groups` with its own rows, and have later `times`.

        A row whose weight is zero is left out.
        """
        with self._learning(X, y, sample_weight, groups, times) as training:
            self._fit(training)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """Rows by `classes_`. The largest is always `predict`'s answer."""
        rows = self._encode(X)
        size = self._block_size()
        if rows.is_sparse:  # some members write a block's cells out
            size = min(size, max(16, 2**23 // self.n_features_in_))
        if len(rows) <= size:
            return self._probabilities(rows)
        parts = (rows[block] for block in blocks(len(rows), size))
        n_jobs = getattr(self, "n_jobs", None)
        return np.concatenate(in_threads(self._probabilities, parts, n_jobs, self._progress("Predicting")))

    def predict(self, X: Any) -> Array:
        positions = self.predict_proba(X).argmax(axis=1)
        return self.classes_[positions]

    def _fit(self, training: TrainingSet) -> None:
        raise NotImplementedError

    def _probabilities(self, rows: Rows) -> Floats:
        raise NotImplementedError

    def _block_size(self) -> int:
        return 2048

    def _progress(self, name: str) -> str | None:
        return name if getattr(self, "verbose", False) else None

    @contextmanager
    def _learning(
        self, X: Any, y: Any, sample_weight: Any = None, groups: Any = None, times: Any = None
    ) -> Iterator[TrainingSet]:
        """A fit that fails leaves the estimator unfitted, never with old members and new classes."""
        self._forget()
        try:
            yield self._training_set(X, y, sample_weight, groups, times)
        except BaseException:
            self._forget()
            raise

    def _forget(self) -> None:
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _training_set(self, X: Any, y: Any, sample_weight: Any, groups: Any, times: Any) -> TrainingSet:
        schema, rows = Schema.learn(X)
        classes, positions = encode_labels(y, len(rows))
        weights = check_weights(sample_weight, len(rows))
        groups, times = check_codes("groups", groups, len(rows)), check_codes("times", times, len(rows), True)
        if weights is not None and not weights.all():  # they must shape no scale, category or class either
            self.counted_rows_ = kept = np.flatnonzero(weights)
            rest = [None if own is None else own[kept] for own in (weights, groups, times)]
            return self._training_set(rows[kept].given, classes[positions[kept]], *rest)
        self.classes_, self.schema_, self.n_features_in_ = classes, schema, len(schema.n_categories)
        if schema.names is not None and pd.api.types.infer_dtype(schema.names) == "string":
            self.feature_names_in_ = schema.names.to_numpy(object)
        weights = None if weights is None or (weights == 1).all() else weights
        return TrainingSet(rows, positions, classes, weights, groups, times)

    def _encode(self, X: Any) -> Rows:
        if not hasattr(self, "schema_"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit first.")
        return self.schema_.encode(X, type(self).__name__)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


class Explanation(NamedTuple):
    """How a committee answered. Members are numbered as in the pool, one group after another."""

    votes: Array  # queries by members, in the user's labels
    weights: Floats  # queries by members; 0 for a member that was not chosen
    competences: Floats | None = None  # queries by members
    neighbours: Ints | None = None  # queries by neighbours, as positions among the rows given to `fit`
    distances: Floats | None = None  # queries by neighbours


class Committee(Classifier):
    """A classifier that answers by weighing its members' votes. By default the weights are fixed."""

    members_: Members
    weights_: Floats
    fusion: str = "vote"

    def votes(self, X: Any) -> Array:
        """Rows by members: the label that each member gives."""
        rows = self._encode(X)
        return self.classes_[self.members_.votes(rows)]

    def hits(self, X: Any, y: Any) -> Bools:
        """Rows by members: whether each member is right. The oracle and the diversity measures take this."""
        votes = self.votes(X)
        labels, positions = encode_labels(y, len(votes))
        if isinstance(labels[0], str) != isinstance(self.classes_[0], str):
            raise ValueError(
                f"Mix of label input types: fit saw ones like {self.classes_[0]!r}, but y has {labels[0]!r}."
            )
        return votes == labels[positions, None]

    def explain(self, X: Any) -> Explanation:
        """Each member's vote and weight for each row; for a selector, competences and neighbours too."""
        votes, weights, competences = self._ballot(self._encode(X))
        return Explanation(self.classes_[votes], weights, competences)

    def _ballot(self, rows: Rows) -> Ballot:
        return ballot(self.members_.votes(rows), self.weights_)

    def _probabilities(self, rows: Rows) -> Floats:
        return answer(
            self._ballot(rows), len(self.classes_), self.fusion, lambda: self.members_.probabilities(rows)
        )

    def _block_size(self) -> int:
        # Small blocks stay in the processor's cache.
        return min(1024, max(16, 2**22 // (len(self.members_) * len(self.classes_))))


def check_count(name: str, value: Any, least: int = 1) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}.")
    return int(value)


def check_flag(name: str, value: Any) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def check_share(name: str, value: Any) -> float:
    if not isinstance(value, Real) or not 0 < float(value) < 1:
        raise ValueError(f"{name} must be a share between 0 and 1, not {value!r}.")
    return float(value)


def check_choice(name: str, value: Any, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
    return value
