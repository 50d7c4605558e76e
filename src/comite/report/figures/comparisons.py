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


def pitch(labels: Sequence[Sequence[str]]) -> float:
    """The height of a row."""
    return 4 + LEADING * max(map(len, labels))


def gaps(scopes: Sequence[Scope], titled: bool = False) -> Drawing:
    """Each method's score, with the interval that says whether its gap to the best is real."""
    first = scopes[0]
    labels = {method: wrapped(first.title(method), 24) for method in first.ranked}
    left, row = widest([*labels.values()]) + 12, pitch([*labels.values()])
    height = 4 + 16 * titled + row * len(labels) + 34
    canvas = Canvas(height * len(scopes))
    for number, scope in enumerate(scopes):
        top = number * height + 4 + 16 * titled
        if titled:
            canvas.write(4, top - 8, wrapped(scope.bases[0].name, 50, 1), colour=ACCENT)
        _gaps(canvas, scope, labels, left, top, row)
    n_rivals = len(labels) - 1
    allowing = f", after allowing for {n_rivals} comparisons" * (n_rivals > 1)
    caption = (
        f"A bar is the interval of a method's gap to the best{allowing}. "
        "Where it reaches the line, the gap could be chance; a hollow mark is really worse."
    )
    caption += " The dashed line is a guess." * (len(first.bases) == 1)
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
    for place, (method, margin, colour) in enumerate(marks):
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
    left, right = (widest([labels[method] for method in side]) + 8 for side in sides)
    low, high = floor(min(means.values())), ceil(max(means.values()))
    high = max(high, low + 1)

    def x(rank: float) -> float:
        return left + 20 + (rank - low) / (high - low) * (WIDTH - left - right - 40)

    axis, cliques, row = 42, ranks.cliques, pitch([*labels.values()]) + 1
    top = axis + 18 + 6 * len(cliques)
    canvas = Canvas(top + row * half)
    start = min(x(low), max(WIDTH - 4 - (x(low + distance) - x(low)), 4))
    end = min(start + x(low + distance) - x(low), WIDTH - 4)
    canvas.line([start, end], [18, 18], WARM, 1, marker="|" if end < WIDTH - 4 or start > 4 else "")
    canvas.write((start + end) / 2, 9, f"CD = {fixed(distance)}", "center", WARM)
    canvas.line([x(low), x(high)], [axis, axis], SOFT, 0.8)
    for rank in range(low, high + 1, ceil((high - low) / 5)):
        canvas.line([x(rank)] * 2, [axis - 3, axis], SOFT, 0.8)
        canvas.write(x(rank), axis - 10, str(rank), "center", SOFT)
    for side, edge, outward in zip(sides, (left, WIDTH - right), (-1, 1), strict=True):
        away, toward = ("right", "left")[::-outward]
        for place, method in enumerate(side):
            y, is_first = top + row * place, means[method] == min(means.values())
            canvas.line([x(means[method])] * 2 + [edge], [axis, y, y], ACCENT if is_first else CALM, 0.7)
            canvas.write(edge + 4 * outward, y, labels[method], away, ACCENT if is_first else INK)
            canvas.write(edge, y - 5, fixed(means[method], 1), toward, SOFT)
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
