"""Everything that the report says of one study, ready for a template."""

from dataclasses import dataclass

from comite.report import figures, paper_tables, study_tables
from comite.report.answer import Answer, answer, design
from comite.report.classes import confusion_tables
from comite.report.figures import Figure
from comite.report.prose import listed
from comite.report.protocol import notices
from comite.report.results import Study
from comite.report.table import Table


@dataclass(frozen=True)
class Chapter:
    study: Study
    design: str
    answer: Answer
    notices: list[str]
    tables: dict[str, list[Table]]  # by section
    gaps: Figure | None
    critical_differences: Figure | None
    margin_curves: list[Figure]
    sizes: Figure | None


def chapter(study: Study) -> Chapter:
    compared = len(study.ranked) > 1
    # The leader against the others, and the dissertation's method too, wherever it stands.
    champions = [name for name in study.ordered if name in (study.ordered[0], "proposed")] if compared else []
    tables = {
        "classes": [*confusion_tables(study)],
        "published": [*paper_tables.published_tables(study)],
        "accuracy": [study_tables.accuracy_table(study)],
        "duels": [study_tables.duels_table(study, name) for name in champions],
        "ranks": [study_tables.ranks_table(study)] if compared and len(study.bases) > 1 else [],
        "ablations": [*paper_tables.ablation_tables(study)],
        "scores": [*study_tables.scores_tables(study)],
        "k": [*study_tables.k_tables(study)],
        "diversity": [*study_tables.diversity_tables(study), *study_tables.searches_tables(study)],
    }
    return Chapter(
        study,
        design(study),
        answer(study),
        notices(study) + _left_out(study),
        tables,
        figures.gaps(study),
        figures.critical_differences(study),
        figures.margin_curves(study),
        figures.sizes(study),
    )


def _left_out(study: Study) -> list[str]:
    bases = [base for base in study.bases if study.is_users and base.left_out]
    return [f"Columns of {base.name} that no method saw: {listed(base.left_out)}." for base in bases]
