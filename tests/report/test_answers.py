"""Any study reads sensibly and truthfully."""

import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

from comite.report import glossary
from comite.report.stage import main
from comite.report.summary import results
from comite.study.params import FAMILY_OF
from tests.report.made_up import Study, Table, predictions, report, write_project
from tests.report.reading import page_text, rows

ONE = {"sales": Table()}
SIX = {f"base-{n}": Table() for n in range(6)}
ABSENT = {"census": "census is left out: `comite fetch census` gets it."}

STUDIES = {
    "a clear winner": (
        Study(ONE, {"auto": 0.95, "bagging": 0.7, "adaboost": 0.6}),
        "Auto is the most accurate, and its lead is real.",
        "After allowing for 2 comparisons, the corrected t-test finds Auto better than every other method",
        "Bagging, a plain baseline, is",
        "the commonest class would get 50.00%",
    ),
    "a lucky winner": (
        Study(ONE, {"auto": 0.8, "bagging": 0.81, "adaboost": 0.5}, noise=1),
        "is the most accurate, but its lead could be chance.",
        "better than AdaBoost, but cannot tell it from",
    ),
    "a baseline trails": (
        Study(ONE, {"auto": 0.9, "ola": 0.8, "svm": 0.6}),
        "best plain baseline, SVM",
    ),
    "a baseline wins": (Study(ONE, {"auto": 0.6, "bagging": 0.9}), "Bagging is a plain baseline"),
    "one method": (Study(ONE, {"bagging": 1}), "Bagging gets 100.00% of the test rows right on sales."),
    "no variance": (Study(ONE, {"auto": 1, "bagging": 1}), "Bagging and Auto tie for first place."),
    "no variance, on many bases": (
        Study(SIX, {"auto": 1, "bagging": 1, "svm": 1}),
        "Bagging, SVM and Auto tie for first place.",
        "Friedman's test finds no order",
    ),
    "all right against all wrong": (Study(ONE, {"auto": 1, "bagging": 0}), "its lead is real"),
    "one repeat of two folds": (
        Study(ONE, {"auto": 0.9, "bagging": 0.85}, repeats=1, folds=2, noise=1),
        "1 base, 1 repeat of 2-fold",
        "its lead could be chance",
    ),
    "many classes": (
        Study({"letters": Table(classes=tuple("abcdefghijklmnopqrstuvwxyz"))}, {"auto": 0.9, "svm": 0.6}),
        "26 classes",
        "each class against the rest",
    ),
    "a ceiling": (Study(ONE, {"oracle": 1, "dynamic-cut": 0.99, "ola": 0.9, "lca": 0.5}), "OLA is the most"),
    "only ceilings": (Study(ONE, {"oracle": 1}), "No method is ranked"),
    "two bases": (
        Study({"a": Table(), "b": Table()}, {"auto": 0.9, "svm": 0.5}),
        "On a, Auto is",
        "On b, Auto is",
    ),
    "many bases": (
        Study(SIX, {"auto": 0.9, "svm": 0.8, "c45": 0.7}),
        "Auto has the best mean rank, 1.00",
        "Nemenyi's puts C4.5 behind the first",
    ),
    "selection helps": (
        Study(ONE, {"auto": 0.9, "auto-no-selection": 0.7}),
        "query adds",
        "a real difference",
    ),
    "selection hurts": (Study(SIX, {"auto": 0.7, "auto-no-selection": 0.9}), "query takes", "hurts on 6"),
    "selection is idle": (Study(ONE, {"auto": 0.9, "auto-no-selection": 0.9}), "query adds nothing"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", STUDIES)
def test_the_answer_fits_the_study(tmp_path, case):
    study, *sentences = STUDIES[case]
    reports = report(tmp_path, {"mine": study})
    text = page_text(reports)
    for sentence in sentences:
        assert sentence in text
    assert "published" not in text
    for file in reports.rglob("*.*"):
        assert not re.search(r"\b(nan|inf|None)\b", file.read_text(encoding="utf-8")), file
    for figure in reports.glob("figures/*.svg"):
        ElementTree.parse(figure)


def test_a_gap_that_only_the_paired_test_finds_is_not_called_real(tmp_path):
    reports = report(tmp_path, {"mine": Study(ONE, {"auto": 0.83, "bagging": 0.8}, repeats=10, noise=1)})
    (duel,) = rows(reports, "mine/auto-against-others")
    assert float(duel["Paired p"]) < 0.05 < float(duel["Corrected p"])
    assert "its lead could be chance" in page_text(reports)


def test_metrics_hold_each_accuracy(tmp_path):
    study = Study(ONE, {"oracle": 0.9, "bagging": 0.8})
    frames = {method: predictions(study, "sales", Table(), method) for method in study.skills}
    expected = {method: 100 * (each["truth"] == each["predicted"]).mean() for method, each in frames.items()}
    found = json.loads((report(tmp_path, {"mine": study}) / "metrics.json").read_text())
    assert found == {"mine": {"sales": pytest.approx(expected)}}


def test_a_users_study_comes_first_and_an_absent_base_gets_one_line(tmp_path):
    studies = {
        "pruning": Study({"iris": Table(), "census": Table()}, {"epr-cg": 0.8, "bagging": 0.7}),
        "own": Study(ONE, {"auto": 0.9, "bagging": 0.7}),
    }
    reports = report(tmp_path, studies, ABSENT)
    assert page_text(reports).startswith("own 1 base, 3 repeats of 5-fold cross-validation Auto is the most")
    printed = results(tmp_path)
    assert printed.startswith("## own")
    assert "| Method | sales |" in printed
    assert "EPR-CG is the most accurate" in printed
    assert "![" not in printed
    assert printed.index(ABSENT["census"]) > printed.index("## pruning")
    assert (
        printed.count(ABSENT["census"]) == (reports / "summary.md").read_text().count(ABSENT["census"]) == 1
    )


def test_a_study_that_empties_leaves_nothing_behind(tmp_path):
    reports = report(tmp_path, {"mine": Study(ONE, {"dynamic-cut": 0.8, "auto": 0.9, "svm": 0.8})})
    assert (
        (reports / "plots/margin/mine/sales.csv").read_text().startswith("size,with_margin,without_margin\n")
    )
    assert (reports / "plots/size/mine.csv").read_text().startswith("method,size,accuracy\nauto,")

    report(tmp_path, {"mine": Study({"census": Table()}, {"auto": 0.9}), "own": Study({}, {})}, ABSENT)
    left = {file.name for file in reports.rglob("*.*")}
    assert left == {"index.html", "metrics.json", "summary.md", "none.csv"}
    assert json.loads((reports / "metrics.json").read_text()) == {}
    assert "No results yet" in page_text(reports)
    assert ABSENT["census"] in results(tmp_path)


def test_k_and_diversity_are_tallied(tmp_path):
    reports = report(tmp_path, {"mine": Study(ONE, {"proposed": 0.9, "epr-cg": 0.8})})
    assert rows(reports, "mine/chosen-k") == [
        {"Method": "proposed", "k = 5": "20", "k = 10": "0", "k = 15": "80"}
    ]
    diversity = {row["Members of"]: row["Double fault"] for row in rows(reports, "mine/diversity")}
    assert diversity == {"Bagged pool": "0.125", "epr-cg": "0.125"}


def test_every_method_is_described():
    assert [method for method in FAMILY_OF if not glossary.description(method)] == []


def test_another_process_in_another_folder_writes_the_same_bytes(tmp_path):
    studies = {"dissertation": Study(SIX, {"proposed": 0.8, "dynamic-cut": 0.8, "epr-cg": 0.8, "svm": 0.7})}
    first, second = report(tmp_path / "first", studies), tmp_path / "second/reports"
    write_project(second.parent, studies, {})
    code = "import pathlib, comite.report.stage as stage; stage.main(pathlib.Path())"
    subprocess.run([sys.executable, "-c", code], cwd=second.parent, check=True)

    def contents(folder):
        return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*.*")}

    assert contents(first) == contents(second)


def test_ties_share_their_rank(tmp_path):
    reports = report(tmp_path, {"mine": Study(SIX, {"auto": 0.9, "svm": 0.9, "c45": 0.7})})
    *_, last, mean, best = rows(reports, "mine/ranks")
    assert [(row["auto"], row["c45"]) for row in (last, mean, best)] == [
        ("1.5", "3"),
        ("1.5", "3"),
        ("6", "0"),
    ]


def test_a_users_study_shows_each_class_and_the_columns_left_out(tmp_path):
    bases = {"few": Table(classes=("z", "a", "m")), "many": Table(classes=tuple("abcdefghijklmnop"))}
    study = Study(bases, {"auto": 0.8, "svm": 0.5})
    write_project(tmp_path, {"own": study}, {})
    params = tmp_path / "params.yaml"
    params.write_text(params.read_text().replace("few.csv", "few.csv\n    id: code\n    drop: [zip]"))
    main(tmp_path)
    reports = tmp_path / "reports"
    answers = predictions(study, "few", bases["few"], "auto").query("truth == 0")["predicted"]
    first = rows(reports, "own/classes-few")[0]
    assert (first["True class"], first["Rows"], first["Answered m"]) == ("z", "67", "0")
    assert float(first["Recall"]) == pytest.approx(100 * (answers == 0).mean())
    assert float(first["Answered a"]) == pytest.approx((answers == 1).sum() / 3)
    assert rows(reports, "own/classes-many")[0]["Most often taken for"] == "b"
    assert "Columns of few that no method saw: code and zip." in page_text(reports)
