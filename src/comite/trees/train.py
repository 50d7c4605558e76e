"""Train a batch of trees on shared sorted columns, and pack them for prediction."""

from statistics import NormalDist

import numpy as np
from numpy.typing import DTypeLike

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import helper, kernel
from comite.trees.builder import BUD, LEAF, NODES, TreeBuilder
from comite.trees.columns import Columns
from comite.trees.entropy import xlogx_table
from comite.trees.forest import COUNT, NODE, Forest, concatenate
from comite.trees.gains import Tally
from comite.trees.grow import Workbench, grow
from comite.trees.prune import collapse, prune
from comite.trees.splits import Candidates, Rules


def train(
    columns: Columns, samples: Floats, rules: Rules, seeds: Array | None = None, masks: Bools | None = None
) -> Forest:
    """One tree for each row of `samples`, which weighs the training rows.

    `seeds` drive random trees. `masks`, trees by features, says which features each tree may use.
    """
    n_features, n_rows = columns.values.shape
    seeds = np.zeros(len(samples), np.uint64) if seeds is None else seeds
    masks = np.ones((len(samples), n_features), bool) if masks is None else masks
    rules = Rules(
        float(rules.min_leaf), float(rules.confidence), int(rules.features_a_split), rules.random_cuts
    )
    limit = (rules.confidence, NormalDist().inv_cdf(1 - rules.confidence) if rules.confidence else 0.0)

    batches: list[Forest] = []
    done, room = 0, 2
    while done < len(samples):
        # Untouched pages cost nothing, so it pays to be generous.
        n_nodes = room * min(n_rows + 16, 2**25 // columns.n_classes)
        tree = _builder(columns, n_nodes, room * 8 * n_rows)
        bench = _workbench(columns, room * n_rows + 1)
        extra, work = np.zeros((n_nodes, columns.n_classes + 1)), np.empty(n_nodes + 1, np.int64)
        n_packed = n_nodes * min(len(samples) - done, 1 + 2**20 // (n_nodes * columns.n_classes))
        packed, counts = np.empty(n_packed, NODE), np.empty(n_packed * columns.n_classes, COUNT)
        ends = np.zeros(len(samples) - done + 1, np.int64)
        batch = samples[done:], seeds[done:], masks[done:]
        n_trees, fits = _train(tree, columns, *batch, rules, limit, bench, extra, work, packed, counts, ends)
        nodes = concatenate([packed[: ends[n_trees]]])
        kept = concatenate([counts[: nodes["n_counts"].sum()]])
        batches.append(Forest(nodes, ends[: n_trees + 1], kept, columns.n_classes))
        done += n_trees
        room *= 1 if fits else 2
    return Forest.join(batches)


def _builder(columns: Columns, n_nodes: int, n_positions: int) -> TreeBuilder:
    n_rows, n_branches = len(columns.y), max(2, columns.n_categories.max())
    return TreeBuilder(
        nodes=np.empty(n_nodes, BUD),
        counts=np.empty((n_nodes, columns.n_classes)),
        rows=np.empty(n_positions, np.uint32),
        weights=np.empty(n_positions),
        used=np.zeros(2, np.int64),
        stack=np.empty(n_nodes, np.int64),
        branch_of=np.empty(n_rows, np.int32),
        cursors=np.empty(n_branches, np.int64),
        shares=np.empty(n_branches),
        spare_rows=np.empty(n_rows, np.uint32),
        spare_weights=np.empty(n_rows),
    )


def _workbench(columns: Columns, n_positions: int) -> Workbench:
    n_features, n_rows = columns.values.shape
    return Workbench(
        words=np.empty((n_features, n_positions), np.uint64),
        spare=np.empty(n_rows + 1, np.uint64),
        whole=_tally(columns, np.uint32, np.int64),
        fractional=_tally(columns, np.float64, np.float64),
        found=Candidates(
            gains=np.empty(n_features),
            ratios=np.empty(n_features),
            cuts=np.empty(n_features),
            in_mean=np.empty(n_features, bool),
            features=np.empty(n_features, np.uint32),
            classes=np.empty(columns.n_classes, np.uint32),
            table=xlogx_table(n_rows),
            chance=np.empty(1, np.uint64),
        ),
    )


def _tally(columns: Columns, weight: DTypeLike, sum_of_weights: DTypeLike) -> Tally:
    n_rows, n_classes = len(columns.y), columns.n_classes
    total, left, right = np.empty((3, n_classes), sum_of_weights)
    room = np.empty(n_classes), np.empty(n_rows), np.empty(n_rows, sum_of_weights)
    return Tally(np.empty(n_rows, weight), total, left, right, *room)


@kernel
def _train(
    tree: TreeBuilder,
    columns: Columns,
    samples: Floats,
    seeds: Array,
    masks: Bools,
    rules: Rules,
    limit: tuple[float, float],
    bench: Workbench,
    extra: Floats,
    work: Ints,
    packed: Array,
    counts: Array,
    ends: Ints,
) -> tuple[int, bool]:
    """How many trees went into `packed`, and whether the last one tried had the room to grow."""
    n_counts = 0
    for t in range(len(samples)):
        if ends[t] + len(tree.nodes) > len(packed):
            return t, True
        n_features = 0
        for feature in range(masks.shape[1]):
            bench.found.features[n_features] = feature
            n_features += masks[t, feature]
        bench.found.chance[0] = seeds[t]
        if not grow(tree, columns, samples[t], bench.found.features[:n_features], rules, bench):
            return t, False
        if not rules.features_a_split:
            collapse(tree)
        if rules.confidence and not prune(tree, columns, limit, extra, work):
            return t, False
        size, more = _pack(tree, columns, packed[ends[t] :], counts[n_counts:], work)
        ends[t + 1], n_counts = ends[t] + size, n_counts + more
    return len(samples), True


@helper
def _pack(tree: TreeBuilder, columns: Columns, packed: Array, counts: Array, queue: Ints) -> tuple[int, int]:
    """Copy the nodes that pruning left, level by level. Returns the numbers of nodes and of counts."""
    queue[0], size, n_counts = 0, 1, 0
    for position in range(tree.used[NODES]):
        if position == size:
            break
        bud, node, own = tree.nodes[queue[position]], packed[position], tree.counts[queue[position]]
        split = bud.feature != LEAF
        node.feature, node.branch, node.threshold = bud.feature, bud.branch, bud.threshold if split else 0.0
        node.first, node.n_children = (size, bud.n_children) if split else (0, np.int32(0))
        node.label, node.n_counts, node.weight = 0, 0, bud.weight
        answers = not split or columns.n_categories[bud.feature] > 0
        for c in range(len(own)):
            if own[c] > own[node.label] + 1e-12 * bud.weight:
                node.label = c
            if answers and own[c] > 0:
                counts[n_counts].label, counts[n_counts].weight = c, own[c]
                n_counts += 1
                node.n_counts += 1
        for child in range(node.n_children):
            queue[size] = bud.first + child
            size += 1
    return size, n_counts
