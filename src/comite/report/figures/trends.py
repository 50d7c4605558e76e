"""Figures of a score against a setting: a sweep's values, a committee's size, or a cut of the ranking."""

from collections.abc import Iterator
from math import ceil, isfinite
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, NullLocator

from comite.experiment.catalogue import Method
from comite.papers.margins import SIDES, mean_curves
from comite.report import units
from comite.report.figures import curves
from comite.report.figures.canvas import (
    ACCENT,
    CALM,
    INK,
    SOFT,
    WIDTH,
    Canvas,
    Drawing,
    tick,
    widest,
    wrapped,
)
from comite.report.figures.comparisons import pitch
from comite.report.scope import Scope


def sweeps(study: Scope) -> Iterator[Drawing]:
    for name in dict.fromkeys(method.sweep for method in study.methods.values() if method.sweep):
        yield _sweep(study, name, [method for method in study.methods.values() if method.sweep == name])


def _sweep(study: Scope, name: str, methods: list[Method]) -> Drawing:
    """Along the parameter with most values, numbers first, with a line for each setting of the others."""
    keys = dict.fromkeys(key for method in methods for key in method.point)
    values: dict[str, list[Any]] = {
        key: list({str(m.point.get(key)): m.point.get(key) for m in methods}.values()) for key in keys
    }
    along = max(values, key=lambda key: (_are_numbers(values[key]), len(values[key])))
    is_scale = _are_numbers(values[along])
    points: dict[str, list[tuple[float, float]]] = {}
    for method in methods:
        others = ", ".join(f"{key} = {value}" for key, value in method.point.items() if key != along)
        value = method.point.get(along)
        x: Any = value if is_scale else [*map(str, values[along])].index(str(value))
        points.setdefault(others, []).append((x, study.metric.scale * study.means[method.name]))
    lines = {others: tuple(np.array(sorted(own)).T) for others, own in points.items()}
    canvas, axes = curves.curves(lines, units.heading(study.metric), along, marker="o")
    step = ceil(len(values[along]) / 6)
    if not is_scale:
        shown = [*map(str, values[along])][::step]
        labels = [wrapped(value, 42 // len(shown), 1)[0] for value in shown]
        axes.set_xticks(range(0, len(values[along]), step), labels)
        axes.set_xlim(-0.5, len(values[along]) - 0.5)
    elif 0 < 20 * min(values[along]) <= max(values[along]):
        _logarithmic(axes)
    if is_scale and _are_spread(axes, values[along]):
        axes.set_xticks(values[along])
    caption = "Each point's score in the tests" + ", as a mean over the bases" * (len(study.bases) > 1)
    caption += ". Small differences along the curve can be chance."
    return Drawing(f"sweep-{name}{study.suffix}", f"The sweep of {name}", caption, canvas)


def _are_numbers(values: list[Any]) -> bool:
    return all(type(value) in (int, float) and isfinite(value) for value in values)


def _are_spread(axes: Axes, values: list[float]) -> bool:
    """Whether each value has room for a tick of its own."""
    places = np.sort(np.log(values) if axes.get_xscale() == "log" else values)
    return bool((np.diff(places) > np.ptp(places) / 9).all())


def _logarithmic(axes: Axes) -> None:
    axes.set_xscale("log")
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: tick(value)))
    axes.xaxis.set_minor_locator(NullLocator())


def sizes(study: Scope) -> Iterator[Drawing]:
    points = [
        (m, study.size(m), study.metric.scale * study.means[m]) for m in study.order if m in study.ranked
    ]
    points = [point for point in points if point[1] > 0 and isfinite(point[2])]
    if len({size for _, size, _ in points}) < 2:
        return
    points.sort(key=lambda point: -point[2])
    labels = [wrapped(study.title(method)) for method, _, _ in points]
    top, right, height = 20, WIDTH - widest(labels) - 18, max(140, (pitch(labels) - 2) * len(points))
    canvas = Canvas(top + height + 34)
    canvas.write(4, 9, units.heading(study.metric), colour=SOFT)
    canvas.write((curves.LEFT + right) / 2, top + height + 25, "Members with a say", "center", SOFT)
    axes = canvas.axes(curves.LEFT, top, right, top + height)
    axes.grid(axis="y")
    _logarithmic(axes)
    _, xs, ys = zip(*points, strict=True)
    axes.plot(xs, ys, "o", color=CALM)
    ticks = [m * 10**e for e in range(6) for m in (1, 3) if min(xs) / 3 < m * 10**e < max(xs) * 3]
    axes.set_xticks(ticks[:: 1 + (len(ticks) > 6)])
    axes.get_ylim()  # settles the limits, which the leaders need
    for place, ((method, *point), label) in enumerate(zip(points, labels, strict=True)):
        (x, y), end = axes.transData.transform(point), top + height * (place + 0.5) / len(points)
        canvas.line([x, right + 10], [canvas.height - y, end], CALM, 0.5, alpha=0.4)
        canvas.write(right + 13, end, label, colour=ACCENT if method == study.best.method else INK)
    caption = (
        "Against the mean number of members that have a say in an answer, on a logarithmic scale. "
        "A method that chooses for each query still keeps its whole pool."
    )
    yield Drawing(f"sizes{study.suffix}", "Score against size", caption, canvas)


def margins(study: Scope) -> Iterator[Drawing]:
    found = {base.name: mean_curves(base.curves) for base in study.bases if base.curves is not None}
    if not found:
        return
    canvas = Canvas(32 + 92 * ceil(len(found) / 2))
    curves.key(canvas, ["With the margin (±M)", "Without it (±1)"], 9)
    for place, (name, each) in enumerate(found.items()):
        left, top = curves.LEFT + WIDTH / 2 * (place % 2), 46 + 92 * (place // 2)
        canvas.write(left, top - 8, wrapped(name, 20, 1))
        axes = canvas.axes(left, top, left + WIDTH / 2 - 42, top + 58)
        axes.set_xticks([1, len(each)])
        axes.grid(axis="y")
        for number, side in enumerate(SIDES):
            axes.plot(each.index, each[side], **curves.style(number))
    caption = "Accuracy in per cent when the most competent 1, 2, 3… members vote."
    yield Drawing("margins", "What the margin adds", caption, canvas)
