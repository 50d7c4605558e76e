"""A model's importances, and the check for one column that does almost as well, as tasks for workers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isnan
from typing import TYPE_CHECKING

from comite.study import project
from comite.study.jobs import Outputs, Tasks
from comite.study.predicting.plans import Plan

if TYPE_CHECKING:
    from comite.experiment.importance import OneColumn

_ROWS_WITHOUT = 600  # of the study's test rows, on which a method is tried without a column


@dataclass(frozen=True)
class Reliance:
    plan: Plan

    def tasks(self) -> Tasks:
        from comite.experiment.importance import held_out_splits, last_splits, shuffle_columns

        plan, data = self.plan, self.plan.dataset()
        try:
            splits = held_out_splits(data, plan.seed)
        except ValueError:  # too few groups to split again
            splits = [plan.splits()[-1][2:]]
        calls = [plan.task(shuffle_columns, data, split, len(splits), plan.seed) for split in splits]
        if self._alone and data.attributes.shape[1] > 1:
            rest = data.without([self._alone.column])
            own = last_splits([split[2:] for split in plan.splits() if split.repeat == 0], _ROWS_WITHOUT)
            calls += [plan.task(shuffle_columns, rest, split, 1, plan.seed, False) for split in own]
        return Tasks(len(calls), calls)

    def write(self, results: Sequence) -> Outputs:
        from comite.experiment.decisions import decision_rule
        from comite.experiment.importance import importances, out_of_fold, score_of

        plan, data = self.plan, self.plan.dataset()
        held_out = out_of_fold(plan.result, plan.method.name)
        rule = decision_rule(plan.goal, data.labels, plan.method.calibrated, held_out)
        whole, without = (
            [own for own in results if bool(len(own.shuffled)) == wanted] for wanted in (True, False)
        )
        drops, spreads = importances(whole, plan.goal, rule)
        found = [
            {"column": name, "drop": _rounded(drop), "spread": _rounded(spread)}
            for name, drop, spread in zip(data.attributes, drops, spreads, strict=True)
            if not isnan(drop)
        ]
        alone = self._alone and {
            **{key: own if key == "column" else _rounded(own) for key, own in self._alone._asdict().items()},
            "without": _rounded(score_of(without, plan.goal, rule)) if without else None,
        }
        return {
            project.importance(plan.base): {
                "study": plan.study,
                "method": plan.method.name,
                "metric": plan.goal.metric,
                "rows": sum(len(own.truth) for own in whole),
                "importances": sorted(found, key=lambda own: -own["drop"]),
                "one_column": alone,
            }
        }

    @cached_property
    def _alone(self) -> OneColumn | None:
        from comite.experiment.answer import answer
        from comite.experiment.importance import one_column

        plan = self.plan
        if not answer(plan.result, [plan.method.name], plan.params.report.alpha).beats_floor:
            return None
        return one_column(
            plan.dataset(), [split[2:] for split in plan.splits()], plan.result, plan.method.name
        )


def _rounded(value: float) -> float | None:
    return None if isnan(value) else round(float(value), 6) + 0.0
