"""Everything that the report says of one study, ready for a template."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from comite.experiment.results import StudyResult
from comite.papers.departures import notices
from comite.report import base_tables, detail_tables, paper_tables, study_tables
from comite.report.design import design
from comite.report.figures import comparisons, model, trends
from comite.report.figures.canvas import Drawing
from comite.report.findings import Findings
from comite.report.fitted import read_fitted
from comite.report.scope import Scope
from comite.report.table import Table
from comite.report.thresholds import stakes_of


@dataclass(frozen=True)
class Exhibits:
    """By the section of the page that shows them."""

    tables: dict[str, list[Table]] = field(default_factory=dict)
    figures: dict[str, list[Drawing]] = field(default_factory=dict)


@dataclass(frozen=True)
class BasePart:
    findings: Findings
    exhibits: Exhibits


@dataclass(frozen=True)
class Chapter:
    study: Scope
    design: str
    parts: list[BasePart]  # of each user's table, and of any other base that has a model
    exhibits: Exhibits  # of the bases together
    notices: list[str]

    @property
    def tables(self) -> Iterator[Table]:
        for exhibits in (self.exhibits, *(part.exhibits for part in self.parts)):
            yield from (table for section in exhibits.tables.values() for table in section)

    @property
    def figures(self) -> Iterator[Drawing]:
        for exhibits in (self.exhibits, *(part.exhibits for part in self.parts)):
            yield from (figure for section in exhibits.figures.values() for figure in section)

    @property
    def overview(self) -> Drawing | None:
        """The one figure that Git keeps. It names only methods and bases."""
        if len(self.study.ranked) < 2:
            return None
        if not self.study.is_users:
            return self.exhibits.figures["gaps"][0]
        return comparisons.gaps([Scope.of(self.study, base) for base in self.study.bases], titled=True)


def chapter(root: Path, result: StudyResult) -> Chapter:
    study = Scope.of(result)
    found = [
        Findings(Scope.of(study, base), study.answers[base.name], fitted)
        for base in study.bases
        if study.ranked and ((fitted := read_fitted(root, base)).card or study.is_users)
    ]
    found.sort(key=lambda own: own.fitted.fall is None)
    exhibits = _across_tables(study, found) if study.is_users else _of_study(study)
    parts = [BasePart(own, _of_base(own)) for own in found]
    return Chapter(study, design(study), parts, exhibits, notices(study))


def _of_base(own: Findings) -> Exhibits:
    scope, stakes = own.scope, stakes_of(own.base, own.answer.method)
    compared = len(scope.ranked) > 1
    tables = {
        "errors": [base_tables.classes_table(own), base_tables.thresholds_table(own, stakes)],
        "importance": [*base_tables.importance_tables(own)],
        "batches": [*base_tables.batches_tables(own)],
        "places": [*base_tables.places_tables(own)],
        "methods": [*detail_tables.scores_tables(scope)],
    }
    tables["methods"] += [study_tables.contrasts_table(scope, own.answer.method)] if compared else []
    tables["methods"] += _inside(scope) if scope.is_users else []
    figures = {
        "gaps": [comparisons.gaps([scope])] if compared else [],
        "errors": [model.confusion(own), model.reliability(own, stakes), model.thresholds(own, stakes)],
        "importance": [*model.importance(own)],
        "batches": [*model.batches(own)],
        "trends": [*trends.sweeps(scope)],
    }
    return Exhibits(tables, figures)


def _inside(scope: Scope) -> list[Table]:
    return [
        *detail_tables.k_tables(scope),
        *detail_tables.diversity_tables(scope),
        *detail_tables.searches_tables(scope),
    ]


def _across_tables(study: Scope, found: list[Findings]) -> Exhibits:
    """A user's tables may be unrelated, so they share only ranks, and never a mean."""
    several = len(study.bases) > 1
    ranked = several and len(study.ranked) > 1
    side_by_side = (several and study.has_one_metric) or not found
    tables = {
        "answers": [base_tables.answers_table(found)] if several and found else [],
        "metric": [study_tables.metric_table(study)] if side_by_side else [],
        "ranks": [study_tables.ranks_table(study)] if ranked else [],
        "ablations": [*paper_tables.ablation_tables(study)],
    }
    figures = {
        "ranks": [comparisons.critical_difference(study)] if ranked else [],
        "ablations": [*trends.margins(study)],
    }
    return Exhibits(tables, figures)


def _of_study(study: Scope) -> Exhibits:
    compared = len(study.ranked) > 1
    ranked = compared and len(study.bases) > 1
    # The leader against the others, and the dissertation's method too, wherever it stands.
    champions = [name for name in study.order if name in (study.order[0], "proposed")] if compared else []
    tables = {
        "published": [*paper_tables.published_tables(study)],
        "metric": [study_tables.metric_table(study)],
        "contrasts": [study_tables.contrasts_table(study, name) for name in champions],
        "ranks": [study_tables.ranks_table(study)] if ranked else [],
        "ablations": [*paper_tables.ablation_tables(study)],
        "scores": [*detail_tables.scores_tables(study)],
        "inside": _inside(study),
    }
    figures = {
        "gaps": [comparisons.gaps([study])] if compared else [],
        "ranks": [comparisons.critical_difference(study)] if ranked else [],
        "ablations": [*trends.margins(study)],
        "trends": [*trends.sweeps(study), *trends.sizes(study)],
    }
    return Exhibits(tables, figures)
