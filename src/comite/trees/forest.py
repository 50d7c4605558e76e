"""Trained trees: the answers that they give, and the plain arrays that they are stored as."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from comite.core.arrays import Array, Floats, Ints
from comite.trees.builder import LEAF
from comite.trees.cells import dense_blocks
from comite.trees.descend import Trees, answer

if TYPE_CHECKING:
    from comite.core.rows import Rows

NODE = np.dtype(
    [
        ("feature", np.int32),
        ("first", np.int32),  # child, counted from the tree's root
        ("n_children", np.int32),
        ("branch", np.int32),  # of the parent: 0 or 1, a category, or `GAPS`
        ("threshold", np.float64),
        ("label", np.int32),  # its largest class
        ("n_counts", np.int32),
        ("weight", np.float64),
    ]
)
COUNT = np.dtype([("label", np.int32), ("weight", np.float64)])

_STORED = ("feature", "n_children", "branch", "threshold", "label", "n_counts", "weight")
_KINDS = {name: NODE[name] for name in _STORED} | {
    "tree_size": np.dtype(np.int32),
    "count_label": COUNT["label"],
    "count_weight": COUNT["weight"],
}


@dataclass(frozen=True)
class Forest:
    """Tree `t` is `nodes[ends[t]:ends[t + 1]]`, level by level.

    `counts` has, node after node, the weight of each class that is present. A numeric split never answers,
    so it has none.
    """

    nodes: Array
    ends: Ints
    counts: Array
    n_classes: int

    def __len__(self) -> int:
        return len(self.ends) - 1

    def votes(self, rows: "Rows") -> Ints:
        """Rows by trees: each tree's most probable class, the first on a tie."""
        votes = np.empty((len(rows), len(self)), np.int32)
        for block, values in dense_blocks(rows.matrix):
            answer(self._trees, values, rows.n_categories, votes[block], np.empty((0, 0, 0)))
        return votes

    def probabilities(self, rows: "Rows") -> Floats:
        """Rows by trees by classes."""
        probabilities = np.empty((len(rows), len(self), self.n_classes))
        for block, values in dense_blocks(rows.matrix):
            answer(self._trees, values, rows.n_categories, np.empty((0, 0), np.int32), probabilities[block])
        return probabilities

    @cached_property
    def _count_starts(self) -> Ints:
        return _ends(self.nodes["n_counts"])

    @property
    def _trees(self) -> Trees:
        return self.nodes, self.ends, self.counts, self._count_starts, self.n_classes

    def take(self, trees: Ints) -> "Forest":
        nodes, counts = _spans(self.ends, trees), _spans(self._count_starts[self.ends], trees)
        ends = _ends(np.diff(self.ends)[trees])
        return Forest(self.nodes[nodes], ends, self.counts[counts], self.n_classes)

    @staticmethod
    def join(forests: Sequence["Forest"]) -> "Forest":
        if len(forests) == 1:
            return forests[0]
        return Forest(
            _concatenate([forest.nodes for forest in forests]),
            _ends(np.concatenate([forest.ends[1:] - forest.ends[:-1] for forest in forests])),
            _concatenate([forest.counts for forest in forests]),
            forests[0].n_classes,
        )

    def to_arrays(self) -> dict[str, Array]:
        """One entry a node, but for `tree_size` and `count_*`. Files hold these, so they must not change."""
        arrays = {name: self.nodes[name] for name in _STORED} | {
            "tree_size": np.diff(self.ends),
            "count_label": self.counts["label"],
            "count_weight": self.counts["weight"],
        }
        return {name: array.astype(_KINDS[name]) for name, array in arrays.items()}

    @staticmethod
    def from_arrays(arrays: Mapping[str, Array], n_categories: Ints, n_classes: int) -> "Forest":
        """The inverse of `to_arrays`. Kernels check no bounds, so anything unsound raises ValueError here."""
        own = {name: _checked(arrays, name) for name in _KINDS}
        sizes = own["tree_size"]
        _require(len(sizes) > 0 and sizes.min() > 0, "a tree is empty")
        ends = _ends(sizes)
        _require(all(len(own[name]) == ends[-1] for name in _STORED), "the nodes do not fill the trees")
        n_counts = own["n_counts"].sum(dtype=np.int64)
        _require(n_counts == len(own["count_label"]) == len(own["count_weight"]), "counts are missing")
        nodes, counts = np.empty(ends[-1], NODE), np.empty(n_counts, COUNT)
        for name in _STORED:
            nodes[name] = own[name]
        counts["label"], counts["weight"] = own["count_label"], own["count_weight"]
        nodes["first"] = _first_children(nodes, ends)
        _check_nodes(nodes, counts, np.asarray(n_categories), n_classes)
        return Forest(nodes, ends, counts, int(n_classes))


def _concatenate(records: Sequence[Array]) -> Array:
    """As bytes, since NumPy would copy records field by field."""
    return np.concatenate([own.view(np.uint8) for own in records]).view(records[0].dtype)


def _ends(sizes: Ints) -> Ints:
    ends = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=ends[1:], dtype=np.int64)
    return ends


def _spans(ends: Ints, chosen: Ints) -> Ints:
    """The positions from `ends[i]` to `ends[i + 1]`, for each `i` that is chosen."""
    sizes = np.diff(ends)[chosen]
    return np.arange(sizes.sum()) + np.repeat(ends[:-1][chosen] - _ends(sizes)[:-1], sizes)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(f"The stored trees are damaged: {fault}.")


def _checked(arrays: Mapping[str, Array], name: str) -> Array:
    _require(name in arrays, f"there is no array {name!r}")
    array, kind = np.asarray(arrays[name]), _KINDS[name]
    _require(array.ndim == 1 and array.dtype.kind == kind.kind, f"{name!r} is not a list of {kind}")
    _require(np.isfinite(array).all() and np.array_equal(array, array.astype(kind)), f"{name!r} overflows")
    return array.astype(kind)


def _first_children(nodes: Array, ends: Ints) -> Ints:
    """Level by level, the children of successive splits follow one another."""
    n_children, splits, sizes = nodes["n_children"], nodes["feature"] != LEAF, np.diff(ends)
    _require(np.where(splits, n_children >= 2, n_children == 0).all(), "a node has too few or many children")
    before, roots = _ends(n_children), np.repeat(ends[:-1], sizes)
    first = before[:-1] - before[roots] + 1
    follow = (first > np.arange(len(nodes)) - roots)[splits].all()
    _require(follow and np.array_equal(np.diff(before[ends]), sizes - 1), "the nodes do not form trees")
    return np.where(splits, first, 0)


def _check_nodes(nodes: Array, counts: Array, n_categories: Ints, n_classes: int) -> None:
    feature = nodes["feature"]
    _require(np.all((feature >= LEAF) & (feature < len(n_categories))), "they test an unknown column")
    for own in (nodes, counts):
        _require(np.all((own["label"] >= 0) & (own["label"] < n_classes)), "they name an unknown class")
        _require(np.all(own["weight"] > 0), "a weight is not positive")
    numeric = np.append(n_categories == 0, False)[feature]
    _require(np.all(nodes["n_children"][numeric] == 2), "a cut has more than two sides")
    _require(np.all(nodes["n_counts"] >= ~numeric), "a node has no answer")
