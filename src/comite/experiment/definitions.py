"""From a method's definition to its unfitted estimator, and from a user's entry to its definitions."""

import json
import re
from collections.abc import Iterator
from copy import deepcopy
from functools import lru_cache
from inspect import signature
from itertools import product
from math import isfinite
from pkgutil import resolve_name
from typing import Any

from comite.errors import ComiteError
from comite.experiment.catalogue import Definition, Method

Point = dict[str, Any]  # a value for each swept parameter, by its dotted name


def build(value: Any) -> Any:
    """Call whatever `{estimator: PATH, params: ...}` names, and look up each `{function: PATH}`."""
    if isinstance(value, list):
        return [build(item) for item in value]
    if not isinstance(value, dict):
        return value
    if "function" in value:
        return _resolve(value["function"])
    if not _is_definition(value):
        return {key: build(item) for key, item in value.items()}
    maker, arguments = _resolve(value["estimator"]), {key: build(own) for key, own in _params(value).items()}
    for name, parameter in signature(maker).parameters.items():  # YAML has no tuples
        if isinstance(parameter.default, tuple) and isinstance(arguments.get(name), list):
            arguments[name] = tuple(arguments[name])
    return maker(**arguments)


def _resolve(path: str) -> Any:
    """`module.name`. Left to find the module by itself, `resolve_name` would hide a failed import in it."""
    module, _, name = path.rpartition(".")
    return resolve_name(f"{module}:{name}")


def estimator_of(method: Method, seed: int) -> Any:
    """Seeded wherever its definition leaves a seed open."""
    from comite.core.base import Classifier

    if method.estimator is None:
        raise ComiteError(f"{method.name} cannot label new rows: it is a {method.role}.")
    estimator, unseeded = (
        _unseeded(method.definition, method.validation_size)
        if method.is_users
        else deepcopy(_built_in(json.dumps([method.definition, method.validation_size])))
    )
    if not isinstance(estimator, Classifier):
        return estimator.set_params(**dict.fromkeys(unseeded, seed % 2**31)) if unseeded else estimator
    if "random_state" in unseeded:  # it seeds its pool itself
        estimator.random_state = seed
    return estimator


def _unseeded(definition: Definition, validation_size: float | None) -> tuple[Any, list[str]]:
    """The estimator, and the names of the seeds that it leaves open."""
    from comite.core.base import Classifier

    params = params_of(estimator := build(definition))
    if isinstance(estimator, Classifier):
        estimator.set_params(**_validation(definition, validation_size, params))
    seeds = (name for name in params if name.rpartition("__")[2] == "random_state")
    return estimator, [name for name in seeds if params[name] is None]


@lru_cache(maxsize=256)
def _built_in(arguments: str) -> tuple[Any, list[str]]:
    """scikit-learn inspects signatures at each step, which takes as long as a selector's work on a fold."""
    return _unseeded(*json.loads(arguments))


def params_of(estimator: Any) -> dict[str, Any]:
    return estimator.get_params() if hasattr(estimator, "get_params") else {}


def _validation(definition: Definition, size: float | None, params: dict[str, Any]) -> dict[str, Any]:
    """The study's validation set, for a selector or a pruner that has not been given another."""
    is_open = (
        params.get("validation_size", 0) is None
        and _params(definition).get("pruning_rows", "hold-out") == "hold-out"
    )
    if not (size and is_open):
        return {}
    return {"validation_size": size} | ({"pruning_rows": "hold-out"} if "pruning_rows" in params else {})


def as_data(value: Any) -> Any:
    """Parameters from YAML as JSON can hold them. Refuses a definition with a stray key."""
    if isinstance(value, float) and not isfinite(value):
        if value < 0:
            raise ValueError("-.inf cannot be a parameter")
        return {"function": f"math.{value}"}
    if isinstance(value, list):
        return [as_data(item) for item in value]
    if not isinstance(value, dict):
        return value
    if _is_definition(value) and (stray := set(value) - {"estimator", "params"}):
        raise ValueError(f"{min(map(str, stray))!r} belongs under the `params` of {value['estimator']}")
    if _is_definition(value) and not isinstance(_params(value), dict):
        raise ValueError(f"the `params` of {value['estimator']} should be keys with values")
    return {str(key): as_data(item) for key, item in value.items()}


def paths_in(value: Any) -> Iterator[str]:
    """The dotted paths that a definition names, at any depth."""
    if isinstance(value, dict) and "function" in value:
        yield str(value["function"])
    elif _is_definition(value):
        yield value["estimator"]
        yield from paths_in(list(_params(value).values()))
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from paths_in(item)


def sweep(definition: Definition, prefix: str = "") -> Iterator[tuple[Point, Definition]]:
    """A definition for each combination of listed values. As in a grid search, `[[a, b]]` passes one list."""
    params = _params(definition)
    for choices in product(*(_choices(value, f"{prefix}{key}") for key, value in params.items())):
        point = {name: value for own, _ in choices for name, value in own.items()}
        yield (
            point,
            {**definition, "params": {key: own for key, (_, own) in zip(params, choices, strict=True)}},
        )


def sweep_size(value: Any) -> int:
    """Of `sweep`, without listing it."""
    if isinstance(value, list):
        return sum(sweep_size(item) if _is_definition(item) else 1 for item in value)
    size = 1
    for own in _params(value).values() if _is_definition(value) else ():
        size *= sweep_size(own)
    return size


def point_name(entry: str, point: Point) -> str:
    """Such as `big-pool-50`."""
    words = (re.sub("^-", "minus-", str(value).lower()) for value in point.values())
    return re.sub(r"[^a-z0-9_.]+", "-", "-".join([entry, *words])).rstrip("-")


def _choices(value: Any, name: str) -> list[tuple[Point, Any]]:
    choices: list[tuple[Point, Any]] = []
    for item in value if isinstance(value, list) else [value]:
        own = {name: _label(item)} if isinstance(value, list) and len(value) > 1 else {}
        nested = sweep(item, f"{name}.") if _is_definition(item) else [({}, item)]
        choices += [(own | point, variant) for point, variant in nested]
    return choices


def _label(value: Any) -> Any:
    if not isinstance(value, dict) or not (path := next(paths_in(value), None)):
        return value
    fixed = [own for own in _params(value).values() if isinstance(own, str | int | float)]
    return " ".join(map(str, [path.rpartition(".")[2], *fixed]))


def _is_definition(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("estimator"), str)


def _params(definition: Definition) -> dict[str, Any]:
    return definition.get("params") or {}
