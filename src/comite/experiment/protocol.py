"""How a study tests its methods on one base. Loads no heavy library."""

from dataclasses import dataclass, field
from typing import Any, Literal

from comite.experiment.goals import Goal

Kind = Literal["stratified", "group", "time", "hold-out", "given"]

# Rows, or ten times those outside the largest class if that is fewer: then repeats and folds.
_PLANS = ((500, 3, 10), (2_000, 2, 5), (10_000, 1, 5), (30_000, 1, 3))
_LARGE_TEST_SIZE = 0.25


@dataclass(frozen=True)
class Protocol:
    kind: Kind
    repeats: int
    folds: int  # in a repeat
    goal: Goal
    test_size: float | None = None  # of a hold-out
    validation_size: float | None = None  # the share of all rows that selectors and pruners validate on
    n_groups: int | None = None
    group: str | None = None  # the column; None also where only copies of a row make the groups
    in_time: bool = False
    time: str | None = None  # the column, or "row" for the file's order
    left_out: dict[str, str] = field(default_factory=dict)  # attributes that no method saw, and why
    notes: list[str] = field(default_factory=list)  # each choice that params.yaml did not make

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "Protocol":
        return cls(**content | {"goal": Goal(**content["goal"])})

    def describe(self) -> str:
        """Such as `3 repeats of 10-fold cross-validation, by patient_id`."""
        repeated = f"{self.repeats} repeats of " if self.repeats > 1 else ""
        design = {
            "time": f"{self.folds} periods, each tested after learning from its past",
            "hold-out": f"{repeated}a hold-out of {'the last ' * self.in_time}{self.test_size or 0:.0%}",
            "given": f"{self.folds} ready-made folds",
        }.get(self.kind, f"{repeated}{self.folds}-fold cross-validation")
        if self.n_groups is None:
            return design
        return f"{design}, by {self.group}" if self.group else f"{design}, with copies kept together"


def plan_for(class_counts: list[int]) -> tuple[int, int, float | None]:
    """Repeats, folds and, where one hold-out is enough, its size.

    Past a point an interval's width comes from the rows and not from the folds, so more folds buy nothing.
    """
    size = min(sum(class_counts), 10 * (sum(class_counts) - max(class_counts)))
    for most, repeats, folds in _PLANS:
        if size <= most:
            return (repeats, folds, None) if sum(class_counts) <= 10 * most else (1, 5, None)
    return 1, 1, _LARGE_TEST_SIZE
