"""What one comparison covers: all bases of a paper's study, or one table of a user's."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np

from comite.experiment.answer import Answer, answer
from comite.experiment.comparison import Ranking, rank_methods
from comite.experiment.results import BaseResult, StudyResult
from comite.experiment.standings import Lead, lead
from comite.experiment.statistics import Floats


@dataclass(frozen=True)
class Scope(StudyResult):
    suffix: str = ""  # of the names of its tables and figures

    @classmethod
    def of(cls, study: StudyResult, base: BaseResult | None = None) -> Self:
        """The whole study, or one base by that base's own metric."""
        whole = {field.name: getattr(study, field.name) for field in fields(StudyResult)}
        if base:
            whole |= {"bases": [base], "metric": base.metric, "suffix": f"-{base.name}"}
        return cls(**whole)

    @cached_property
    def best(self) -> Lead:
        return lead(self.bases, self.ranked, self.metric, self.alpha)

    @cached_property
    def answers(self) -> dict[str, Answer]:
        return {base.name: answer(base, self.ranked, self.alpha) for base in self.bases if self.ranked}

    @cached_property
    def order(self) -> list[str]:
        """The picked method, its rivals from the best down, and then those that are not ranked."""
        ranked = [self.best.method, *(each.rival for each in self.best.contrasts)] if self.ranked else []
        return [*ranked, *(method for method in self.ordered if method not in ranked)]

    @cached_property
    def means(self) -> dict[str, float]:
        return self.values.mean().to_dict()

    @cached_property
    def has_one_metric(self) -> bool:
        is_stated = "folds.metric" in self.settings or not self.is_users
        return is_stated or all(base.metric is self.metric for base in self.bases)

    @cached_property
    def merits(self) -> Floats:
        """Bases by ranked methods; higher is better. Ranks need no common unit, so a base may use its own."""
        metrics = [self.metric if self.has_one_metric else base.metric for base in self.bases]
        return np.array(
            [
                [metric.direction * base.scores(method, metric).value for method in self.ranked]
                for base, metric in zip(self.bases, metrics, strict=True)
            ]
        )

    @cached_property
    def ranking(self) -> Ranking:
        return rank_methods(self.merits, self.ranked, self.alpha)

    def title(self, method: str) -> str:
        """With its name, where two methods share a title."""
        titles = [each.title for each in self.methods.values()]
        own = self.methods[method].title
        return own if titles.count(own) == 1 else f"{own} ({method})"

    def size(self, method: str) -> float:
        """The mean number of members with a say."""
        return float(np.mean([base.predictions[method].sizes.mean(dtype=np.float64) for base in self.bases]))
