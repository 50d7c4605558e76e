"""Kernels check no bounds. So before a loaded model gets near one, its parts must fit one another."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from comite.core.arrays import Ints
from comite.core.base import Classifier, Committee
from comite.core.rows import Rows
from comite.models.storage import kinds
from comite.trees.forest import Forest

Shape = tuple[int | None, ...]


class Context(NamedTuple):
    """The columns that a part will be given, and the classes that it must answer with."""

    n_categories: Ints
    n_classes: int


def require(condition: object, fault: str) -> None:
    if not condition:
        raise ValueError(fault)


def has(array: Any, dtype: str, shape: Shape, least: int | None = None, below: int = 0) -> bool:
    """`dtype` may be a bare kind, such as "i". With `least`, every value must lie in that range."""
    if not isinstance(array, np.ndarray) or array.ndim != len(shape):
        return False
    sized = all(wanted in (None, size) for wanted, size in zip(shape, array.shape, strict=True))
    typed = array.dtype.kind == dtype or (dtype not in "if" and array.dtype == dtype)
    return sized and typed and (least is None or bool(((least <= array) & (array < below)).all()))


def check(model: Any) -> None:
    """Raises ValueError. A part that is shared is checked in each place that differs."""
    done: dict[tuple[int, int], Any] = {}

    def visit(part: Any, context: Context) -> None:
        if part is None or isinstance(part, str | int | float) or (id(part), id(context)) in done:
            return
        done[id(part), id(context)] = part, context
        kind = "estimator" if isinstance(part, Classifier) else kinds.kind_of(type(part))
        if isinstance(part, Forest):
            require(part.n_classes == context.n_classes, "the trees answer with other classes")
            Forest.from_arrays(part.to_arrays(), *context)
            return
        own = RULES[kind](part, context) or context if kind in RULES else context
        for name, inner in _parts(part, kind):
            visit(inner, context if name == "view" else own)  # a view turns the outer rows into the inner

    visit(model, Context(np.zeros(0, np.int64), 0))


def try_out(model: Any) -> None:
    """Ask about one made-up row, so that any other fault shows on loading and not in some later call."""
    if kinds.kind_of(type(model)) == "model":
        row = model.columns(
            model.profile.usual_rows(1, np.random.default_rng(0)).set_axis(model.columns.names, axis=1)
        )
        model.classes[model.rule(model.probabilities(row))[0]]
    elif isinstance(model, Classifier):
        schema = model.schema_
        firsts = {position: known[0] for position, known in schema.categories.items() if len(known)}
        cells = [firsts.get(position, np.nan if n else 0.0) for position, n in enumerate(schema.n_categories)]
        row = np.array([cells]) if schema.names is None else pd.DataFrame([cells], columns=schema.names)
        require(model.predict_proba(row).shape == (1, len(model.classes_)), "it answers with other classes")


def _parts(part: Any, kind: str | None) -> Iterable[tuple[Any, Any]]:
    if isinstance(part, partial):
        return enumerate([*part.args, *part.keywords.values()])
    if isinstance(part, list | tuple) or (isinstance(part, np.ndarray) and part.dtype == object):
        return enumerate(part)
    return part.items() if isinstance(part, dict) else vars(part).items() if kind else ()


def _columns(schema: Any) -> Ints:
    require(has(schema.n_categories, "i8", (None,), 0, 2**31), "the columns are misdescribed")
    sizes = {position: max(len(known), 1) for position, known in schema.categories.items()}
    require(sizes == {i: n for i, n in enumerate(schema.n_categories.tolist()) if n}, "categories are lost")
    return schema.n_categories


def _estimator(estimator: Any, context: Context) -> Context:
    if not hasattr(estimator, "schema_"):  # a parameter, never fitted
        return Context(np.zeros(0, np.int64), 0)
    if isinstance(estimator, Committee):
        members, groups = estimator.members_, getattr(estimator, "groups_", None)
        require(len(members) > 0, "the committee is empty")
        if groups is None:
            require(has(estimator.weights_, "f8", (len(members),)), "the weights are not the members'")
        else:
            require(groups and type(estimator.k_) is int and estimator.k_ > 0, "there are no neighbours")
            require(all(kinds.kind_of(type(group)) == "group" for group in groups), "a group is lost")
    return Context(_columns(estimator.schema_), len(estimator.classes_))


def _adopted(members: Any, context: Context) -> Context:
    _member(members, context)
    return Context(_columns(members.schema), len(members.positions))


def _member(member: Any, context: Context) -> None:
    sound = member.n_classes == context.n_classes and has(
        member.positions, "i", (None,), 0, context.n_classes
    )
    require(sound, "a member answers with other classes")


def _scale(scale: Any, context: Context) -> None:
    shape = context.n_categories.shape
    sound = all(has(own, "f8", shape) for own in (scale.low, scale.factor, scale.fill))
    sound = sound and all(np.isfinite(own).all() for own in (scale.low, scale.factor, scale.fill))
    same = has(scale.n_categories, "i8", shape) and np.array_equal(scale.n_categories, context.n_categories)
    require(sound and same, "a scale is for other columns")


def _rows(rows: Rows, context: Context) -> None:
    same = has(rows.n_categories, "i8", (None,)) and np.array_equal(rows.n_categories, context.n_categories)
    fits = rows.matrix.dtype == np.float64 and rows.matrix.shape[1:] == context.n_categories.shape
    require(same and fits and rows.positions is None, "stored rows have other columns")


def _group(group: Any, context: Context) -> None:
    n_rows, n_members, n_classes = len(group.rows), len(group.members), context.n_classes
    optional = (group.weights, "f8"), (group.related, "i"), (group.times, "i")
    require(
        isinstance(group.rows, Rows)
        and n_rows * n_members > 0
        and group.n_classes == n_classes
        and has(group.y, "i", (n_rows,), 0, n_classes)
        and has(group.votes, "i4", (n_rows, n_members), 0, n_classes)
        and has(group.index, "i", (n_rows,))
        and all(own is None or has(own, dtype, (n_rows,)) for own, dtype in optional),
        "the validation rows do not fit their members",
    )


def _rotated_tree(member: Any, context: Context) -> Context:
    return Context(np.zeros(member.rotation.groups.size, np.int64), context.n_classes)


def _averaged_trees(member: Any, context: Context) -> Context:
    """They take bins, whose number they check themselves."""
    return Context(np.zeros(max(member.trees.nodes["feature"].max(), 0) + 1, np.int64), context.n_classes)


def _five_neighbours(model: Any, context: Context) -> None:
    require(has(model.y_, "i4", (len(model.index_),), 0, len(model.classes_)), "a neighbour has no class")


RULES: dict[str | None, Callable[[Any, Context], Context | None]] = {
    "estimator": _estimator,
    "numbers": lambda numbers, context: Context(_columns(numbers.schema), 0),
    "adopted-members": _adopted,
    "one-member": _member,
    "unit-scale": _scale,
    "rows": _rows,
    "group": _group,
    "rotated-tree": _rotated_tree,
    "averaged-trees": _averaged_trees,
    "five-neighbours": _five_neighbours,
}
