"""Sixteen numbers at once, in kernels. LLVM turns these vectors into any processor's own instructions.

By itself it vectorises only long loops, but most nodes of a tree have few rows. A load reads all its lanes,
so an array needs `WIDTH` entries to spare after those in use.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_N = 16
WIDTH = np.uint64(_N)

_INSTRUCTIONS = {
    operator.add: "add",
    operator.sub: "sub",
    operator.mul: "mul",
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
}
_COMPARISONS = {operator.lt: "<", operator.le: "<=", operator.gt: ">"}


class Lanes(types.Type):
    """The operators above take lanes, and on the right also a number. Integers compare as unsigned."""

    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        super().__init__(manager, lanes, _vector(manager.lookup(lanes.dtype).get_value_type()))


def _vector(element: Any) -> Any:
    return ir.VectorType(element, _N)


def _lanes(context: Any, builder: Any, value: Any, kind: Any, dtype: Any) -> Any:
    """A number goes into every lane."""
    if isinstance(kind, Lanes):
        return value
    blank = context.get_value_type(Lanes(dtype))(None)
    one = builder.insert_element(blank, context.cast(builder, value, kind, dtype), ir.IntType(32)(0))
    return builder.shuffle_vector(one, blank, _vector(ir.IntType(32))(None))


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    data = context.make_array(array)(context, builder, arguments[0]).data
    vector = context.get_value_type(Lanes(array.dtype))
    return builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())


def _call(builder: Any, name: str, result: Any, lanes: Any) -> Any:
    kind, name = ir.FunctionType(result, [lanes.type]), f"llvm.{name}.v{_N}{lanes.type.element}"
    return builder.call(get_or_insert_function(builder.module, kind, name), [lanes])


def _primitive(function: Any) -> Any:
    """`function` takes the types of the arguments, and returns a signature and what emits the code."""
    return intrinsic(function)


@_primitive
def spread(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _lanes(context, builder, arguments[0], number, number)

    return Lanes(number)(number), emit


@_primitive
def load(_: Any, array: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, arguments), align=1)

    return Lanes(array.dtype)(array, types.uint64), emit


@_primitive
def store(_: Any, array: Any, at: Any, lanes: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, array, arguments), align=1)

    return types.void(array, types.uint64, Lanes(array.dtype)), emit


@_primitive
def leading(_: Any, n: Any) -> Any:
    """Whether each lane is among the first `n`, which must be under 2**32."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        limit = _lanes(context, builder, arguments[0], n, types.uint32)
        return builder.icmp_unsigned("<", limit.type(list(range(_N))), limit)

    return Lanes(types.boolean)(n), emit


@_primitive
def where(_: Any, condition: Any, lanes: Any, otherwise: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.select(*arguments[:2], _lanes(context, builder, arguments[2], otherwise, lanes.dtype))

    return lanes(condition, lanes, otherwise), emit


@_primitive
def as_bits(_: Any, condition: Any) -> Any:
    """One word, with a bit for each lane."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return builder.zext(builder.bitcast(*arguments, ir.IntType(_N)), ir.IntType(64))

    return types.uint64(condition), emit


@_primitive
def count_bits(_: Any, words: Any) -> Any:
    """The ones in a word or, as floats, in each lane's."""
    if not isinstance(words, Lanes):
        return types.uint64(types.uint64), lambda context, builder, _, own: builder.ctpop(*own)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        counts = _call(builder, "ctpop", arguments[0].type, *arguments)
        return builder.sitofp(builder.trunc(counts, _vector(ir.IntType(32))), _vector(ir.DoubleType()))

    return Lanes(types.float64)(words), emit


@_primitive
def lowest_bit(_: Any, word: Any) -> Any:
    """The place of a word's lowest one."""
    return types.uint64(word), lambda context, builder, _, own: builder.cttz(*own, ir.IntType(1)(1))


def _reduction(name: str) -> Any:
    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        return _call(builder, f"vector.reduce.{name}", arguments[0].type.element, *arguments)

    return _primitive(lambda _, integers: (integers.dtype(integers), emit))


lowest, highest, total, any_bits = map(_reduction, ("umin", "umax", "add", "or"))


def _define(function: Any) -> None:
    def result(left: Any, right: Any) -> Any:
        if isinstance(left, Lanes):
            return Lanes(types.boolean) if function in _COMPARISONS else left
        return None

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        dtype = signature.args[0].dtype
        pair = arguments[0], _lanes(context, builder, arguments[1], signature.args[1], dtype)
        real = isinstance(dtype, types.Float)
        if function in _COMPARISONS:
            return (builder.fcmp_ordered if real else builder.icmp_unsigned)(_COMPARISONS[function], *pair)
        return getattr(builder, "f" * real + _INSTRUCTIONS[function])(*pair)

    type_callable(function)(lambda _: result)
    lower_builtin(function, Lanes, types.Any)(emit)


for _function in _INSTRUCTIONS | _COMPARISONS:
    _define(_function)
