"""Verdicts follow the results, treat both sides alike, and come only from a paper's own protocol."""

from dataclasses import replace

import numpy as np
import pytest

from comite.experiment.results import BaseResult
from comite.experiment.scores import Scores
from comite.papers import published, verdicts
from comite.papers.claims import judge_claims
from comite.papers.departures import notices
from comite.papers.verdicts import CONTRADICTED, INCONCLUSIVE, REPRODUCED, SMALLER, UNTESTABLE
from tests.report.made_up import Study, Table, report, results
from tests.report.reading import page_text, rows

pytestmark = pytest.mark.usefixtures("unrendered")

SIX = {name: Table(*shape) for name, shape in published.SHAPES.items() if name != "infant-mortality"}
SKILLS = {"proposed": 0.9, "bagging": 0.8, "knora-u-w": 0.95, "dynamic-cut": 0.8}
DISSERTATION = Study(SIX, SKILLS, {})


def test_the_dissertation_beside_its_figures(tmp_path):
    reports = report(tmp_path, {"dissertation": DISSERTATION})

    def verdict(words):
        return next(row["Verdict"] for row in rows(reports, "claims") if words in row["Claim"])

    assert verdict("beats Bagging significantly") == verdict("more accurate than Bagging") == REPRODUCED
    assert verdict("beats KNORA-U-W significantly") == verdict("accurate than KNORA-U-W") == CONTRADICTED
    assert (verdict("helps on liver"), verdict("without the margin")) == (REPRODUCED, CONTRADICTED)
    assert verdict("on infant-mortality") == verdict("static cut") == UNTESTABLE  # did not run

    ours, theirs = (row for row in rows(reports, "dissertation/table-4.2") if row["Base"] == "pima")
    assert (theirs["bagging"], theirs["bagging deviation"]) == ("76.07", "0.69")
    assert ours["bagging mark"] == "below proposed; real by the corrected test"
    assert ours["knora-u-w mark"] == "above proposed; real by the corrected test"
    assert "| published | **76.53** (0.59) | 76.07 (0.69) + |" in (reports / "summary.md").read_text()
    page = (reports / "index.html").read_text()
    assert 'href="#table-dissertation.margin">contradicted' in page
    assert 'id="table-dissertation.margin"' in page


def test_changed_parameters_settle_no_claim(tmp_path):
    changed = replace(DISSERTATION, plan={"repeats": 1}, settings={"proposed": {"fusion": "mean"}})
    studies = results(tmp_path, {"dissertation": changed})
    assert {claim.verdict for claim in judge_claims(studies)} == {UNTESTABLE}
    assert "folds.repeats is 1, not 10; evaluate.proposed.fusion is mean, not vote" in notices(studies[0])[0]


def test_another_table_of_the_same_name_gets_no_published_figure(tmp_path):
    bases = {"liver": Table(300, 6), "pima": SIX["pima"], "sales": Table()}
    reports = report(tmp_path, {"dissertation": Study(bases, SKILLS)})
    assert {row["Base"] for row in rows(reports, "dissertation/table-4.2")} == {"pima"}
    assert {row["Base"] for row in rows(reports, "dissertation/cuts") if row["Source"] != "ours"} == {"pima"}
    assert "no base of that name and shape: liver and sales" in page_text(reports)


@pytest.mark.parametrize(("skill", "expected"), [(0.9, REPRODUCED), (0.7, CONTRADICTED)])
def test_what_rests_on_our_cg_or_our_bases_neither_passes_nor_fails(tmp_path, skill, expected):
    skills = {f"{search}-{m}": 0.8 for search in ("forward", "backward") for m in ("cg", "ic")}
    skills |= {"epr-cg": skill, "epr-ic": skill}
    study = Study({f"b{n}": Table(50) for n in range(24)}, skills, {"repeats": 1}, members=200)
    claims = list(judge_claims(results(tmp_path, {"pruning": study})))
    assert {each.verdict for each in claims if "CG" in each.claim or "bases" in each.claim} == {UNTESTABLE}
    assert [each.verdict for each in claims if "EPR-IC ranks" in each.claim] == [expected]


@pytest.fixture(scope="module")
def base(tmp_path_factory) -> BaseResult:
    return results(tmp_path_factory.mktemp("base"), {"beyond": Study({"b": Table()}, {"auto": 1}, {})})[
        0
    ].bases[0]


def with_gap(base, gap, n_bases=1, spread=3.0, steadiness=0.1):
    """`a` is `gap` points above `b`. The gaps of folds and of repeats have these standard deviations."""
    folds, repeats = (np.resize([1.0, -1.0], n) for n in (100, 10))
    known = {
        ("a", "accuracy"): Scores(
            0.8 + gap / 100, 0.8 + (gap + steadiness * repeats) / 100, 0.8 + (gap + spread * folds) / 100
        ),
        ("b", "accuracy"): Scores(0.8, np.full(10, 0.8), np.full(100, 0.8)),
    }
    return [replace(base, name=f"b{n}", known=known) for n in range(n_bases)]


def printed(gap):
    return verdicts.gap("a", "b", lambda _: gap)


@pytest.mark.parametrize(
    ("rule", "ours", "expected"),
    [  # on one base, the corrected margin is about 2.1 points
        (printed(4), (4,), REPRODUCED),
        (printed(9), (4,), SMALLER),
        (printed(1), (-4,), CONTRADICTED),
        (printed(1), (1,), UNTESTABLE),
        (printed(1), (-1.5,), UNTESTABLE),
        (printed(3), (1.5,), INCONCLUSIVE),
        (printed(4), (1,), SMALLER),
        (printed(4), (1, 1, 3, 5), INCONCLUSIVE),
        (printed(4), (0,), CONTRADICTED),
        (verdicts.wins("a", "b"), (1, 3), REPRODUCED),
        (verdicts.wins("a", "b"), (0.5, 3, 3, 1), SMALLER),
        (verdicts.wins("a", "b"), (-0.5, 3, 3, 1), CONTRADICTED),
        (verdicts.wins("a", "b"), (0.1, 3, 3, 1), INCONCLUSIVE),
        (verdicts.best_rank("a", "ab"), (1, 8), REPRODUCED),
        (verdicts.best_rank("a", "ab"), (-1, 8), CONTRADICTED),
        (verdicts.best_rank("a", "ab"), (1, 2), INCONCLUSIVE),
        (verdicts.best_rank("a", "ab"), (-1, 2), INCONCLUSIVE),
        (verdicts.likeness("a", "b"), (0, 9), REPRODUCED),
        (verdicts.likeness("a", "b"), (0,), INCONCLUSIVE),
        (verdicts.likeness("a", "b"), (-4,), CONTRADICTED),
        (verdicts.level("a", lambda _: 80), (-1.9,), REPRODUCED),
        (verdicts.level("a", lambda _: 80), (2.2, 1, 3, 1), INCONCLUSIVE),
        (verdicts.level("a", lambda _: 80), (-3,), CONTRADICTED),
    ],
)
def test_each_rule_reaches_each_verdict(base, rule, ours, expected):
    assert rule.judge(with_gap(base, *ours), 0.05).verdict == expected
