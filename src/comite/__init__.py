"""Committees of classifiers: pools, dynamic selection and pruning, as scikit-learn estimators."""

from importlib import import_module
from typing import Any

# Names load on first use, so that a command pays only for the libraries that it needs.
_NAMES = {
    "auto.committee": ["AutoCommittee"],
    "tables.table": ["read_table"],
    "core.diversity": ["disagreement", "double_fault", "entropy", "oracle"],
    "pools.bagging": ["Bagging", "RandomSubspace"],
    "pools.boosting": ["AdaBoost"],
    "pools.forests": ["ExtraTrees", "RandomForest"],
    "pools.rotation": ["RotationForest"],
    "pruning.pruners": ["EPR", "GreedySelection", "SingleBest"],
    "selection.competence_cut": ["CompetenceCut"],
    "selection.selectors": [
        "APosteriori",
        "APriori",
        "DESFA",
        "DESKNN",
        "DESP",
        "KNOP",
        "KNORAE",
        "KNORAU",
        "LCA",
        "MCB",
        "METADES",
        "OLA",
    ],
    "selection.region": ["Region"],
    "stacking.stacking": ["Stacking"],
    "trees.c45": ["C45Classifier"],
}
_MODULE_OF = {name: module for module, names in _NAMES.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'comite' has no attribute {name!r}")
    return getattr(import_module(f"comite.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
