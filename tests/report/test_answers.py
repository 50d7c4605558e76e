"""Each of a user's tables gets its own answer, in words that fit its metric, its split and its goal."""

import json
import re

import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from comite.experiment.answer import answer
from comite.experiment.metrics import METRICS
from comite.report import design, overall
from comite.report.findings import Findings
from comite.report.fitted import Fitted
from comite.report.scope import Scope
from comite.report.stage import main
from comite.report.study_tables import contrasts_table, metric_table
from comite.report.summary import brief
from comite.study import project
from tests.report.made_up import Study, Table, batch, report, results, write_model, write_project
from tests.report.reading import in_git, page_text, rows

pytestmark = [pytest.mark.usefixtures("unrendered"), pytest.mark.filterwarnings("error")]

ONE = {"sales": Table()}
CLEAR = {"auto": 0.9, "bagging": 0.7}
RARE = {"classes": ("good", "bad"), "pattern": (0,) * 9 + (1,)}


def findings(tmp_path, table, skills=CLEAR, **study):
    [study] = results(tmp_path, {"own": Study({"sales": table}, skills, **study)})
    [base] = study.bases
    return Findings(Scope.of(study, base), answer(base, study.ranked, study.alpha), Fitted())


def test_two_tables_have_their_own_winners_and_no_mean(tmp_path):
    bases = {
        "sales": Table(classes=("z", "a", "m"), spec={"id": "code", "drop": ["zip"]}),
        "loans": Table(**RARE, skills={"auto": 0.6, "bagging": 0.95}),
    }
    reports = report(tmp_path, {"own": Study(bases, CLEAR)})
    text, answers = page_text(reports), json.loads((reports / "answers.json").read_text())["own"]
    assert "For sales, use Auto. For loans, use Bagging." in text
    assert [(own["method"], own["metric"]) for own in answers.values()] == [
        ("auto", "accuracy"),
        ("bagging", "roc-auc"),
    ]
    assert f"expect its ROC AUC to be {answers['loans']['score']:.3f}" in brief(tmp_path)
    assert "No method saw “code” or “zip”." in text
    assert "on average over" not in text
    assert "By each base's own metric" in text

    tested = pd.read_parquet(tmp_path / project.predictions("baselines", "own", "loans"))
    recall = metrics.recall_score(tested["truth"], tested["predicted"])
    assert float(rows(reports, "own/classes-loans")[1]["Recall"]) == pytest.approx(100 * recall)
    assert f"It finds {recall:.0%}".rstrip("%") in brief(tmp_path).replace(".0%", "%")
    truth, positive, scores = tested["truth"], tested["p1"], rows(reports, "own/scores-loans")[0]
    expected = {
        "Balanced accuracy": 100 * metrics.balanced_accuracy_score(truth, tested["predicted"]),
        "Brier score": metrics.brier_score_loss(truth, positive),
        "KS": stats.ks_2samp(positive[truth == 1], positive[truth == 0]).statistic,
    }
    assert {name: float(scores[name]) for name in expected} == pytest.approx(expected, abs=2e-3)
    for row in rows(reports, "own/thresholds-loans"):
        flagged = positive >= float(row["Threshold"]) - 1e-6
        assert float(row["Class found"]) == pytest.approx(100 * metrics.recall_score(truth, flagged))
        assert float(row["Flags right"]) == pytest.approx(100 * metrics.precision_score(truth, flagged))
    accuracies = json.loads((reports / "metrics.json").read_text())["own"]["loans"]
    assert accuracies["bagging"] == pytest.approx(100 * (truth == tested["predicted"]).mean())


