"""Figures of the recommended method on one base: its errors, its probabilities, and its life since."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array

from comite.experiment.metrics import METRICS
from comite.prose import quoted, rounded_share
from comite.report import units
from comite.report.base_tables import MOST_CLASSES
from comite.report.figures import curves
from comite.report.figures.canvas import ACCENT, CALM, SOFT, WARM, WIDTH, Canvas, Drawing, widest, wrapped
from comite.report.figures.comparisons import pitch
from comite.report.findings import Findings
from comite.report.thresholds import Stakes, calibration, trade_off

_ATTRIBUTES, _BATCHES = 12, 24  # that a figure shows


def confusion(own: Findings) -> Drawing:
    """Of many classes, those with most errors."""
    matrix, classes = own.base.confusion(own.answer.method), own.base.protocol.goal.classes
    errors = matrix.sum(axis=0) + matrix.sum(axis=1) - 2 * matrix.diagonal()
    shown = np.sort(np.argsort(-errors, kind="stable")[:MOST_CLASSES])
    shares = (matrix / matrix.sum(axis=1, keepdims=True).clip(1e-9))[np.ix_(shown, shown)]
    n, names = len(shown), [classes[position] for position in shown]
    room = 30 // n  # characters under a column
    is_numbered = max(map(len, names)) > 2 * room or (n > 4 and max(map(len, names)) > room)
    rows = [
        wrapped(f"{i + 1}. {name}" if is_numbered else name, 14, 1 + (n < 9)) for i, name in enumerate(names)
    ]
    left = max(widest(rows), 44) + 10
    width, height = (WIDTH - 6 - left) / n, min(max(150 / n, pitch(rows)), 64)
    canvas, top = Canvas(42 + n * height + 6), 42
    canvas.write(left + n * width / 2, 9, "Answered", "center", SOFT)
    canvas.write(left - 6, top - 8, "True class", "right", SOFT)
    axes = canvas.axes(left, top, left + n * width, top + n * height)
    axes.set(xlim=(0, n), ylim=(n, 0))
    axes.set_axis_off()
    colours = to_rgba_array([WARM, ACCENT])[np.eye(n, dtype=int)]
    colours[..., 3] = (0.04 + 0.5 * shares).round(2)
    axes.pcolor(colours.reshape(n, n, 4))
    for i, name in enumerate(names):
        canvas.write(left - 6, top + (i + 0.5) * height, rows[i], "right")
        head = [str(i + 1)] if is_numbered else wrapped(name, room)
        canvas.write(left + (i + 0.5) * width, top - 3 - 5 * len(head), head, "center")
        for j in np.flatnonzero(shares[i] >= (0.005 if n > 4 else 0)):
            share = f"{100 * shares[i, j]:.0f}" + "%" * (n <= 6)
            count = [f"{matrix[shown[i], shown[j]]:,.0f} rows"] * (n <= 3)
            canvas.write(left + (j + 0.5) * width, top + (i + 0.5) * height, [share, *count], "center")
    caption = "Where each class's test rows go, in per cent of that class."
    caption += f" Only the {n} classes with most errors are shown." * (n < len(classes))
    return Drawing(f"confusion-{own.base.name}", "Confusion matrix", caption, canvas)


def reliability(own: Findings, stakes: Stakes) -> Drawing:
    said, seen = (100 * shares for shares in calibration(stakes))
    event = "its likeliest class" if stakes.label is None else quoted(stakes.label)
    canvas, axes = curves.grid(
        "How often it was so, in per cent", f"Probability given to {event}, in per cent", height=150
    )
    most = min(1.1 * max(said.max(), seen.max(), 1), 100)
    axes.plot([0, most], [0, most], "--", color=SOFT, linewidth=0.7)
    axes.plot(said, seen, "o-", color=ACCENT, clip_on=False)
    axes.set(xlim=(0, most), ylim=(0, most))
    caption = (
        "On the dashed line, a probability can be taken at its word. "
        f"Here the marks are {np.abs(said - seen).mean():.1f} points off it on average."
    )
    return Drawing(f"calibration-{own.base.name}", "Calibration", caption, canvas)


def thresholds(own: Findings, stakes: Stakes) -> Drawing:
    least, most = np.quantile(stakes.probability, [0, 0.995], method="lower")
    points = 100 * trade_off(stakes, np.linspace(least if stakes.label is None else 0, most, 80))
    if stakes.label is None:
        names = {"right": "Answers that are right", "flagged": "Rows that get an answer"}
        caption = "Answering only the rows of which it is surer gives fewer answers, but better ones."
    else:
        names = {"found": f"Rows of {quoted(stakes.label)} found", "right": "Flags that are right"}
        caption = "A lower threshold finds more of the class, at the price of more false flags."
    lines = {name: (points.index, points[column]) for column, name in names.items()}
    canvas, axes = curves.curves(lines, "Per cent", "Threshold of probability")
    axes.set_ylim(0, 102)
    if 0 < stakes.flagged < 1:
        axes.axvline(np.quantile(stakes.probability, 1 - stakes.flagged), color=SOFT, linewidth=0.7)
        caption += (
            f" The upright line flags as many rows as the labels do now, {rounded_share(stakes.flagged)}."
        )
    return Drawing(f"threshold-{own.base.name}", "What the threshold trades", caption, canvas)


def importance(own: Findings) -> Iterator[Drawing]:
    found = own.fitted.importance
    if not (rows := found.get("importances", [])[:_ATTRIBUTES]):
        return
    metric = METRICS[found["metric"]]
    drops, spreads = (
        metric.scale * np.array([row[key] for row in rows], float) for key in ("drop", "spread")
    )
    unit = "points of " * bool(metric.unit) + metric.title
    canvas, axes = _named_rows([row["column"] for row in rows], f"Worse by, in {unit}")
    axes.barh(range(len(rows)), np.nan_to_num(drops), 0.6, color=CALM, alpha=0.6)
    axes.hlines(range(len(rows)), drops - spreads, drops + spreads, color=CALM, linewidth=1)
    caption = (
        f"How much worse {own.named(found['method'])} does on {found['rows']:,} held-out rows when one "
        "attribute is shuffled. Attributes that say the same thing hide each other, and none is shown to be "
        "a cause."
    )
    yield Drawing(f"importance-{own.base.name}", "Which attributes matter", caption, canvas)


def batches(own: Findings) -> Iterator[Drawing]:
    """The batches in their order, each on a row, as names need room."""
    scored = [(name, batch) for name, batch in own.fitted.batches.items() if not batch["refused"]][-_BATCHES:]
    if labelled := [(name, batch) for name, batch in scored if batch["score"] is not None]:
        metric = METRICS[labelled[-1][1]["metric"]]
        canvas, axes = _named_rows([name for name, _ in labelled], units.heading(metric))
        for place, (_, batch) in enumerate(labelled):
            ends = metric.scale * np.array(batch["interval"] or [np.nan] * 2, float)
            axes.plot(ends, [place] * 2, color=CALM, alpha=0.3, linewidth=7, solid_capstyle="butt")
            axes.plot(metric.scale * batch["score"], place, "o", color=WARM if batch["fell"] else ACCENT)
        caption = "A mark is a batch's real score, and its band is the interval expected of that many rows."
        yield Drawing(f"batch-scores-{own.base.name}", "Scores over time", caption, canvas)
    if scored:
        canvas, axes = _named_rows([name for name, _ in scored], "Distance from the training rows")
        for drifted, marker, colour, alpha in ((False, "o", CALM, 0.35), (True, "D", WARM, 1)):
            marks = [
                (each["distance"], place)
                for place, (_, batch) in enumerate(scored)
                for each in batch["drift"][:50]
                if each["drifted"] == drifted
            ]
            axes.plot(*np.array(marks, float).reshape(-1, 2).T, marker, color=colour, alpha=alpha)
        axes.set_xlim(left=0)
        caption = "A mark for each attribute. A diamond has moved far, and further than chance would move it."
        yield Drawing(f"batch-drift-{own.base.name}", "Drift over time", caption, canvas)


def _named_rows(names: list[str], below: str) -> tuple[Canvas, Axes]:
    labels = [wrapped(name, 28, 1) for name in names]
    left, row = widest(labels) + 12, pitch(labels) + 2
    canvas = Canvas(4 + row * len(names) + 34)
    axes = canvas.axes(left, 4, WIDTH - 14, 4 + row * len(names))
    axes.set(ylim=(len(names) - 0.5, -0.5), yticks=[])
    axes.grid(axis="x")
    for place, label in enumerate(labels):
        canvas.write(left - 8, 4 + row * (place + 0.5), label, "right")
    canvas.write(WIDTH - 4, canvas.height - 9, below, "right", SOFT)
    return canvas, axes
