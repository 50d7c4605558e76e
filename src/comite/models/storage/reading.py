"""Build fitted state again from the objects of a model file."""

import math
from collections.abc import Callable, Collection
from functools import partial
from inspect import Parameter, signature
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from comite.core.arrays import Array, Floats, Ints
from comite.core.base import Classifier
from comite.errors import ComiteError
from comite.models.storage import foreign, kinds
from comite.models.storage.soundness import require
from comite.selection.neighbours import Index
from comite.trees.forest import Forest

_MOST_FEATURES = 10**8
_FORMS: dict[str, type] = {"float": float, "tuple": tuple, "dict": dict}


def rebuild(objects: list[dict[str, Any]], arrays: bytes, trusted: Collection[str]) -> Any:
    """The last object. Each can refer only to earlier ones."""
    built: list[Any] = []
    unread = len(arrays)

    def value(node: Any) -> Any:
        if isinstance(node, list):
            return [value(item) for item in node]
        if not isinstance(node, dict):
            return node
        [(form, content)] = node.items()
        return built[content] if form == "object" else _FORMS[form](value(content))

    def array(type: str, shape: list[int], start: int) -> Array:
        nonlocal unread
        dtype = np.dtype(type).newbyteorder("<")
        unread -= math.prod(shape) * dtype.itemsize
        require(
            dtype.kind in "biuf" and min(shape, default=0) >= 0 and unread >= 0, "an array is misdescribed"
        )
        return np.frombuffer(arrays, dtype, math.prod(shape), start).reshape(shape).astype(type)

    builders: dict[str, Callable[..., Any]] = _BUILDERS | {
        "array": array,
        "users-function": partial(_trusted, trusted),
        "users-subclass": partial(_subclass, trusted),
        "skops": partial(foreign.load, trusted),
    }
    for node in objects:
        kind, parts = node["kind"], {name: value(own) for name, own in node["parts"].items()}
        built.append(builders[kind](**parts) if kind in builders else _instance(_known(kind), parts))
    return built[-1]


def _known(kind: str) -> type:
    if (cls := kinds.class_of(kind)) is None:
        raise ComiteError(f"The model holds a {kind!r:.60}, which this comite does not know. Upgrade comite.")
    return cls


def _instance(cls: type, state: dict[str, Any]) -> Any:
    """An estimator starts from today's defaults, so that a parameter added since has a value."""
    if kinds.is_record(cls):
        return cls(**state)
    parameters = signature(cls).parameters
    hidden = [name for name in state if name not in parameters and callable(getattr(cls, name, None))]
    require(not hidden, "an attribute hides a method")
    instance: Any = object.__new__(cls)
    defaults = {name: own.default for name, own in parameters.items() if own.default is not Parameter.empty}
    vars(instance).update(defaults | state)
    return instance


def _trusted(trusted: Collection[str], path: str) -> Any:
    foreign.check_trust([path], trusted)
    try:
        return resolve_name(path)
    except (ImportError, AttributeError) as error:
        raise ComiteError(f"The model needs {path}, which cannot be imported: {error}") from None


def _subclass(trusted: Collection[str], path: str, state: dict[str, Any]) -> Any:
    cls = _trusted(trusted, path)
    require(issubclass(cls, Classifier), f"{path} is no estimator of comite's")
    return _instance(cls, state)


def _objects(items: list[Any], shape: list[int]) -> Array:
    return np.fromiter(items, object, len(items)).reshape(shape)


def _sparse(data: Floats, indices: Ints, indptr: Ints, shape: tuple[int, int]) -> csr_array:
    matrix = csr_array((data, indices, indptr), shape)
    matrix.check_format(full_check=True)
    return matrix


def _trees(arrays: dict[str, Array], n_classes: int) -> Forest:
    """Against the columns that the trees imply. `soundness` checks them against those that they will get."""
    require(arrays["feature"].max() < _MOST_FEATURES, "trees test an unknown column")
    nominal = np.zeros(max(arrays["feature"].max(), 0) + 1, bool)
    nominal[arrays["feature"][(arrays["feature"] >= 0) & (arrays["n_counts"] > 0)]] = True
    return Forest.from_arrays(arrays, nominal, n_classes)


def _neighbours(points: Floats, manhattan: bool, stretch: Floats, n_categories: Ints) -> Index:
    fits = points.shape == (*stretch.shape, *n_categories.shape) and points.ndim == 2 and points.size
    sound = points.dtype == stretch.dtype == np.float64 and n_categories.dtype == np.int64
    require(fits and sound and np.isfinite(points).all(), "the neighbours are misshapen")
    return Index(points, n_categories, bool(manhattan), stretch)


_BUILDERS: dict[str, Callable[..., Any]] = {
    "objects": _objects,
    "words": lambda items, shape: _objects(items, shape).astype(str),
    "labels": lambda items: pd.Index(items),
    "frame": lambda names, columns: pd.DataFrame(dict(enumerate(columns))).set_axis(names, axis=1),
    "categorical": pd.Categorical.from_codes,
    "interval": pd.Interval,
    "timestamp": lambda text: pd.Timestamp(text),
    "range": lambda ends: range(*ends),
    "sparse": _sparse,
    "trees": _trees,
    "neighbours": _neighbours,
    "function": lambda name: kinds.functions()[name],
    "bound": lambda function, arguments, keywords: partial(function, *arguments, **keywords),
}
