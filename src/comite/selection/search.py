"""Pick the quickest search for some rows. All of them find the same neighbours."""

import numpy as np

from comite.core.arrays import Floats, Ints, Matrix
from comite.selection.kd_tree import KDTree
from comite.selection.nearest import Search
from comite.selection.neighbours import Index, full_scan_cost
from comite.selection.sparse_neighbours import SparseIndex

_FEW_ROWS = 2000  # a tree would not repay its building


def search_among(
    points: Matrix, n_categories: Ints | None = None, manhattan: bool = False, stretch: Floats | None = None
) -> Search:
    """Without `n_categories`, the points are members' outputs, which are too many for a tree."""
    if not isinstance(points, np.ndarray):
        return SparseIndex(points, manhattan, stretch)
    if len(points) >= _FEW_ROWS and n_categories is not None and not manhattan and stretch is None:
        tree = KDTree(points, n_categories)
        if tree.cost() < full_scan_cost(n_categories):
            return tree
    return Index(points, n_categories, manhattan, stretch)
