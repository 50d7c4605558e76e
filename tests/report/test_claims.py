"""Verdicts follow the results, and only a study that runs a paper's protocol gives one."""

from dataclasses import replace

import pytest

from comite.papers import published, verdicts
from comite.report.results import Base
from comite.report.scores import score
from tests.report.made_up import Study, Table, predictions, report
from tests.report.reading import page_text, rows

SIX = {name: Table(*shape) for name, shape in published.SHAPES.items() if name != "infant-mortality"}
SKILLS = {"proposed": 0.9, "bagging": 0.8, "knora-u-w": 0.95, "dynamic-cut": 0.8}
DISSERTATION = Study(SIX, SKILLS, repeats=10, folds=10)


def verdict_of(reports):
    claims = rows(reports, "claims")
    return lambda words: next(row["Verdict"] for row in claims if words in row["Claim"])


def test_the_dissertation_beside_its_figures(tmp_path):
    reports = report(tmp_path, {"dissertation": DISSERTATION})
    verdict = verdict_of(reports)
    assert verdict("beats Bagging significantly") == verdict("more accurate than Bagging") == "reproduced"
    assert verdict("beats KNORA-U-W significantly") == verdict("accurate than KNORA-U-W") == "not reproduced"
    assert (verdict("helps on liver"), verdict("without the margin")) == ("reproduced", "not reproduced")
    assert verdict("on infant-mortality") == verdict("static cut") == "inconclusive"  # did not run

    ours, theirs = (row for row in rows(reports, "dissertation/table-4.2") if row["Base"] == "pima")
    assert (theirs["bagging"], theirs["bagging deviation"]) == ("76.07", "0.69")
    assert ours["bagging mark"] == "below proposed; real by the corrected test"
    assert ours["knora-u-w mark"] == "above proposed; real by the corrected test"
    assert "| published | **76.53** (0.59) | 76.07 (0.69) + |" in (reports / "summary.md").read_text()


def test_changed_parameters_settle_no_claim(tmp_path):
    changed = replace(DISSERTATION, repeats=1, settings={"proposed": {"fusion": "mean"}})
    reports = report(tmp_path, {"dissertation": changed})
    assert {row["Verdict"] for row in rows(reports, "claims")} == {"inconclusive"}
    for text in (page_text(reports), (reports / "summary.md").read_text()):
        assert "folds.repeats is 1, not 10; evaluate.proposed.fusion is mean, not vote" in text


def test_another_table_of_the_same_name_gets_no_published_figure(tmp_path):
    bases = {"liver": Table(300, 6), "pima": SIX["pima"], "sales": Table()}
    reports = report(tmp_path, {"dissertation": replace(DISSERTATION, bases=bases)})
    assert {row["Base"] for row in rows(reports, "dissertation/table-4.2")} == {"pima"}
    assert {row["Base"] for row in rows(reports, "dissertation/cuts") if row["Source"] == "published"} == {
        "pima"
    }
    assert "no base of that name and shape: liver and sales" in page_text(reports)
    assert {row["Verdict"] for row in rows(reports, "claims") if row["Rule"] == "Gap"} == {"inconclusive"}


def test_the_pruning_paper_beside_its_figures(tmp_path):
    skills = {"epr-cg": 0.9, "forward-cg": 0.8, "backward-cg": 0.8, "bagging": 0.95}
    study = Study({f"b{n}": Table() for n in range(24)}, skills, repeats=1, folds=10, members=200)
    reports = report(tmp_path, {"pruning": study})
    verdict = verdict_of(reports)
    assert (
        verdict("ahead of Forward-CG") == verdict("on 19 of 24") == verdict("well under CG") == "reproduced"
    )
    assert verdict("on 20 of 24") == "not reproduced"
    ranks = [row["Mean rank"] for row in rows(reports, "pruning/searches-cg")]
    assert ranks == ["1", "1.44", "2.5", "2.27", "2.5", "2.29"]

    report(tmp_path, {"pruning": replace(study, bases={"b0": Table()})})
    assert "it has 1 base, not 24" in page_text(reports)
    assert {row["Verdict"] for row in rows(reports, "claims")} == {"inconclusive"}


def bases(n, first, second, noise=0.0):
    study, table = Study({}, {"a": first, "b": second}, noise=noise), Table()
    scores = [{m: score(predictions(study, f"b{i}", table, m)) for m in "ab"} for i in range(n)]
    return [
        Base("s", f"b{i}", {"rows": 200}, 5, each, None, None, None, None) for i, each in enumerate(scores)
    ]


def a_wins(base):
    return base.gap("a", "b") > 0


@pytest.mark.parametrize(
    ("rule", "results", "expected"),
    [
        (verdicts.count("ab", a_wins, 5, 7, ""), (5, 0.9, 0.8), "reproduced"),
        (verdicts.count("ab", a_wins, 5, 7, ""), (4, 0.9, 0.8), "inconclusive"),
        (verdicts.count("ab", a_wins, 5, 7, ""), (2, 0.8, 0.9), "inconclusive"),
        (verdicts.count("ab", a_wins, 5, 7, ""), (3, 0.8, 0.9), "not reproduced"),
        (verdicts.gap("a", "b", lambda _: 0.5), (3, 0.9, 0.8), "reproduced"),
        (verdicts.gap("a", "b", lambda _: 0.5), (3, 0.8, 0.8, 1), "inconclusive"),
        (verdicts.gap("a", "b", lambda _: 20), (3, 0.8, 0.8, 1), "not reproduced"),
        (verdicts.gap("a", "b", lambda _: 0.5), (3, 0.8, 0.9), "not reproduced"),
        (verdicts.best_rank("a", "ab"), (8, 0.9, 0.8), "reproduced"),
        (verdicts.best_rank("a", "ab"), (2, 0.9, 0.8), "inconclusive"),
        (verdicts.best_rank("a", "ab"), (2, 0.8, 0.9), "not reproduced"),
        (verdicts.likeness("a", "b"), (3, 0.8, 0.8), "reproduced"),
        (verdicts.likeness("a", "b"), (3, 0.8, 0.8, 1), "inconclusive"),
        (verdicts.likeness("a", "b"), (3, 0.8, 0.9), "not reproduced"),
    ],
)
def test_each_rule_reaches_each_verdict(rule, results, expected):
    assert rule.judge(bases(*results), 0.05).verdict == expected
