"""Train a batch of trees on shared sorted columns, and pack them for prediction."""

from statistics import NormalDist

import numpy as np

from comite.core.arrays import Array, Bools, Floats, Ints
from comite.core.kernels import helper, kernel
from comite.trees.builder import LEAF, NODES, TreeBuilder, plant
from comite.trees.columns import Columns
from comite.trees.descend import GAPS
from comite.trees.entropy import units
from comite.trees.forest import COUNT, NODE, Forest
from comite.trees.grow import Workbench, grow
from comite.trees.prune import collapse, prune
from comite.trees.random_splits import Lottery
from comite.trees.room import new_builder, new_choice, new_lottery, new_workbench
from comite.trees.splits import Choice, Rules


def train(
    columns: Columns, samples: Floats, rules: Rules, seeds: Array | None = None, masks: Bools | None = None
) -> Forest:
    """One tree for each row of `samples`, which weighs the training rows.

    `seeds` drive random trees. `masks`, trees by features, says which features each tree may use.
    """
    n_rows, n_classes = len(columns.y), columns.n_classes
    seeds = np.zeros(len(samples), np.uint64) if seeds is None else seeds
    masks = np.ones((len(samples), len(columns.features)), bool) if masks is None else masks
    rules = Rules(
        float(rules.min_leaf), float(rules.confidence), int(rules.features_a_split), rules.random_cuts
    )
    limit = (rules.confidence, NormalDist().inv_cdf(1 - rules.confidence) if rules.confidence else 0.0)
    hasty = may_hurry(rules) and bool(columns.features["n_categories"].any())
    if rules.random_cuts and columns.features["has_missing"].any():
        raise ValueError("Random cuts take missing values only from `gaps_as_values`.")
    unit = units(samples.sum(axis=1))

    batches: list[Forest] = []
    done, room = 0, 1
    while done < len(samples):
        room, fits = 2 * room, True
        tree, bench = new_builder(columns, room), new_workbench(columns, room)
        choice, lottery = (
            (None, new_lottery(columns)) if rules.features_a_split else (new_choice(columns), None)
        )
        extra = np.empty((min(n_rows, 2**22 // n_classes), n_classes + 4))
        work, ends = np.empty(len(tree.nodes) + 1, np.int64), np.zeros(len(samples) + 1, np.int64)
        while fits and done < len(samples):
            more = min((len(samples) - done - 1) * len(tree.nodes), 2**21)
            packed, counts = np.empty(len(tree.nodes) + more, NODE), np.empty(len(tree.counts) + more, COUNT)
            batch = samples[done:], unit[done:], seeds[done:], masks[done:]
            n_trees, n_counts, fits = _train(
                tree,
                columns,
                *batch,
                rules,
                limit,
                hasty,
                bench,
                choice,
                lottery,
                extra,
                work,
                packed,
                counts,
                ends,
            )
            packed.resize(ends[n_trees], refcheck=False)
            counts.resize(n_counts, refcheck=False)
            batches.append(Forest(packed, ends[: n_trees + 1].copy(), counts, n_classes))
            done += n_trees
    return Forest.join(batches)


def may_hurry(rules: Rules) -> bool:
    """Whether pruning undoes every split of a node with at most `min_leaf / 2` errors, a nominal one too.

    To gain there, a split needs three leaves, whose estimated errors come to more than the node's.
    """
    return rules.confidence >= 0.25 and rules.min_leaf == 2


@kernel
def _train(
    tree: TreeBuilder,
    columns: Columns,
    samples: Floats,
    units: Floats,
    seeds: Array,
    masks: Bools,
    rules: Rules,
    limit: tuple[float, float],
    hasty: bool,
    bench: Workbench,
    choice: Choice | None,
    lottery: Lottery | None,
    extra: Floats,
    work: Ints,
    packed: Array,
    counts: Array,
    ends: Ints,
) -> tuple[int, int, bool]:
    """How many trees and counts were packed, and whether the last tree tried had the room to grow."""
    n_counts = 0
    for t in range(len(samples)):
        if ends[t] + len(tree.nodes) > len(packed) or n_counts + len(tree.counts) > len(counts):
            return t, n_counts, True
        tree.unit[0] = units[t]
        if lottery is not None:
            lottery.chance[0] = seeds[t]
        for in_haste in (hasty, False):
            plant(tree, samples[t], columns.order, columns.n_classes)
            if not grow(tree, columns, masks[t], rules, in_haste, bench, choice, lottery):
                return t, n_counts, False
            if choice is None or collapse(tree.nodes, tree.used[NODES], limit) or not in_haste:
                break
        if choice is not None and rules.confidence and not prune(tree, columns, limit, extra, work):
            return t, n_counts, False
        size, more = _pack(tree, columns.features, columns.levels, packed[ends[t] :], counts[n_counts:], work)
        ends[t + 1], n_counts = ends[t] + size, n_counts + more
    return len(samples), n_counts, True


@helper
def _pack(
    tree: TreeBuilder, features: Array, levels: Floats, packed: Array, counts: Array, queue: Ints
) -> tuple[int, int]:
    """Copy the nodes that pruning left, level by level. Returns the numbers of nodes and of counts."""
    queue[0], packed[0].branch, position, size, n_counts = 0, 0, 0, 1, 0
    while position < size:
        bud, node = tree.nodes[queue[position]], packed[position]
        split, feature = bud.feature != LEAF, features[max(bud.feature, 0)]
        node.feature, node.threshold, node.weight = bud.feature, bud.threshold if split else 0.0, bud.weight
        node.first, node.n_children = (size, bud.n_children) if split else (0, np.uint32(0))
        node.label, node.n_counts, largest = (
            0,
            0 if split and not feature.n_categories else bud.n_counts,
            -1.0,
        )
        for i in range(bud.counts, bud.counts + bud.n_counts):
            label, weight = tree.counts[i].label, tree.counts[i].units * tree.unit[0]
            if weight > largest + 1e-9 * bud.weight:
                node.label, largest = label, weight
            counts[n_counts].label, counts[n_counts].weight = label, weight
            n_counts += node.n_counts > 0
        for child in range(bud.first, bud.first + node.n_children):
            branch = tree.nodes[child].branch
            packed[size].branch = (
                min(levels[feature.levels + branch], GAPS) if feature.n_categories else branch
            )
            queue[size], size = child, size + 1
        if bud.takes_gaps:
            packed[size - 1].branch = GAPS
        position += 1
    return size, n_counts
