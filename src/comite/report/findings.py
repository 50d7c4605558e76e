"""One base's answer in plain words, the most urgent first."""

from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np

from comite.experiment.answer import Answer
from comite.experiment.metrics import METRICS
from comite.experiment.results import BaseResult
from comite.prose import counted, per_cent, quoted, rounded_share, some
from comite.report import design
from comite.report.fitted import Fitted
from comite.report.scope import Scope
from comite.report.units import remark, score


class Line(NamedTuple):
    text: str
    in_git: str  # the same with no class label, id or batch's name; empty if nothing is left


def line(text: str) -> Line:
    return Line(text, text)


@dataclass(frozen=True)
class Findings:
    scope: Scope
    answer: Answer
    fitted: Fitted

    @property
    def base(self) -> BaseResult:
        return self.scope.bases[0]

    @property
    def title(self) -> str:
        return self.scope.title(self.answer.method)

    @cached_property
    def alarms(self) -> list[tuple[Line, Line]]:
        """What must be known before the recommendation: each as a headline, and its evidence."""
        found, name, answer = [], self.base.name, self.answer
        if (fall := self.fitted.fall) is not None:
            evidence = f"Batch {quoted(fall)}: {self.fitted.batches[fall]['said'][0]}"
            found.append((Line(f"The model of {name} does worse on new rows.", ""), Line(evidence, "")))
        if one := self.fitted.importance.get("one_column"):
            metric = METRICS[self.fitted.importance["metric"]]
            without = (
                ""
                if one["without"] is None
                else f" Without it, the method gets {score(one['without'], metric)}."
            )
            evidence = (
                f"Its {metric.title} is {score(one['score'], metric)}, against {score(one['best'], metric)} "
                f"with every column.{without} If it is known only after the outcome, drop it."
            )
            headline = f"On {name}, {quoted(one['column'])} alone does almost as well as the best method."
            found.append((line(headline), line(evidence)))
        if not answer.beats_floor:
            evidence = (
                "Any gain from the attributes is small enough to be chance, so do not rely on a model yet. "
                "More rows, or other attributes, may change that."
            )
            found.append((line(f"On {name}, no method is shown to beat a guess."), line(evidence)))
        return found

    @property
    def opening(self) -> list[tuple[Line, Line]]:
        """The alarms, and then the recommendation."""
        advice = f"For {self.base.name}, use {self.title}."
        if not self.answer.beats_floor:
            advice = f"The best method tested is {self.title}."
        return [*self.alarms, (line(advice), line(self.expectation))]

    @property
    def interval(self) -> str:
        ends = self.answer.interval()
        return "" if isnan(ends[0]) else " to ".join(score(end, self.base.metric) for end in ends)

    @property
    def expectation(self) -> str:
        answer, metric = self.answer, self.base.metric
        if isnan(answer.score):
            return f"The test rows hold too few classes to define its {metric.title}."
        within = f" ({self.interval}, with {per_cent(1 - answer.alpha)} confidence)" * bool(self.interval)
        return (
            f"On new rows, expect its {metric.title}{remark(metric)} to be {score(answer.score, metric)}"
            f"{within}. A guess that ignores the attributes gets {score(answer.floor, metric)}."
        )

    @property
    def luck(self) -> str:
        observed, expected = (score(v, self.base.metric) for v in (self.answer.observed, self.answer.score))
        n_methods = len(self.scope.ranked)
        text = f"It scored {observed} in the tests, but the best of {n_methods} methods is partly lucky. "
        scope = f"The interval is for {counted(self.answer.n_rows, 'new row')}; fewer rows vary more."
        return (text * (observed != expected) + scope * bool(self.interval)).strip()

    @property
    def rivals(self) -> str:
        close = [self.scope.title(method) for method in self.answer.close]
        if len(self.scope.ranked) == 1:
            return "It is the study's only method."
        return f"Its lead over {some(close)} could be chance." if close else "Its lead is real."

    @property
    def pinned(self) -> str:
        stored = self.fitted.card.get("method", self.answer.method)
        if stored == self.answer.method:
            return ""
        return f"The stored model is {self.named(stored)}, as params.yaml asks."

    def named(self, method: str) -> str:
        return self.scope.title(method) if method in self.scope.methods else method

    @cached_property
    def recalls(self) -> np.ndarray:
        """Of each class; NaN for one with no test row."""
        matrix = self.base.confusion(self.answer.method)
        return matrix.diagonal() / np.where(matrix.any(axis=1), matrix.sum(axis=1), np.nan)

    @cached_property
    def sought(self) -> int | None:
        """The class that the labels aim to find: the stated or the rare one."""
        goal = self.base.protocol.goal
        aims = goal.is_rare or goal.costs or goal.recall
        return goal.position if aims and goal.positive and not isnan(self.recalls[goal.position]) else None

    @property
    def found(self) -> Line:
        if self.sought is None:
            return line("")
        flagged = self.base.confusion(self.answer.method)[:, self.sought]
        if not flagged.any():
            text = "It never answers {}."
        else:
            text = (
                f"It finds {rounded_share(self.recalls[self.sought])} of {{}} by flagging "
                f"{rounded_share(flagged.sum() * self.base.protocol.repeats / len(self.base.tested.row))} "
                f"of all rows, and {rounded_share(flagged[self.sought] / flagged.sum())} "
                "of its flags are right."
            )
        label = quoted(self.base.protocol.goal.classes[self.sought])
        return Line(text.format(f"the class {label}"), text.format("the class sought"))

    @property
    def worst(self) -> Line:
        """Classes of a handful of rows would always come last, by chance."""
        matrix, classes = self.base.confusion(self.answer.method), self.base.protocol.goal.classes
        if np.nanmin(self.recalls) == 1:
            return line("It got every test row right.")
        at_fault = (self.recalls < 1) & (matrix.sum(axis=1) >= 5)
        worst = int(np.nanargmin(np.where(at_fault | ~at_fault.any(), self.recalls, np.nan)))
        taken = int(np.where(np.arange(len(classes)) == worst, -1, matrix[worst]).argmax())
        text = f"It goes wrong most on the class {quoted(classes[worst])}"
        text += f", missing {rounded_share(1 - self.recalls[worst])} of those rows"
        return Line(text + f", most often for {quoted(classes[taken])}" * (len(classes) > 2) + ".", "")

    @property
    def matters(self) -> str:
        rows = self.fitted.importance.get("importances")
        if not rows:
            return ""
        clear = [quoted(row["column"]) for row in rows if (row["drop"] or 0) > (row["spread"] or 0)][:3]
        return f"What matters most: {some(clear)}." if clear else "No single attribute clearly matters."

    @property
    def places(self) -> Line:
        risk = self.fitted.places.get("risk")
        if risk is None or risk.empty:
            return line("")
        first = some([str(name) for name in risk.iloc[:3, 0]])
        return Line(f"Most at risk: {first}. The page has reasons, surprises and states.", "")

    @property
    def lines(self) -> list[Line]:
        """What follows the opening, in the terminal and in summary.md."""
        protocol = self.base.protocol
        tested = " ".join([f"The test: {protocol.describe()}.", design.left_out(self.base)]).strip()
        described = f"{self.title}: {self.scope.methods[self.answer.method].description} {self.rivals}"
        errors = self.found if self.found.text else self.worst
        found = [line(described), line(self.pinned), errors, line(self.matters), line(tested), self.places]
        return [each for each in found if each.text] + [Line(text, "") for text in self.fitted.news]
