"""What all figures share: one narrow width, one style, and output that never differs between runs.

Sizes are in points. Margins are set by hand, since matplotlib's automatic layouts draw a figure twice.
"""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from xml.etree import ElementTree

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator

from comite.report.table import one_line

WIDTH = 280  # one column of a paper, or a phone's screen
SIZE, LEADING = 9, 10.5  # of the text, and of its lines

# By the page's names for them, which it gives other values in dark mode.
COLOURS = {
    "paper": "#ffffff",
    "ink": "#1f2528",
    "soft": "#5f696e",
    "rule": "#e4e1d8",
    "accent": "#0a6b62",
    "warm": "#a8480f",
    "calm": "#3f6491",
}
PAPER, INK, SOFT, RULE, ACCENT, WARM, CALM = COLOURS.values()

_STYLE: dict[Any, Any] = {
    "font.size": SIZE,
    "font.sans-serif": ["DejaVu Sans", "Verdana", "Arial"],  # the first comes with matplotlib
    "text.parse_math": False,
    "text.color": INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "comite",
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "axes.facecolor": "none",
    "axes.edgecolor": SOFT,
    "axes.linewidth": 0.6,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": RULE,
    "grid.linewidth": 0.6,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "xtick.color": SOFT,
    "ytick.color": SOFT,
    "xtick.major.size": 2.5,
    "xtick.major.width": 0.6,
    "ytick.major.size": 0,
}


@contextmanager
def styled() -> Iterator[None]:
    """For drawing and for saving. A user's own matplotlibrc changes nothing."""
    with matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # in SVG, the reader's fonts supply it
        matplotlib.rcParams.update({**_defaults(), **_STYLE})
        yield


def _defaults() -> dict[Any, Any]:
    return {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}


class Canvas:
    """A figure whose places are in points from its top left corner."""

    def __init__(self, height: float) -> None:
        self.height, self.figure = height, Figure(figsize=(WIDTH / 72, height / 72), dpi=72)

    def axes(self, left: float, top: float, right: float, bottom: float) -> Axes:
        box = (left / WIDTH, 1 - bottom / self.height, (right - left) / WIDTH, (bottom - top) / self.height)
        axes = self.figure.add_axes(box)
        for axis, room in ((axes.xaxis, (right - left) / 36), (axes.yaxis, (bottom - top) / 24)):
            axis.set_major_locator(MaxNLocator(max(int(room), 2), steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(lambda value, _: tick(value)))
        return axes

    def write(
        self, x: float, y: float, text: str | Sequence[str], side: str = "left", colour: str = INK
    ) -> None:
        """Centred on `y`. Each line is anchored alone, so that it keeps its place in another font."""
        lines = [text] if isinstance(text, str) else text
        for number, own in enumerate(lines):
            baseline = y + LEADING * (number - (len(lines) - 1) / 2) + SIZE * 0.35
            self.figure.text(x / WIDTH, 1 - baseline / self.height, one_line(own), ha=side, color=colour)

    def line(self, xs: Sequence[float], ys: Sequence[float], colour: str, width: float, **style: Any) -> None:
        points = [x / WIDTH for x in xs], [1 - y / self.height for y in ys]
        self.figure.add_artist(Line2D(*points, color=colour, linewidth=width, **style))


def tick(value: float) -> str:
    return f"{round(value, 9):zg}".replace("-", "−")


def wrapped(text: str, width: int = 20, most: int = 2) -> list[str]:
    """A name on a few lines. A long one loses its middle, since its end tells a sweep's points apart."""
    text = one_line(text)
    lines = textwrap.wrap(text, width) or [""]
    if len(lines) <= most:
        return lines
    start = text[: width // 2] if most == 1 else ""
    return [*lines[: most - 1], f"{start}…{text[1 + len(start) - width :]}"]


def widest(labels: Sequence[Sequence[str]]) -> float:
    font = FontProperties(size=SIZE)
    lines = sorted({line for label in labels for line in label}, key=lambda line: (-len(line), line))
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in lines[:6]) + 2


@dataclass(frozen=True)
class Drawing:
    name: str  # of its files
    title: str
    caption: str
    canvas: Canvas

    @cached_property
    def svg(self) -> bytes:
        return self.saved("svg", {"Date": None, "Creator": None, "Type": None, "Format": None})

    def saved(self, kind: str, metadata: dict[str, None]) -> bytes:
        stream = io.BytesIO()
        self.canvas.figure.savefig(stream, format=kind, metadata=metadata)
        return stream.getvalue()

    def inline(self, prefix: str) -> str:
        """For the page: in its colours and its font, and with ids that no other figure has."""
        root = ElementTree.fromstring(self.svg)
        for element in root.iter():
            element.tag = element.tag.rpartition("}")[2]
            element[:] = [child for child in element if not child.tag.endswith("style")]
            element.attrib = {
                key.rpartition("}")[2]: _on_page(key, value, prefix)
                for key, value in element.items()
                if (element.tag, key) != ("g", "id")
            }
        root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": one_line(self.title)}
        return ElementTree.tostring(root, encoding="unicode")


def _on_page(key: str, value: str, prefix: str) -> str:
    if key == "style":
        value = ";".join(part for part in value.split("; ") if not part.startswith("font-family"))
        for name, colour in COLOURS.items():
            value = value.replace(colour, f"var(--{name})")
        return value
    return f"{prefix}-{value}" if key == "id" else " ".join(value.replace("#", f"#{prefix}-").split())
