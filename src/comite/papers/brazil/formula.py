"""Arithmetic on columns. A formula is parsed and walked, never executed."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

from comite.errors import ComiteError

MAX_LENGTH = 500

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}


def inputs(formula: str) -> set[str]:
    """The columns that a formula names. Anything but columns, numbers and + - * / ( ) is refused."""
    names: set[str] = set()
    try:
        _walk(_parse(formula), lambda name: names.add(name), lambda *_: None)
    except (MemoryError, RecursionError):  # the first is how Python's parser says that its stack is full
        raise ComiteError("a formula is nested too deeply; split it into two") from None
    if not names:
        raise ComiteError(f"the formula {formula!r} names no column")
    return names


def evaluate(formula: str, columns: Mapping[str, Any]) -> Any:
    """The formula's value on each row. A division by zero gives a missing value."""
    import numpy as np  # reading a recipe must stay light

    def apply(function: Callable[..., Any], *operands: Any) -> Any:
        result = function(*(np.asarray(operand, dtype=float) for operand in operands))
        return np.where(np.isfinite(result), result, np.nan)

    with np.errstate(all="ignore"):
        return _walk(_parse(formula), columns.__getitem__, apply)


def _parse(formula: str) -> ast.expr:
    if len(formula) > MAX_LENGTH:
        raise ComiteError(f"a formula has at most {MAX_LENGTH} characters; split it into two")
    try:
        return ast.parse(" ".join(formula.split()), mode="eval").body
    except (SyntaxError, ValueError):
        raise ComiteError(f"{formula!r} is not a formula such as 100 * urban / population") from None


def _walk(node: ast.expr, column: Callable[[str], Any], apply: Callable[..., Any]) -> Any:
    match node:
        case ast.Name(id=name):
            return column(name)
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e300:
            return number
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], _walk(operand, column, apply))
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return apply(_OPERATORS[type(op)], _walk(left, column, apply), _walk(right, column, apply))
    raise ComiteError(f"a formula takes only columns, numbers and + - * / ( ), not {ast.unparse(node)!r}")
