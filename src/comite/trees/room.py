"""Allocate the arrays that kernels grow trees in. Untouched pages cost nothing, so it pays to be generous."""

import numpy as np

from comite.core.lanes import WIDTH
from comite.trees.builder import BUD, CLASS_SUMS, CLASS_UNITS, TreeBuilder
from comite.trees.columns import Columns
from comite.trees.cuts import CUT
from comite.trees.entropy import fill_xlogx
from comite.trees.gains import CLASS_TALLY
from comite.trees.grow import WAITING, Workbench
from comite.trees.lists import Lists
from comite.trees.random_splits import Lottery
from comite.trees.reader import COPIES, COPY, Reader
from comite.trees.splits import CANDIDATE, Choice
from comite.trees.tabulate import DIGIT_BITS, PAIRS_A_ROW

_SPARE = int(WIDTH)


def new_builder(columns: Columns, room: int) -> TreeBuilder:
    n_rows, n_branches = len(columns.y), max(2, int(columns.features["n_categories"].max()) + 1) + 1
    n_nodes, n_positions = room * (n_rows + _SPARE), room * 8 * (n_rows + _SPARE)
    return TreeBuilder(
        nodes=np.empty(n_nodes, BUD),
        counts=np.empty(n_nodes * min(columns.n_classes, 8) + 4 * columns.n_classes, CLASS_UNITS),
        rows=np.empty(n_positions, np.uint32),
        weights=np.empty(n_positions, np.int64),
        used=np.zeros(3, np.uint64),
        unit=np.empty(1),
        y=columns.y,
        ranks=np.empty(COPIES * (n_rows + _SPARE), np.uint32),
        places=np.empty(n_positions, np.uint16),
        stops=np.empty((2, columns.n_classes), np.uint64),
        blank=np.zeros(n_rows, np.uint32),
        sums=np.zeros(columns.n_classes, CLASS_SUMS),
        cursors=np.empty(n_branches, np.uint64),
        shares=np.empty(n_branches, np.int64),
    )


def new_workbench(columns: Columns, room: int) -> Workbench:
    features, n_rows, n_classes = columns.features, len(columns.y), columns.n_classes
    n_words = int((features["stop"] - features["start"]).sum()) + len(features)
    n_positions = (
        room * (n_words + 8 * len(features) + min(len(columns.groups), 16 * n_words)) + 4 * n_rows + n_classes
    )
    table = np.empty(n_rows + 1)
    fill_xlogx(table)
    return Workbench(
        lists=Lists(
            words=np.empty(n_positions, np.uint64),
            weights=np.empty(n_positions, np.int64),
            sums=np.empty(columns.n_groups, np.int64),
            sides=np.empty(n_rows, np.uint8),
            listed=np.empty(len(features), bool),
            occurs=np.empty(len(columns.levels), bool),
        ),
        cuts=np.empty(n_rows, CUT),
        classes=np.empty(n_classes, CLASS_TALLY),
        table=table,
        waiting=np.empty(room * (n_rows + _SPARE) + 1, WAITING),
    )


def new_choice(columns: Columns) -> Choice:
    n_features = len(columns.features)
    return Choice(in_mean=np.empty(n_features, bool), candidates=np.empty(n_features + 1, CANDIDATE))


def new_lottery(columns: Columns) -> Lottery:
    n_features, n_rows = len(columns.features), len(columns.y)
    return Lottery(
        chance=np.empty(1, np.uint64),
        features=np.empty(n_features, np.uint32),
        drawn=np.empty(n_features, np.uint32),
        reader=Reader(np.zeros(n_features, COPY), np.zeros(n_rows, np.uint32), np.zeros(3, np.uint64)),
        sums=np.zeros(PAIRS_A_ROW * n_rows, np.int64),
        digits=np.empty(2**DIGIT_BITS, np.uint32),
    )
