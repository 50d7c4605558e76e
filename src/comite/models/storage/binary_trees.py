"""scikit-learn's trees, forests and histogram boosting as plain arrays.

Their own state is tied to one version of scikit-learn, and its compiled code would follow a damaged index.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import issparse
from scipy.special import expit, softmax

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import kernel
from comite.models.storage.soundness import has, require

_TREES = ("DecisionTreeClassifier", "ExtraTreeClassifier")
_FORESTS = ("RandomForestClassifier", "ExtraTreesClassifier")


@dataclass(frozen=True, eq=False)
class BinaryTrees:
    """Predicts as the estimator did. Each tree adds its leaf's `values` to the scores, from its `offset`."""

    roots: Ints
    offsets: Ints
    features: Ints  # of each node; -1 at a leaf
    thresholds: Floats
    children: Ints  # nodes by two; a leaf's first is its row of `values`
    missing_goes_left: Bools
    values: Floats
    baseline: Floats | None  # of boosting's log odds; None where trees are averaged
    classes_: Array
    n_features_in_: int
    names: Array | None = None

    def __post_init__(self) -> None:
        n_nodes, splits, children = len(self.features), self.features >= 0, self.children
        n_scores = len(self.classes_ if self.baseline is None else self.baseline)
        require(
            has(self.roots, "i8", (None,), 0, n_nodes)
            and has(self.values, "f8", (None, None))
            and has(self.offsets, "i8", self.roots.shape, 0, n_scores - self.values.shape[1] + 1)
            and has(self.features, "i4", (n_nodes,), -1, self.n_features_in_)
            and has(self.thresholds, "f8", (n_nodes,))
            and has(self.missing_goes_left, "?", (n_nodes,))
            and has(children, "i4", (n_nodes, 2), 0, n_nodes)
            and (children[splits] > np.flatnonzero(splits)[:, None]).all()
            and (children[~splits] < len(self.values)).all(),
            "the nodes do not form trees",
        )

    @property
    def feature_names_in_(self) -> Array:
        if self.names is None:
            raise AttributeError("feature_names_in_")
        return self.names

    def predict_proba(self, X: Any) -> Floats:
        precision = np.float32 if self.baseline is None else np.float64  # as in scikit-learn
        values = np.asarray(X.toarray() if issparse(X) else X, precision).astype(np.float64, order="C")
        if values.shape[1:] != (self.n_features_in_,):
            raise ValueError(
                f"X has the shape {values.shape}, but the trees take {self.n_features_in_} columns."
            )
        start = np.zeros(len(self.classes_)) if self.baseline is None else self.baseline
        scores = np.tile(start.astype(np.float64), (len(values), 1))
        nodes = self.features, self.thresholds, self.children, self.missing_goes_left
        _add_leaves(self.roots, self.offsets, *nodes, self.values, values, scores)
        if self.baseline is None:
            return scores / len(self.roots)
        return softmax(scores, axis=1) if len(start) > 1 else np.hstack([1 - expit(scores), expit(scores)])

    def predict(self, X: Any) -> Array:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def standing_in_for(estimator: Any) -> Any:
    """Anything else comes back as it is."""
    name, is_sklearns = type(estimator).__name__, type(estimator).__module__.startswith("sklearn.")
    if not (is_sklearns and isinstance(getattr(estimator, "classes_", None), np.ndarray)):
        return estimator
    if name in (*_TREES, *_FORESTS):
        trees = [_averaged(own.tree_) for own in (estimator.estimators_ if name in _FORESTS else [estimator])]
        return _joined(estimator, trees, np.zeros(len(trees), np.int64), None)
    if name == "HistGradientBoostingClassifier" and estimator.is_categorical_ is None:
        trees = [_boosted(own.nodes) for step in estimator._predictors for own in step]
        baseline = estimator._baseline_prediction.ravel()
        return _joined(estimator, trees, np.arange(len(trees)) % len(baseline), baseline)
    return estimator


Tree = tuple[Array, ...]  # features, thresholds, children, missing_goes_left, values


def _averaged(tree: Any) -> Tree:
    children = np.column_stack([tree.children_left, tree.children_right])
    return tree.feature.clip(-1), tree.threshold, children, tree.missing_go_to_left, tree.value[:, 0]


def _boosted(nodes: Array) -> Tree:
    features = np.where(nodes["is_leaf"], -1, nodes["feature_idx"].astype(np.int64))
    children = np.column_stack([nodes["left"], nodes["right"]]).astype(np.int64)
    return features, nodes["num_threshold"], children, nodes["missing_go_to_left"], nodes["value"][:, None]


def _joined(estimator: Any, trees: list[Tree], offsets: Ints, baseline: Floats | None) -> BinaryTrees:
    sizes = np.array([len(tree[0]) for tree in trees])
    roots = sizes.cumsum() - sizes
    features, thresholds, children, missing = (np.concatenate([tree[i] for tree in trees]) for i in range(4))
    children += np.repeat(roots, sizes)[:, None]
    children[features < 0] = np.arange(np.count_nonzero(features < 0))[:, None]
    return BinaryTrees(
        roots,
        offsets,
        features.astype(np.int32),
        thresholds,
        children.astype(np.int32),
        missing.astype(bool),
        np.concatenate([tree[4][tree[0] < 0] for tree in trees]),
        baseline,
        estimator.classes_,
        estimator.n_features_in_,
        getattr(estimator, "feature_names_in_", None),
    )


@kernel
def _add_leaves(
    roots: Ints,
    offsets: Ints,
    features: Ints,
    thresholds: Floats,
    children: Ints,
    missing_goes_left: Bools,
    values: Floats,
    rows: Floats,
    scores: Floats,
) -> None:
    for tree in range(len(roots)):
        for row in range(len(rows)):
            node = np.uint64(roots[tree])
            while features[node] >= 0:
                value = rows[row, np.uint32(features[node])]
                right = not missing_goes_left[node] if np.isnan(value) else value > thresholds[node]
                node = np.uint64(children[node, np.uint8(right)])
            for c in range(values.shape[1]):
                scores[row, offsets[tree] + c] += values[children[node, 0], c]
