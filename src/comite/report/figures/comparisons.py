"""Figures that compare methods: their gaps to the best, and their ranks."""

from collections.abc import Sequence
from math import ceil, floor, isnan

import numpy as np

from comite.experiment.results import FLOOR
from comite.prose import fixed, p_value
from comite.report import units
from comite.report.figures.canvas import (
    ACCENT,
    CALM,
    INK,
    LEADING,
    PAPER,
    SOFT,
    WARM,
    WIDTH,
    Canvas,
    Drawing,
    widest,
    wrapped,
)
from comite.report.scope import Scope

_MOST_METHODS = 24  # that a figure of gaps shows


def pitch(labels: Sequence[Sequence[str]]) -> float:
    """The height of a row."""
    return 4 + LEADING * max(map(len, labels))


def gaps(scopes: Sequence[Scope], titled: bool = False) -> Drawing:
    """Each method's score, with the interval that says whether its gap to the best is real."""
    first = scopes[0]
    labels = {method: wrapped(first.title(method), 24) for method in first.ranked}
    left, row = widest([*labels.values()]) + 12, pitch([*labels.values()])
    n_shown = min(len(labels), _MOST_METHODS)
    height = 4 + 16 * titled + row * n_shown + 34
    canvas = Canvas(height * len(scopes))
    for number, scope in enumerate(scopes):
        top = number * height + 4 + 16 * titled
        if titled:
            canvas.write(4, top - 8, wrapped(scope.bases[0].name, 50, 1), colour=ACCENT)
        _gaps(canvas, scope, {method: labels[method] for method in scope.order[:n_shown]}, left, top, row)
    n_rivals = len(labels) - 1
    allowing = f", after allowing for {n_rivals} comparisons" * (n_rivals > 1)
    caption = (
        f"A bar is the interval of a method's gap to the best{allowing}. "
        "Where it reaches the line, the gap could be chance; a hollow mark is really worse."
    )
    caption += " The dashed line is a guess." * (len(first.bases) == 1)
    caption += f" Only the best {n_shown} are shown." * (n_shown < len(labels))
    return Drawing(f"gaps{first.suffix}", "Each method against the best", caption, canvas)


def _gaps(
    canvas: Canvas, scope: Scope, labels: dict[str, list[str]], left: float, top: float, row: float
) -> None:
    metric, best, bottom = scope.metric, scope.best, top + row * len(labels)
    right = WIDTH - 12 - widest([[units.figure(scope.means[method], metric)] for method in labels])
    axes = canvas.axes(left, top, right, bottom)
    axes.set(ylim=(len(labels) - 0.5, -0.5), yticks=[])
    axes.grid(axis="x")
    marks = [(best.method, 0.0, ACCENT)]
    marks += [(each.rival, each.margin, WARM if each.sign > 0 else CALM) for each in best.contrasts]
    for place, (method, margin, colour) in enumerate(marks[: len(labels)]):
        value, y = scope.means[method], top + row * (place + 0.5)
        ink = ACCENT if colour == ACCENT else INK
        canvas.write(left - 8, y, labels[method], "right", ink)
        canvas.write(WIDTH - 4, y, units.figure(value, metric), "right", ink)
        ends = metric.scale * np.clip([value - margin, value + margin], *metric.bounds)
        axes.plot(ends, [place, place], color=colour, alpha=0.5)
        axes.plot(metric.scale * value, place, "o", color=colour, mfc=PAPER if colour == WARM else colour)
    if not isnan(best.score):
        axes.axvline(metric.scale * best.score, color=ACCENT, linewidth=0.7, zorder=1)
    if len(scope.bases) == 1 and not isnan(guess := scope.bases[0].scores(FLOOR, metric).value):
        axes.plot([metric.scale * guess] * 2, [-0.5, len(labels)], "--", color=SOFT, linewidth=0.7, zorder=1)
    canvas.write(WIDTH - 4, bottom + 25, units.heading(metric), "right", SOFT)


def critical_difference(study: Scope) -> Drawing:
    """Demšar's diagram: the better half of the methods on the left, and the rest on the right."""
    ranks, distance = study.ranking, study.ranking.critical_difference
    means, half = ranks.mean_ranks, ceil(len(ranks.mean_ranks) / 2)
    labels = {method: wrapped(study.title(method), 15, 3) for method in means}
    sides = [list(means)[:half], list(means)[half:][::-1]]
    left, right = (widest([labels[method] for method in side]) + 6 for side in sides)
    low = floor(2 * min(means.values())) / 2
    high = max(ceil(2 * max(means.values())) / 2, low + 1)

    def x(rank: float) -> float:
        return left + (rank - low) / (high - low) * (WIDTH - left - right)

    axis, cliques, row = 42, ranks.cliques, pitch([*labels.values()]) + LEADING + 5
    top = axis + 6 * len(cliques) + row - LEADING
    canvas = Canvas(top + row * (half - 1) + LEADING + 6)
    length = x(low + distance) - x(low)
    if fits := length <= WIDTH - 8:
        start = min(x(low), WIDTH - 4 - length)
        canvas.line([start, start + length], [18, 18], WARM, 1, marker="|")
    canvas.write(start + length / 2 if fits else WIDTH / 2, 9, f"CD = {fixed(distance)}", "center", WARM)
    canvas.line([x(low), x(high)], [axis, axis], SOFT, 0.8)
    for rank in range(ceil(low), floor(high) + 1, ceil((high - low) / 6)):
        canvas.line([x(rank)] * 2, [axis - 3, axis], SOFT, 0.8)
        canvas.write(x(rank), axis - 10, str(rank), "center", SOFT)
    for side, edge, anchor in zip(sides, (4, WIDTH - 4), ("left", "right"), strict=True):
        for place, method in enumerate(side):
            y, is_first = top + row * place, means[method] == min(means.values())
            canvas.line([x(means[method])] * 2 + [edge], [axis, y, y], ACCENT if is_first else CALM, 0.7)
            above = y - 1.5 - LEADING * len(labels[method]) / 2
            canvas.write(edge, above, labels[method], anchor, ACCENT if is_first else INK)
            canvas.write(edge, y + 6, fixed(means[method]), anchor, SOFT)
    for number, clique in enumerate(cliques):
        y = axis + 7 + 6 * number
        canvas.line(
            [x(means[clique[0]]) - 2, x(means[clique[-1]]) + 2], [y, y], INK, 2.5, solid_capstyle="round"
        )
    caption = (
        f"Mean ranks over {ranks.n_bases} bases, where 1 is the best. A thick bar joins methods that cannot "
        f"be told apart. Friedman's test gives {p_value(ranks.p)}, and Nemenyi's critical difference (CD) is "
        f"{fixed(distance)} ranks."
    )
    return Drawing("critical-difference", "Critical-difference diagram", caption, canvas)
