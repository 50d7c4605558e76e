"""The figures that the two papers print, and the protocols behind them. None of these is our result."""

from typing import Any, NamedTuple

DISSERTATION, PRUNING = "dissertation", "pruning"  # the studies that repeat the papers
ALPHA = 0.05  # the level of the dissertation's own test


class Printed(NamedTuple):
    accuracy: float
    deviation: float
    mark: str = ""  # +: significantly below the proposed method; -: above it


COLUMNS = ("proposed", "bagging", "stacking", "random-forest", "adaboost", "knora-u-w")
_TABLE_4_2 = """
liver             70.38/1.78  69.91/1.81    69.47/0.58/+  68.92/1.05/+  67.74/1.58/+  70.05/1.30
pima              76.53/0.59  76.07/0.69/+  76.37/0.52    75.54/0.83/+  73.98/1.27/+  76.03/0.44/+
sonar             81.12/1.39  79.10/1.68/+  82.38/2.42    83.72/2.17/-  82.01/2.34    79.39/1.34/+
blood             78.90/0.45  78.22/0.64/+  77.16/1.11/+  73.05/0.79/+  75.99/1.02/+  78.51/0.52/+
ionosphere        92.28/0.92  92.67/0.59    92.78/0.52    93.38/0.55/-  93.87/0.81/-  92.65/0.71/-
cancer            96.43/0.46  96.06/0.32/+  97.60/0.34/-  96.41/0.40    97.24/0.22/-  95.80/0.41/+
infant-mortality  90.05/0.22  89.87/0.27/+  89.79/0.32/+  90.19/0.36    89.58/0.36/+  89.82/0.30/+
"""


def _printed(cell: str) -> Printed:
    accuracy, deviation, *mark = cell.split("/")
    return Printed(float(accuracy), float(deviation), *mark)


TABLE_4_2 = {
    base: dict(zip(COLUMNS, map(_printed, cells), strict=True))
    for base, *cells in map(str.split, _TABLE_4_2.strip().splitlines())
}

# Table 4.1: rows and attributes. They tell the dissertation's base from another table of the same name.
SHAPES = {
    "liver": (345, 6),
    "pima": (768, 8),
    "sonar": (208, 60),
    "blood": (748, 4),
    "ionosphere": (351, 34),
    "cancer": (699, 9),
    "infant-mortality": (5507, 33),
}

# Tables 4.3 and 4.4: the first member with ±M and with ±1, then the mean of all prefixes likewise.
MARGINS = {
    "liver": (67.45, 63.07, 69.36, 67.83),
    "pima": (75.57, 70.15, 76.28, 74.74),
    "sonar": (69.44, 72.47, 78.09, 78.73),
    "blood": (77.99, 73.71, 78.18, 76.96),
    "ionosphere": (89.23, 90.40, 91.39, 92.08),
    "cancer": (94.69, 93.95, 95.95, 95.93),
    "infant-mortality": (89.37, 86.14, 89.77, 88.91),
}

# Tables 4.5 and 4.6.
CUT_COLUMNS = ("dynamic-cut", "static-cut", "prefix-oracle")
CUTS = {
    "liver": (70.00, 69.10, 80.29),
    "pima": (76.54, 76.09, 84.70),
    "sonar": (79.64, 80.78, 91.15),
    "blood": (78.69, 78.11, 81.28),
    "ionosphere": (92.64, 91.93, 94.67),
    "cancer": (95.89, 95.80, 97.66),
    "infant-mortality": (90.02, 89.94, 93.28),
}


class Standing(NamedTuple):
    rank: float
    best_on: int
    accuracy: float = float("nan")


# The pruning paper's three comparisons. Its list of bases is lost, so ours are as many but not the same.
PRUNING_BASES = 24
MEASURES = {
    "epr-cg": Standing(1.75, 14, 86.86),
    "epr-ic": Standing(2.71, 5, 86.75),
    "epr-uwa": Standing(2.73, 5, 86.65),
    "epr-con": Standing(3.60, 2, 86.26),
    "bagging": Standing(4.08, 1, 86.27),
}
SEARCHES = {
    "cg": {"epr-cg": Standing(1.44, 19), "forward-cg": Standing(2.27, 9), "backward-cg": Standing(2.29, 6)},
    "ic": {"epr-ic": Standing(1.46, 18), "forward-ic": Standing(2.33, 7), "backward-ic": Standing(2.21, 5)},
}

# What each paper fixes, by the study's key in params.yaml. Choices that a paper leaves open are not here.
PROTOCOLS: dict[str, dict[str, Any]] = {
    DISSERTATION: {
        "folds.split": "stratified",
        "folds.repeats": 10,
        "folds.folds": 10,
        "pools.rotated.n_members": 36,
        "pools.rotated.n_folds": 2,
        "pools.bagged.n_members": 36,
        "pools.tree.confidence": 0.25,
        "pools.tree.min_leaf": 2,
        "tune.k": [5, 10, 15],
        "evaluate.proposed.fusion": "vote",
        "evaluate.proposed.metric": "euclidean",
        "evaluate.knora.fusion": "vote",
        "evaluate.knora.metric": "euclidean",
        "evaluate.baselines.n_members": 36,
    },
    PRUNING: {"folds.split": "stratified", "folds.folds": 10, "pools.bagged.n_members": 200},
}
