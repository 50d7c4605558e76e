"""Turn fitted state into a list of JSON objects, and the bytes of their arrays."""

import dataclasses
import math
import sys
from functools import partial
from inspect import isroutine
from pkgutil import resolve_name
from types import MethodType
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from comite.core.base import Classifier
from comite.errors import ComiteError
from comite.models.storage import binary_trees, foreign, kinds
from comite.selection.neighbours import Index
from comite.trees.forest import Forest


class Writer:
    """An object refers to earlier ones by their numbers, so what is shared is stored once."""

    def __init__(self) -> None:
        self.objects: list[dict[str, Any]] = []
        self.arrays = bytearray()
        self.needs: set[str] = set()  # the types that a reader must trust
        self._seen: dict[int, tuple[int, Any]] = {}  # holds each value, or its id could be given to another

    def add(self, value: Any) -> Any:
        if isinstance(value, np.generic) and value.dtype.kind in "biufU":
            value = value.item()
        if isinstance(value, np.random.RandomState | np.random.Generator):  # only `fit` draws from it
            return None
        if value is None or type(value) in (bool, int, str):
            return value
        if type(value) is float:
            return value if math.isfinite(value) else {"float": str(value)}
        if type(value) is list:
            return [self.add(item) for item in value]
        if type(value) is tuple:
            return {"tuple": self.add(list(value))}
        if type(value) is dict:
            return {"dict": [self.add(list(pair)) for pair in value.items()]}
        if id(value) not in self._seen:
            kind, parts = self._describe(value)
            self.objects.append({"kind": kind, "parts": {name: self.add(own) for name, own in parts.items()}})
            self._seen[id(value)] = len(self.objects) - 1, value
        return {"object": self._seen[id(value)][0]}

    def _describe(self, value: Any) -> tuple[str, dict[str, Any]]:
        if type(value) is np.ndarray and value.dtype.kind in "biuf":
            plain = value.astype(value.dtype.newbyteorder("<"), copy=False)
            start = len(self.arrays)
            self.arrays += plain.tobytes()
            return "array", {"type": plain.dtype.name, "shape": list(value.shape), "start": start}
        if found := _container(value) or _searched(value) or _function(value):
            return found
        value = binary_trees.standing_in_for(value)
        if kind := kinds.kind_of(type(value)):
            return kind, _state(value)
        if type(value).__module__.startswith("comite."):
            raise ComiteError(f"comite cannot store its {type(value).__name__}.")
        if isinstance(value, Classifier):
            return "users-subclass", {"path": self._trusted_path(type(value)), "state": _state(value)}
        if isroutine(value):
            return "users-function", {"path": self._trusted_path(value)}
        schema, files, needs = foreign.dump(value)
        self.needs.update(needs)
        return "skops", {"schema": schema, "files": [np.frombuffer(file, np.uint8) for file in files]}

    def _trusted_path(self, named: Any) -> str:
        path = f"{named.__module__}.{named.__qualname__}"
        if "<" in path or named.__module__ not in sys.modules or resolve_name(path) is not named:
            raise ComiteError(f"{path} cannot be stored. Define it with a name, at the top of a module.")
        self.needs.add(path)
        return path


def _container(value: Any) -> tuple[str, dict[str, Any]] | None:
    if type(value) is np.ndarray and value.dtype.kind in "OU":
        parts = {"items": value.ravel().tolist(), "shape": list(value.shape)}
        return "words" if value.dtype.kind == "U" else "objects", parts
    if isinstance(value, pd.Index):
        return "labels", {"items": value.tolist()}
    if isinstance(value, pd.DataFrame):  # without its index, which may be ids
        return "frame", {"names": value.columns, "columns": [_cells(column) for _, column in value.items()]}
    if isinstance(value, pd.Categorical):
        return "categorical", {"codes": value.codes, "categories": value.categories, "ordered": value.ordered}
    if isinstance(value, pd.Interval):
        return "interval", {"left": value.left, "right": value.right, "closed": value.closed}
    if isinstance(value, pd.Timestamp):
        return "timestamp", {"text": value.isoformat()}
    if isinstance(value, range):
        return "range", {"ends": [value.start, value.stop, value.step]}
    if issparse(value):
        matrix = csr_array(value)
        return "sparse", {name: getattr(matrix, name) for name in ("data", "indices", "indptr", "shape")}
    return None


def _cells(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    if column.dtype.kind in "fiu" and column.hasnans:
        return column.to_numpy(float, na_value=np.nan)
    return column.to_numpy() if column.dtype.kind in "fiu" else column.to_numpy(object, na_value=np.nan)


def _searched(value: Any) -> tuple[str, dict[str, Any]] | None:
    """Only what they are built from is stored, so that their layout in memory is free to change."""
    if type(value) is Forest:
        return "trees", {"arrays": value.to_arrays(), "n_classes": value.n_classes}
    if type(value) is Index:
        parts = {name: getattr(value, name) for name in ("points", "manhattan", "stretch")}
        return "neighbours", parts | {"n_categories": np.maximum(value.widths - 1, 0)}
    return None


def _function(value: Any) -> tuple[str, dict[str, Any]] | None:
    if not callable(value):
        return None
    if type(value) is MethodType:
        value = partial(value.__func__, value.__self__)
    if type(value) is partial:
        return "bound", {"function": value.func, "arguments": list(value.args), "keywords": value.keywords}
    return next(
        (("function", {"name": name}) for name, own in kinds.functions().items() if own is value), None
    )


def _state(value: Any) -> dict[str, Any]:
    if isinstance(value, tuple):
        return value._asdict()  # type: ignore[attr-defined]
    if kinds.is_record(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value) if field.init}
    return dict(sorted(vars(value).items()))
