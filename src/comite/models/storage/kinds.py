"""The names by which a model file knows classes and functions. It can ask for nothing else.

Files outlive the code. So a name here never changes, wherever its class moves, and neither do the names of
that class's fields; a new field needs a default. Exported estimators go by their public names.
"""

from dataclasses import is_dataclass
from functools import cache
from pkgutil import resolve_name
from typing import Any

import comite
from comite.core.base import Classifier

CLASSES = {
    "model": "comite.models.model:Model",
    "columns": "comite.models.columns:Columns",
    "fitted-method": "comite.experiment.fitting:Fitted",
    "decision-rule": "comite.experiment.decisions:DecisionRule",
    "numbers": "comite.experiment.encoding:Numbers",
    "features": "comite.tables.features:Features",
    "calendar": "comite.tables.features:Calendar",
    "terms": "comite.tables.terms:Terms",
    "profile": "comite.tables.profile:Profile",
    "numeric-profile": "comite.tables.profile:Spread",
    "nominal-profile": "comite.tables.profile:Counts",
    "row-profile": "comite.tables.profile:Centre",
    "schema": "comite.core.rows:Schema",
    "rows": "comite.core.rows:Rows",
    "unit-scale": "comite.core.scaling:UnitScale",
    "indicators": "comite.core.scaling:Indicators",
    "joined-members": "comite.core.members:Joined",
    "one-member": "comite.pools.models:Model",
    "adopted-members": "comite.pools.fitted:_Ours",
    "rotation": "comite.pools.rotation:Rotation",
    "rotated-tree": "comite.pools.rotation:RotatedTree",
    "rotated-trees": "comite.pools.rotation:RotatedTrees",
    "group": "comite.selection.groups:Group",
    "small-network": "comite.stacking.network:Network",
    "scaled-logistic": "comite.stacking.stacking:_Logistic",
    "five-neighbours": "comite.stacking.stacking:_Neighbours",
    "mixed-members": "comite.auto.mixed:Mixed",
    "calibrated-member": "comite.auto.mixed:Member",
    "derived-columns": "comite.auto.features.view:View",
    "target-encoding": "comite.auto.features.encodings:Encoding",
    "boosted-trees": "comite.auto.boosting.trees:BoostedTrees",
    "perceptron": "comite.auto.network.perceptron:Perceptron",
    "perceptron-inputs": "comite.auto.network.inputs:Inputs",
    "averaged-trees": "comite.auto.forests:Average",
    "axes": "comite.auto.preprocessing:Axes",
    "discriminant": "comite.auto.discriminants:Discriminant",
    "support-vector-machine": "comite.auto.svm:Machine",
    "binary-trees": "comite.models.storage.binary_trees:BinaryTrees",
    # scikit-learn's, where the state is plain arrays that no compiled code indexes by.
    "constant": "sklearn.dummy:DummyClassifier",
    "logistic-regression": "sklearn.linear_model:LogisticRegression",
    "naive-bayes": "sklearn.naive_bayes:GaussianNB",
    "standard-scaler": "sklearn.preprocessing:StandardScaler",
    "pipeline": "sklearn.pipeline:Pipeline",
    "frozen": "sklearn.frozen:FrozenEstimator",
    "bagged-models": "sklearn.ensemble:BaggingClassifier",
    "boosted-models": "sklearn.ensemble:AdaBoostClassifier",
}

FUNCTIONS = {
    "rows-as-given": "comite.pools.models:as_given",
    "some-columns": "comite.pools.models:columns_of",
    "in-own-units": "comite.core.scaling:Indicators.in_own_units",
    "gaps-filled": "comite.core.scaling:UnitScale.filled",
    "columns-of-model": "comite.pools.fitted:_for_model",
    "transformed": "comite.pools.fitted:_transformed",
}

_EXPORTED = frozenset(vars(comite)["__all__"])
_BY_CLASS_NAME: dict[str, list[str]] = {}
for _kind, _path in CLASSES.items():
    _BY_CLASS_NAME.setdefault(_path.rpartition(":")[2], []).append(_kind)


def kind_of(cls: type) -> str | None:
    if cls.__name__ in _EXPORTED and class_of(cls.__name__) is cls:
        return cls.__name__
    return next((kind for kind in _BY_CLASS_NAME.get(cls.__name__, ()) if class_of(kind) is cls), None)


@cache
def class_of(kind: str) -> type | None:
    """Its module loads only now, so that a model pays only for the libraries that it needs."""
    if kind in CLASSES:
        return resolve_name(CLASSES[kind])
    exported = getattr(comite, kind) if kind in _EXPORTED else None
    return exported if isinstance(exported, type) and issubclass(exported, Classifier) else None


def is_record(cls: type) -> bool:
    """Whether its constructor takes its whole state. An estimator's takes only its parameters."""
    return issubclass(cls, tuple) or (is_dataclass(cls) and cls.__dataclass_params__.frozen)  # type: ignore[attr-defined]


@cache
def functions() -> dict[str, Any]:
    from comite.selection.competences import COMPETENCES

    named = {name: resolve_name(path) for name, path in FUNCTIONS.items()}
    return named | {f"competence-{name}": function for name, function in COMPETENCES.items()}
