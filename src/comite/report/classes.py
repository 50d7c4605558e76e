"""How the leading method does on each class, in a user's own study."""

from collections.abc import Iterator

import numpy as np

from comite.report.glossary import title
from comite.report.results import Study
from comite.report.table import Table, header, number, text

MOST_CLASSES = 12  # that a matrix can show and still be read
MOST_UNFOLDED = 3  # bases


def confusion_tables(study: Study) -> Iterator[Table]:
    for base in study.bases if study.is_users and study.ranked else []:
        leader, labels = study.ordered[0], list(base.validation["classes"])
        matrix = base.scores[leader].confusion
        assert matrix is not None
        digits = int(base.repeats > 1)
        if len(labels) <= MOST_CLASSES:
            head = [f"Answered {label}" for label in labels]
            answers = [[number(count, digits) for count in row] for row in matrix]
        else:
            head = ["Most often taken for", "Times"]
            answers = [
                [text(labels[row.argmax()] if row.any() else ""), number(row.max(), digits)]
                for row in matrix - np.diag(matrix.diagonal())
            ]
        sizes = matrix.sum(axis=1)
        rows = [
            [text(label), number(size, 0), number(100 * right / size), *cells]
            for label, size, right, cells in zip(labels, sizes, matrix.diagonal(), answers, strict=True)
        ]
        yield Table(
            f"classes-{base.name}",
            f"{title(leader)} on each class of {base.name}",
            header("True class", "Rows", "Recall", *head),
            rows,
            "Recall is the per cent of a class's rows that get the right answer."
            + " Counts are means of the repeats." * digits,
            folded=len(study.bases) > MOST_UNFOLDED or len(labels) > 2 * MOST_CLASSES,
        )
