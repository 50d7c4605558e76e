"""Lines on a grid, with a key above them."""

from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes

from comite.report.figures.canvas import ACCENT, CALM, INK, SOFT, WARM, WIDTH, Canvas, wrapped

LEFT, RIGHT = 34, WIDTH - 10
_COLOURS, _DASHES = (ACCENT, WARM, CALM, INK), ("-", "--", ":")

_KEY_ROW = 12


def style(number: int) -> dict[str, Any]:
    """Neighbours differ in colour and in dashes, so that they can be told apart in grey too."""
    return {"color": _COLOURS[number % 4], "linestyle": _DASHES[number % 3]}


def key(canvas: Canvas, names: Sequence[str], top: float) -> None:
    for number, name in enumerate(names):
        y, own = top + _KEY_ROW * number, style(number)
        canvas.line([LEFT, LEFT + 16], [y, y], own.pop("color"), 1.5, **own)
        canvas.write(LEFT + 21, y, wrapped(name, 40, 1))


def grid(above: str, below: str, names: Sequence[str] = (), height: float = 140) -> tuple[Canvas, Axes]:
    """`above` says what the upright axis is, and `below` the other."""
    top = 20 + _KEY_ROW * len(names)
    canvas = Canvas(top + height + 34)
    canvas.write(4, 9, wrapped(above, 50, 1), colour=SOFT)
    canvas.write((LEFT + RIGHT) / 2, top + height + 25, wrapped(below, 44, 1), "center", SOFT)
    key(canvas, names, 9 + _KEY_ROW)
    axes = canvas.axes(LEFT, top, RIGHT, top + height)
    axes.grid(axis="y")
    return canvas, axes


def curves(
    lines: Mapping[str, tuple[Any, Any]], above: str, below: str, marker: str = ""
) -> tuple[Canvas, Axes]:
    """More lines than styles get no key, which could not tell them apart."""
    is_keyed = 1 < len(lines) <= len(_COLOURS) * len(_DASHES)
    canvas, axes = grid(above, below, list(lines) if is_keyed else [])
    for number, (xs, ys) in enumerate(lines.values()):
        axes.plot(xs, ys, marker=marker, **style(number))
    return canvas, axes
