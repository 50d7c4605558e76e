"""The last stage: write everything under reports/."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from comite.experiment.answer import answer
from comite.report import glossary, prose, table
from comite.report.chapters import Chapter, chapter
from comite.report.claims import judge_claims
from comite.report.figures import size_points
from comite.report.margins import SIDES
from comite.report.paper_tables import claims_table
from comite.report.provenance import provenances
from comite.report.results import Study, load_studies
from comite.report.summary import SUMMARY
from comite.report.verdicts import RULES, VERDICTS
from comite.study import project
from comite.study.artifacts import read_json, replacing
from comite.study.params import load_params
from comite.study.results import read_studies

PAGE = Path("reports/index.html")
FIGURES, TABLES, PLOTS = (Path("reports", name) for name in ("figures", "tables", "plots"))

Files = Iterator[tuple[Path, str]]


def main(root: Path) -> None:
    files = dict(_files(root))  # all of it first, so that a failure leaves the last report whole
    for folder in (FIGURES, TABLES, PLOTS):
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir(parents=True)
    for path, content in files.items():
        with replacing(root / path) as partial:
            partial.write_bytes(content.encode())


def _files(root: Path) -> Files:
    params, absent = load_params(root), read_json(root / project.ABSENT)
    results = read_studies(root, params)
    enabled = load_studies(results)
    answers = {
        study.name: {base.name: answer(base, study.ranked, study.alpha).summary() for base in study.bases}
        for study in results
        if study.ranked and study.bases
    }
    yield project.ANSWERS, json.dumps(answers, indent=2) + "\n"
    studies = [study for study in enabled if study.bases]
    chapters, claims = [chapter(study) for study in studies], judge_claims(studies)
    wanted = {base for study in enabled for base in study.settings["folds.bases"]}
    templates = _templates()
    context = {
        "chapters": chapters,
        "empty": [study for study in enabled if not study.bases],
        "absent": {base: line for base, line in absent.items() if base in wanted},
        "claims": claims,
        "tally": {verdict: sum(claim.verdict == verdict for claim in claims) for verdict in VERDICTS},
        "rules": RULES,
        "bases": provenances(root, studies),
        "methods": list(dict.fromkeys(method for study in studies for method in study.families)),
        "alpha": params.report.alpha,
    }
    yield PAGE, templates.get_template("page.html").render(context)
    yield SUMMARY, templates.get_template("summary.md").render(context)
    metrics = {study.name: study.accuracies.to_dict(orient="index") for study in studies}
    yield project.METRICS, json.dumps(metrics, indent=2) + "\n"
    if claims:
        yield from _table_files(TABLES, claims_table(claims))
    for each in chapters:
        yield from _chapter_files(each, templates)
    yield from _plots(studies)


def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("comite.report"),
        autoescape=lambda name: not str(name).endswith(".md"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {
        "name": glossary.title,
        "description": glossary.description,
        "fixed": prose.fixed,
        "counted": prose.counted,
        "listed": prose.listed,
        "p_value": prose.p_value,
        "per_cent": prose.per_cent,
        "markdown": table.as_markdown,
        "plain": table.markdown_text,
    }
    return templates


def _chapter_files(each: Chapter, templates: Environment) -> Files:
    if each.gaps:
        yield (
            FIGURES / f"{each.study.name}.svg",
            templates.get_template("standalone.svg").render(chapter=each),
        )
    for section in each.tables.values():
        for one in section:
            yield from _table_files(TABLES / each.study.name, one)


def _table_files(folder: Path, one: table.Table) -> Files:
    yield folder / f"{one.name}.csv", table.as_csv(one)
    yield folder / f"{one.name}.tex", table.as_latex(one)


def _plots(studies: list[Study]) -> Files:
    """Data for `dvc plots`, under the column names that dvc.yaml gives."""
    bases = [base for study in studies for base in study.bases]
    margin = {f"{b.study}/{b.name}": b.curves.reset_index() for b in bases if b.curves is not None}
    size: dict[str, Any] = {study.name: size_points(study) for study in studies if study.ranked}
    for folder, columns, plots in (
        ("margin", ["size", *SIDES], margin),
        ("size", ["method", "size", "accuracy"], size),
    ):
        for name, points in (plots or {"none": []}).items():  # DVC complains of a folder with no file
            content = pd.DataFrame(points, columns=columns).round(4).to_csv(index=False, lineterminator="\n")
            yield PLOTS / folder / f"{name}.csv", content
