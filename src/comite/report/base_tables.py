"""The tables of one base's answer: its classes, its thresholds, and what the stored model has met."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from comite.experiment.metrics import METRICS
from comite.prose import quoted, some
from comite.report import units
from comite.report.findings import Findings
from comite.report.study_tables import method_cell, metric_cell
from comite.report.table import Cell, Table, header, number, text
from comite.report.thresholds import Stakes, trade_off

MOST_CLASSES = 12  # that a matrix can show and still be read
_SHOWN = 12  # rows of a long list of places


def answers_table(bases: Sequence[Findings]) -> Table:
    def row(own: Findings) -> list[Cell]:
        answer, metric, name = own.answer, own.base.metric, own.base.name
        return [
            Cell(name, name, link=f"#base-{own.base.study}.{name}"),
            method_cell(own.scope, answer.method),
            Cell(metric.scale * answer.score, units.score(answer.score, metric)),
            text(metric.title + units.remark(metric)),
            text(own.interval),
            Cell(metric.scale * answer.floor, units.score(answer.floor, metric)),
            text("yes" if answer.beats_floor else "no"),
        ]

    head = header("Table", "Best method", "Expect", "Metric", "Interval", "Floor", "Beats it")
    return Table("answers", "One answer for each table", head, [*map(row, bases)])


def classes_table(own: Findings) -> Table:
    base = own.base
    labels, matrix = base.protocol.goal.classes, base.confusion(own.answer.method)
    digits = int(base.protocol.repeats > 1)
    if len(labels) <= MOST_CLASSES:
        head = [f"Answered {label}" for label in labels]
        answers = [[number(count, digits) for count in row] for row in matrix]
    else:
        head = ["Most often taken for", "Times"]
        answers = [
            [text(labels[row.argmax()] if row.any() else ""), number(row.max(), digits)]
            for row in matrix - np.diag(matrix.diagonal())
        ]
    rows = [
        [text(label), number(size, 0), number(100 * recall), *cells]
        for label, size, recall, cells in zip(labels, matrix.sum(axis=1), own.recalls, answers, strict=True)
    ]
    return Table(
        f"classes-{base.name}",
        f"{own.title} on each class of {base.name}",
        header("True class", "Rows", "Recall", *head),
        rows,
        "Recall is the per cent of a class's test rows that get the right answer."
        + " Counts are means of the repeats." * digits,
        folded=True,
    )


def thresholds_table(own: Findings, stakes: Stakes) -> Table:
    shares = np.array([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])
    points = trade_off(stakes, np.unique(np.quantile(stakes.probability, 1 - shares, method="lower")))
    if stakes.label is None:
        points = points.drop(columns="found")
        head, note = ["Rows answered", "Answers right"], "if it answers only where it is at least this sure"
    else:
        head = ["Rows flagged", "Class found", "Flags right"]
        note = f"if it flags each row whose probability of {quoted(stakes.label)} is at least this"
    rows = [[number(at, 3), *(number(100 * share, 1) for share in row)] for at, *row in points.itertuples()]
    caption = f"{own.title} at other thresholds on {own.base.name}"
    note = f"In per cent, {note}."
    return Table(f"thresholds-{own.base.name}", caption, header("Threshold", *head), rows, note, folded=True)


def importance_tables(own: Findings) -> Iterator[Table]:
    if found := own.fitted.importance.get("importances"):
        metric = METRICS[own.fitted.importance["metric"]]
        rows = [[text(r["column"]), *(metric_cell(r[k], metric) for k in ("drop", "spread"))] for r in found]
        note = f"How much worse the {metric.title} of held-out rows gets when one attribute is shuffled."
        head, name = header("Attribute", "Worse by", "Spread"), own.base.name
        yield Table(f"importance-{name}", f"Every attribute of {name}", head, rows, note, folded=True)


def batches_tables(own: Findings) -> Iterator[Table]:
    def row(name: str, batch: dict) -> list[Cell]:
        if batch["refused"]:
            return [text(name), text("refused"), *[number(None)] * 4, text(batch["refused"])]
        metric, drifted = METRICS[batch["metric"]], [*batch["drifted"]]
        drifted += ["the predictions"] * batch["predictions_drifted"] + ["whole rows"] * batch["rows_drifted"]
        state = "score fell" if batch["fell"] else "drifted" if drifted else "as expected"
        if batch["outside"] and not batch["fell"]:
            state = "drifted, and better" if drifted else "better"
        return [
            text(name),
            text(state),
            number(batch["rows"], 0),
            metric_cell(batch["score"], metric),
            metric_cell(batch["expected"], metric),
            text(" to ".join(units.figure(end, metric) for end in batch["interval"] or ())),
            text(some(drifted, 6) if drifted else ""),
        ]

    if batches := own.fitted.batches:
        yield Table(
            f"batches-{own.base.name}",
            f"The batches of {own.base.name}, the latest first",
            header("Batch", "Finding", "Rows", "Score", "Expected", "Interval", "What moved"),
            [row(name, batches[name]) for name in reversed(batches)],
            f"The score is {own.base.metric.title}, and needs labels. Drifted rows are still scored.",
        )


def places_tables(own: Findings) -> Iterator[Table]:
    """The ends of the lists that the `fit` stage wrote."""
    captions = {
        "risk": "The municipalities most at risk, and why",
        "surprises": "Those that do much worse, or much better, than predicted",
        "states": "State by state",
    }
    for kind, whole in own.fitted.places.items():
        frame, places = _for_reading(whole), list(range(len(whole)))
        if kind != "states" and len(frame) > _SHOWN:
            places = places[:_SHOWN] if kind == "risk" else places[: _SHOWN // 2] + places[-_SHOWN // 2 :]
        rows = [*map(list, zip(*(_cells(frame[column], places) for column in frame), strict=True))]
        note = f"{len(rows)} of {len(frame):,}. " * (len(rows) < len(frame))
        note += "In brackets, how far each attribute moved the risk." * ("why" in frame)
        head = header(*(str(column).replace("_", " ").capitalize() for column in frame))
        if rows:
            keys = 1 + ("state" in frame.columns[1:2])
            yield Table(f"{kind}-{own.base.name}", captions[kind], head, rows, note.strip(), keys=keys)


def _for_reading(places: pd.DataFrame) -> pd.DataFrame:
    """With no code, and the reasons in one column, without their long tails of decimals."""
    reasons = places.filter(like="reason").astype("str").fillna("")
    rest = places.drop(columns=["ibge_code", *reasons], errors="ignore")
    if reasons.empty:
        return rest
    joined = ("; ".join(filter(None, row)) for row in reasons.itertuples(index=False))
    return rest.assign(why=[re.sub(r"\d+\.\d{4,}", lambda n: f"{float(n[0]):.3f}", own) for own in joined])


def _cells(column: pd.Series, places: list[int]) -> list[Cell]:
    if not pd.api.types.is_numeric_dtype(column):
        return [text("" if pd.isna(value) else str(value)) for value in column.iloc[places]]
    digits = 0 if pd.api.types.is_integer_dtype(column) else 3 if column.abs().max() <= 1 else 1
    return [number(float(value), digits) for value in column.iloc[places]]