def test_a_tie_shows_the_same_method_everywhere(tmp_path):
    reports = report(tmp_path, {"own": Study(ONE, {"proposed": 0.9, "bagging": 0.9, "svm": 0.9})})
    method = json.loads((reports / "answers.json").read_text())["own"]["sales"]["method"]
    [title] = re.findall(r"For sales, use (\w+)", brief(tmp_path))
    assert title.lower() == method == rows(reports, "own/scores-sales")[0]["Method"] != "proposed"
    assert f"{title} on each class of sales" in page_text(reports)
    assert rows(reports, "own/chosen-k-sales") == [
        {"Method": "proposed", "k = 5": "20", "k = 10": "0", "k = 15": "80"}
    ]


@pytest.mark.parametrize("name", METRICS)
def test_any_metric_ranks_a_study(tmp_path, name):
    table = Table(spec={"costs": {"yes": 3}} if name == "cost" else {})
    made_up = Study(
        {"a": table, "b": table}, {"bagging": 0.7, "auto": 0.95}, {"folds": 4, "repeats": 1, "metric": name}
    )
    [study] = map(Scope.of, results(tmp_path, {"beyond": made_up}))
    assert re.match(
        r"Auto (is the most accurate|has the best .*), and its lead is real", overall.headline(study)
    )
    assert study.ranking.mean_ranks == {"auto": 1, "bagging": 2}
    assert ("lower is better" in metric_table(study).caption) == (name in ("log-loss", "brier", "cost"))
    auto, bagging = metric_table(study).rows
    assert (auto[0].text, auto[1].best, bagging[1].marks) == ("Auto", True, "▾")
    assert contrasts_table(study, "auto").rows[0][1].value == pytest.approx(
        abs(auto[3].value - bagging[3].value)
    )


@pytest.mark.parametrize(
    ("table", "plan", "words"),
    [
        (
            {},
            {"repeats": 3, "folds": 4},
            "dealt into 4 folds, each tested after learning from the others, with 3",
        ),
        ({"roles": {"group": 4}, "about": {"group": "pid"}}, {}, "one “pid” stay together (50 groups)"),
        ({"roles": {"group": 2}}, {}, "Copies of a row stay together"),
        (
            {"roles": {"time": 1}, "about": {"time": "row"}},
            {"folds": 3},
            "3 periods, each after learning from",
        ),
        ({"roles": {"time": 5}, "about": {"time": "day"}}, {}, "Splits follow “day”"),
        ({"roles": {"time": 1}}, {"split": "hold-out", "test_size": 0.2}, "The last 20% of the rows"),
        ({}, {"split": "hold-out", "repeats": 2, "validation_size": 0.25}, "set another 25% aside"),
        ({"roles": {"fold": 50}}, {}, "the 4 folds that came with them"),
    ],
)
def test_each_split_is_described(tmp_path, table, plan, words):
    own = findings(tmp_path, Table(**table), plan=plan)
    assert words in " ".join([design.split(own.base.protocol), *design.reasons(own.base.protocol)])
    assert own.opening[0][0].text == "For sales, use Auto."


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({}, "its likeliest class"),
        (RARE, "“bad” when that probability passes a threshold, which is set to give the classes equal"),
        (RARE | {"spec": {"recall": 0.8}}, "to find 80% of that class"),
        (RARE | {"spec": {"metric": "mcc"}}, "for the best MCC"),
        (RARE | {"spec": {"costs": {"bad": 5}}}, "costs 5 for “bad”, and 1 otherwise"),
        ({"classes": ("a", "b", "c"), "pattern": (0,) * 8 + (1, 2)}, "against that class's usual share"),
    ],
)
def test_each_decision_is_described(tmp_path, table, words):
    assert words in design.decision(findings(tmp_path, Table(**table)).base.protocol.goal)


def test_no_gain_over_the_floor_is_the_headline(tmp_path):
    own = findings(tmp_path, Table(), {"auto": 0.5, "bagging": 0.5}, noise=1)
    assert own.opening[0][0].text == "On sales, no method is shown to beat a guess."
    assert "use" not in own.opening[-1][0].text


