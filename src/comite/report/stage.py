"""The last stage: write the report under reports/."""

import json
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from comite.papers.claims import judge_claims
from comite.papers.margins import SIDES, mean_curves
from comite.report.chapters import Chapter, chapter
from comite.report.figures.canvas import styled
from comite.report.figures.pdf import as_pdf, small_font
from comite.report.latex import as_latex
from comite.report.pages import PAGE, SUMMARY, render
from comite.report.paper_tables import claims_table
from comite.report.provenance import provenances
from comite.report.scope import Scope
from comite.report.summary import BRIEF
from comite.report.table import as_csv
from comite.study import project
from comite.study.artifacts import read_json, replacing
from comite.study.params import load_params
from comite.study.results import read_studies
from comite.study.workers.forks import in_forks

FOLDERS = FIGURES, GRAPHICS, TABLES, PLOTS = [
    Path("reports", name) for name in ("figures", "graphics", "tables", "plots")
]

Files = Iterator[tuple[Path, str | bytes]]


def main(root: Path) -> None:
    with styled():
        files = dict(_files(root))  # all of it first, so that a failure leaves the last report whole
    for folder in FOLDERS:
        shutil.rmtree(root / folder, ignore_errors=True)
        (root / folder).mkdir(parents=True)
    for path, content in files.items():
        with replacing(root / path) as unfinished:
            unfinished.write_bytes(content.encode() if isinstance(content, str) else content)


def _files(root: Path) -> Files:
    params, absent = load_params(root), read_json(root / project.ABSENT)
    enabled = read_studies(root, params)
    chapters = [chapter(root, study) for study in enabled if study.bases]
    studies = [each.study for each in chapters]
    claims = list(judge_claims(studies))
    wanted = {base for study in enabled for base in study.settings["folds.bases"]}
    context = {
        "chapters": chapters,
        "empty": [study for study in enabled if not study.bases],
        "absent": {base: line for base, line in absent.items() if base in wanted},
        "claims": claims,
        "bases": provenances(root, studies),
        "methods": {name: method for study in studies for name, method in study.methods.items()},
        "alpha": params.report.alpha,
    }
    stems = _stems(chapters)
    figures = {f"{each.study.name}-{figure.name}": figure for each in chapters for figure in each.figures}
    slow: dict[Path, Callable[[], str | bytes]] = {
        project.ANSWERS: partial(_answers, studies),
        **{path: partial(render, path.name, stems=stems, **context) for path in (PAGE, SUMMARY, BRIEF)},
    }
    for stem, figure in figures.items():
        yield GRAPHICS / f"{stem}.svg", figure.svg
        slow[GRAPHICS / f"{stem}.pdf"] = partial(as_pdf, figure)
    with small_font([*figures.values()]):
        yield from zip(slow, in_forks([*slow.values()]), strict=True)
    metrics = {s.name: {b.name: {m: b.accuracy(m) for m in s.methods} for b in s.bases} for s in studies}
    yield project.METRICS, _as_json(metrics)
    if claims:
        yield TABLES / "claims.csv", as_csv(claims_table(claims))
        yield TABLES / "claims.tex", as_latex(claims_table(claims), "claims")
    for each in chapters:
        yield from _chapter_files(each, stems)
    yield from _plots(studies)


def _answers(studies: list[Scope]) -> str:
    ranked = (study for study in studies if study.ranked)
    return _as_json({s.name: {base: own.summary() for base, own in s.answers.items()} for s in ranked})


def _as_json(content: dict) -> str:
    return json.dumps(content, indent=2) + "\n"


def _stems(chapters: list[Chapter]) -> dict[tuple[str, str], str]:
    """A name for each table's LaTeX file and label that no other has, so that all can share a folder."""
    stems: dict[tuple[str, str], str] = {}
    for each in chapters:
        for table in each.tables:
            is_plain = table.name.startswith("classes-") and table.name not in stems.values()
            stems[each.study.name, table.name] = table.name if is_plain else f"{each.study.name}-{table.name}"
    return stems


def _chapter_files(each: Chapter, stems: dict[tuple[str, str], str]) -> Files:
    study = each.study.name
    if overview := each.overview:
        yield FIGURES / f"{study}.svg", overview.svg
    for table in each.tables:
        stem = stems[study, table.name]
        yield TABLES / study / f"{table.name}.csv", as_csv(table)
        yield TABLES / study / f"{stem}.tex", as_latex(table, stem)


def _plots(studies: list[Scope]) -> Files:
    """Data for `dvc plots`, under the column names that dvc.yaml gives."""
    bases = [base for study in studies for base in study.bases]
    margin = {
        f"{b.study}/{b.name}": mean_curves(b.curves).reset_index() for b in bases if b.curves is not None
    }
    scopes = {study.name: study for study in studies if not study.is_users or len(study.bases) == 1}
    for study in (study for study in studies if study.name not in scopes):
        scopes |= {f"{study.name}/{base.name}": Scope.of(study, base) for base in study.bases}
    size = {
        name: [
            (m, own.size(m), np.mean([b.accuracy(m) for b in own.bases]))
            for m in own.order
            if m in own.ranked
        ]
        for name, own in scopes.items()
        if own.ranked
    }
    for folder, columns, plots in (
        ("margin", ["size", *SIDES], margin),
        ("size", ["method", "size", "accuracy"], size),
    ):
        for name, points in (plots or {"none": []}).items():  # DVC complains of a folder with no file
            content = pd.DataFrame(points, columns=columns).round(4).to_csv(index=False, lineterminator="\n")
            yield PLOTS / folder / f"{name}.csv", content
