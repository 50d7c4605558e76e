"""A comparison over several bases reads sensibly and truthfully."""

import json

import pytest

from comite.report import overall
from comite.report.scope import Scope
from comite.report.study_tables import contrasts_table, ranks_table
from comite.report.summary import brief
from tests.report.made_up import Study, Table, report, results
from tests.report.reading import page_text, rows

pytestmark = [pytest.mark.usefixtures("unrendered"), pytest.mark.filterwarnings("error")]

ONE = {"sales": Table()}
FIVE = {f"base-{n}": Table() for n in range(5)}
ABSENT = {"census": "census is left out: `comite fetch census` gets it."}

STUDIES = {
    "a clear winner": (
        Study(ONE, {"auto": 0.95, "bagging": 0.7, "adaboost": 0.6}),
        "Auto is the most accurate, and its lead is real.",
        "After allowing for 2 comparisons, the corrected t-test finds Auto better than every other method",
        "Bagging, a plain baseline, is",
        "Ignoring the attributes would get 50.0%",
    ),
    "a lucky winner": (
        Study(ONE, {"auto": 0.8, "bagging": 0.81, "adaboost": 0.5}, noise=1),
        "is the most accurate, but its lead could be chance.",
        "better than AdaBoost, but cannot tell it from",
    ),
    "a baseline trails": (Study(ONE, {"auto": 0.9, "ola": 0.8, "svm": 0.6}), "best plain baseline, SVM"),
    "a baseline wins": (Study(ONE, {"auto": 0.6, "bagging": 0.9}), "Bagging is a plain baseline"),
    "one method": (Study(ONE, {"bagging": 1}), "The accuracy of Bagging is 100.00% on sales."),
    "no variance": (Study(FIVE, {"auto": 1, "svm": 1}), "tie for first place.", "test finds no order"),
    "a ceiling": (Study(ONE, {"oracle": 1, "dynamic-cut": 0.99, "ola": 0.9, "lca": 0.5}), "OLA is the most"),
    "only ceilings": (Study(ONE, {"oracle": 1}), "No method is ranked"),
    "many bases": (
        Study(FIVE, {"auto": 0.9, "svm": 0.8, "c45": 0.7}),
        "Auto has the best mean rank, 1.00",
        "Nemenyi's puts C4.5 behind the first",
    ),
    "selection helps": (Study(ONE, {"auto-selection": 0.9, "auto": 0.7}), "improves", "a real difference"),
    "selection hurts": (Study(FIVE, {"auto-selection": 0.7, "auto": 0.9}), "worsens", "hurts on 5"),
    "selection is idle": (Study(ONE, {"auto-selection": 0.9, "auto": 0.9}), "query adds nothing"),
}


def scope(tmp_path, study):
    return Scope.of(*results(tmp_path, {"beyond": study}))


@pytest.mark.parametrize("case", STUDIES)
def test_the_words_fit_the_study(tmp_path, case):
    made_up, *sentences = STUDIES[case]
    study = scope(tmp_path, made_up)
    text = " ".join([overall.headline(study), *overall.details(study)])
    assert [sentence for sentence in sentences if sentence not in text] == []


def test_a_gap_that_only_the_paired_test_finds_is_not_called_real(tmp_path):
    study = scope(tmp_path, Study(ONE, {"auto": 0.83, "bagging": 0.8}, {"folds": 5}, noise=1))
    [(*_, corrected, paired)] = contrasts_table(study, "auto").rows
    assert paired.value < 0.05 < corrected.value
    assert "its lead could be chance" in overall.headline(study)


def test_ties_share_their_rank(tmp_path):
    *_, last, mean, best = ranks_table(
        scope(tmp_path, Study(FIVE, {"auto": 0.9, "svm": 0.9, "c45": 0.7}))
    ).rows
    assert [[cell.value for cell in row[1:]] for row in (last, mean, best)] == [
        [1.5, 1.5, 3],
        [1.5, 1.5, 3],
        [5, 5, 0],
    ]


def test_a_users_study_comes_first_and_an_absent_base_gets_one_line(tmp_path):
    studies = {
        "pruning": Study({"iris": Table(), "census": Table()}, {"epr-cg": 0.8, "bagging": 0.7}),
        "own": Study(ONE, {"auto": 0.9, "bagging": 0.7}),
    }
    reports = report(tmp_path, studies, ABSENT)
    assert page_text(reports).startswith(
        "sales 200 rows, 4 attributes, 2 classes, in the study own For sales"
    )
    printed, summary = brief(tmp_path), (reports / "summary.md").read_text()
    assert printed.startswith("## sales")
    assert len(printed.partition("## pruning")[0].split("\n- ")) <= 5
    assert printed.index(ABSENT["census"]) > printed.index("EPR-CG is the most accurate")
    assert printed.count(ABSENT["census"]) == summary.count(ABSENT["census"]) == 1
    diversity = {row["Members of"]: row["Double fault"] for row in rows(reports, "pruning/diversity")}
    assert diversity == {"Bagged pool": "0.125", "epr-cg": "0.125"}


def test_a_study_that_empties_leaves_nothing_behind(tmp_path):
    reports = report(tmp_path, {"mine": Study(ONE, {"dynamic-cut": 0.8, "auto": 0.9, "svm": 0.8})})
    assert (
        (reports / "plots/margin/mine/sales.csv").read_text().startswith("size,with_margin,without_margin\n")
    )
    assert (reports / "plots/size/mine.csv").read_text().startswith("method,size,accuracy\nauto,")

    report(tmp_path, {"mine": Study({"census": Table()}, {"auto": 0.9}), "own": Study({}, {})}, ABSENT)
    left = {file.name for file in reports.rglob("*.*")}
    assert left == {"index.html", "metrics.json", "answers.json", "summary.md", "brief.md", "none.csv"}
    assert json.loads((reports / "metrics.json").read_text()) == {}
    assert "No results yet" in page_text(reports)
    assert ABSENT["census"] in brief(tmp_path)