def test_the_worst_class_is_named_with_what_it_is_taken_for(tmp_path):
    own = findings(tmp_path, Table(classes=("a", "b", "c")))
    worst = own.recalls.argmin()
    assert re.fullmatch(
        f"It goes wrong most on the class “{'abc'[worst]}”.* for “{'bca'[worst]}”.", own.worst.text
    )
    assert findings(tmp_path, Table(), {"auto": 1}).worst.text == "It got every test row right."


@pytest.mark.parametrize(
    "study",
    [
        Study(ONE, {"bagging": 1}),
        Study(ONE, {"auto": 0, "bagging": 0}),
        Study({"a": Table(), "b": Table()}, {"oracle": 1}),
        Study(ONE, {"oracle": 1, "dynamic-cut": 0.99, "ola": 0.9}),
        Study({"tiny": Table(rows=4)}, CLEAR, {"repeats": 1, "folds": 2}),
        Study({"letters": Table(rows=60, classes=tuple("abcdefghijklmnop"))}, CLEAR, {"split": "hold-out"}),
        Study({"late": Table(pattern=(1,) * 20 + (0,) * 179 + (1,), roles={"time": 1})}, CLEAR, {}),
    ],
    ids=[
        "one method",
        "all wrong",
        "only ceilings",
        "a ceiling",
        "four rows",
        "many classes",
        "one row to find",
    ],
)
def test_an_odd_study_reads_sensibly(tmp_path, study):
    reports = report(tmp_path, {"own": study})
    assert (reports / "index.html").read_text().count("<h1") == 1
    assert "use Oracle" not in page_text(reports)
    for file in reports.rglob("*.*"):
        assert not re.search(r"\b(nan|inf|None|NaN)\b", file.read_text(encoding="utf-8")), file


def test_one_column_is_said_first_and_a_fall_before_that(tmp_path):
    write_project(tmp_path, {"own": Study({"other": Table(), "sales": Table(**RARE)}, CLEAR)})
    importance = {
        "importances": [
            {"column": "paid", "drop": 0.3, "spread": 0.1},
            {"column": "age", "drop": 0, "spread": 0},
        ],
        "one_column": {"column": "paid", "score": 0.89, "best": 0.9, "floor": 0.5, "without": 0.61},
    }
    write_model(tmp_path, "own", "sales", "bagging", importance)
    main(tmp_path)
    first = "On sales, “paid” alone does almost as well as the best method. Its accuracy is 89.0%"
    assert f"each with its own answer {first}" in page_text(tmp_path / "reports")
    for words in (
        "Without it, the method gets 61.0%",
        "What matters most: “paid”.",
        "The stored model is Bagging",
    ):
        assert words in brief(tmp_path)

    drift = [{"column": "paid", "distance": 1.2, "drifted": True}]
    batches = {
        "ana-may": batch(score=0.6, fell=True, outside=True, flagged=True, said=["It fell."]),
        "ana-june": batch(drifted=["paid"], drift=drift, flagged=True, said=["Drift in paid."]),
        "ana-july": batch(refused="Row 3 has 'ana@example.org'.", metric=None, said=["Refused."]),
    }
    places = {
        "risk": {"municipality": ["Anapu", "Anori"], "risk": [0.9, 0.8], "reason_1": ["a = 1.23456", None]}
    }
    write_model(tmp_path, "own", "sales", "auto", importance, batches, places)
    main(tmp_path)
    reports = tmp_path / "reports"
    assert brief(tmp_path).startswith(
        "## sales\n\n**The model of sales does worse on new rows.** Batch “ana-may”: It fell."
    )
    assert "own answer The model of sales does worse" in page_text(reports)
    assert "Most at risk: Anapu and Anori" in brief(tmp_path)
    assert [row["Finding"] for row in rows(reports, "own/batches-sales")] == [
        "refused",
        "drifted",
        "score fell",
    ]
    assert [row["Why"] for row in rows(reports, "own/risk-sales")] == ["a = 1.235", ""]
    assert not re.search(r"ana-|ana@|Anapu|“bad”|“good”", in_git(reports))
