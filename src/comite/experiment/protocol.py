"""How a study tests its methods on one base. Loads no heavy library."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from comite.experiment.goals import Goal

Kind = Literal["stratified", "group", "time", "hold-out", "given"]

TEST_SIZE = 0.25


@dataclass(frozen=True)
class Protocol:
    kind: Kind
    repeats: int
    n_splits: int  # of all repeats together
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
        return replace(cls(**content), goal=Goal(**content["goal"]))

    @property
    def folds(self) -> int:
        return -(-self.n_splits // self.repeats)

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
