"""Users' own methods: how they join a study, what they are given, and what an edit computes again."""

import re

import pytest

from comite.errors import ComiteError
from comite.study.artifacts import read_metrics, read_parquet
from comite.study.hashes import file_hash
from comite.study.lineage import trace
from tests.pipeline.projects import make_project

SELECTOR = """\
from comite import Rule, Selector, above, competences

from .limits import LIMIT


class Mine(Selector):
    def rule(self):
        return Rule(competences.ola, above(LIMIT), fusion=self.fusion)
"""
SPY = """\
import numpy as np


class Spy:
    def __init__(self, fault=None):
        self.fault = fault

    def fit(self, X, y):
        print("fitted on", list(X.columns), X.isna().sum().sum(), X["x"].min())
        if self.fault == "fit":
            raise KeyError("no luck")
        return self

    def predict_proba(self, X):
        return np.full((len(X), 3 if self.fault == "shape" else 2), np.nan if self.fault == "nan" else 0.5)
"""
POOL = {"estimator": "comite.Bagging", "params": {"n_members": [2, 4]}}
METHODS = {
    "mine": {"estimator": "methods.mine.Mine", "params": {"k": [[3, 5]]}},
    "bayes": {"estimator": "sklearn.naive_bayes.GaussianNB"},
    "sized": {"estimator": "comite.KNORAU", "params": {"pool": POOL, "k": 3}},
}
PREDICTIONS = "data/predictions/custom/tiny/one.parquet"


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path / "project", bases=("one",))
    for name, text in {"mine": SELECTOR, "limits": "LIMIT = 0.5\n", "spy": SPY}.items():
        (project / f"methods/{name}.py").write_text(text)
    project.set("folds.tiny.repeats", 1)
    return project


def use(project, methods):
    project.set("methods", methods)
    project.set("evaluate.custom.tiny.methods", list(methods))


def computed(project, capsys):
    """The methods that a run computes, in jobs that keep other results."""
    capsys.readouterr()
    project.stages(until="evaluate@custom")
    return dict(re.findall(r"(\S+): tiny/one computes (.*), and keeps", capsys.readouterr().out))


def test_an_edit_recomputes_only_the_method_that_it_reaches_and_gives_the_bytes_of_a_fresh_run(
    project, capsys
):
    use(project, METHODS)
    project.stages()
    assert list(read_metrics(project.root)["tiny"]["one"])[-4:] == ["mine", "bayes", "sized-2", "sized-4"]
    files = {path: file_hash(project / path) for path in ("methods/limits.py", "methods/mine.py")}
    assert files.items() < trace(project.root, "one", "mine")["raw"].items()
    assert not files.keys() & trace(project.root, "one", "bayes")["raw"].keys()

    before = read_parquet(project / PREDICTIONS)
    (project / "methods/limits.py").write_text("LIMIT = 0.9\n")
    assert computed(project, capsys) == {"evaluate@custom": "mine"}
    after = read_parquet(project / PREDICTIONS)
    assert set(after["method"][after["size"] != before["size"]]) == {"mine"}
    kept = file_hash(project / PREDICTIONS)
    project.stages("evaluate@custom", force=True)
    assert file_hash(project / PREDICTIONS) == kept

    project.append("methods/spy.py", "# no method imports this\n")
    assert computed(project, capsys) == {}
    project.set("evaluate.custom", ...)
    project.stages("methods")
    assert not (project / "data/predictions/custom").exists()


def test_a_new_built_in_method_computes_only_itself_and_a_new_metric_nothing(project, capsys):
    use(project, {"bayes": METHODS["bayes"]})
    project.stages(until="evaluate@custom")
    project.set("evaluate.knora.tiny.methods", ["knora-e", "knora-u-w"])
    project.set("evaluate.baselines.tiny.methods", ["bagging", "majority"])
    assert computed(project, capsys) == {
        "tune": "knora-e",
        "evaluate@proposed": "no method",
        "evaluate@knora": "knora-e",
        "evaluate@baselines": "majority",
    }
    project.set("folds.tiny.metric", "mcc")
    assert set(computed(project, capsys).values()) == {"no method"}


@pytest.mark.parametrize("study", ["tiny", "beyond"])
def test_an_estimator_gets_numbers_in_their_own_units_even_in_a_papers_study(project, capsys, study):
    project.set("folds.beyond", {"bases": ["one"], "repeats": 1, "folds": 2})
    project.set("evaluate.baselines.beyond.methods", ["majority"])
    project.set("methods.spy.estimator", "methods.spy.Spy")
    project.set(f"evaluate.custom.{study}.methods", ["spy"])
    project.stages(until="evaluate@custom")
    seen = re.findall(r"fitted on (\[.*\]) (\d+) (\S+)", capsys.readouterr().out)
    columns = "['x', 'y', 'colour=blue', 'colour=green', 'colour=red']"
    assert {(names, gaps, float(least) < -0.5) for names, gaps, least in seen} == {(columns, "0", True)}


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (
            {"params": {"fault": "fit"}},
            "odd failed in fold 0 of repeat 0, at line 11 of methods/spy.py. KeyError",
        ),
        (
            {"params": {"fault": "shape"}},
            "odd failed in fold 0 of repeat 0. ValueError: Its probabilities should",
        ),
        ({"params": {"fault": "nan"}}, "should be numbers of at least 0"),
        ({"params": {"colour": 1}}, "odd failed to be built. TypeError"),
        ({"estimator": "methods.spy.Spi"}, "has no attribute 'Spi'"),
        ({"estimator": "absent_library.Model"}, "No module named 'absent_library'"),
        ({"estimator": "sklearn.linear_model.Ridge"}, "sklearn.linear_model.Ridge is no classifier"),
    ],
)
def test_a_failure_names_the_method_and_the_fold(project, entry, message):
    use(project, {"odd": {"estimator": "methods.spy.Spy"} | entry})
    with pytest.raises(ComiteError, match=re.escape(message)):
        project.stages(until="evaluate@custom")


def test_a_file_edited_after_it_was_noted_does_not_run(project):
    use(project, {"mine": METHODS["mine"]})
    project.stages(until="tune")
    project.append("methods/limits.py", "LIMIT = 0.1\n")
    with pytest.raises(ComiteError, match=r"methods/limits\.py has changed since mine was defined"):
        project.stages("evaluate@custom")


@pytest.mark.parametrize("n_damaged", [0, 1])
def test_an_interrupted_stage_keeps_its_finished_folds(project, capsys, monkeypatch, n_damaged):
    monkeypatch.setattr("comite.study.checkpoints._WORTH_KEEPING", 0)
    stop = "if len(X) and __import__('os').environ.get('STOP') == str(Spy.calls):"
    text = SPY.replace('if self.fault == "fit":', f"Spy.calls = getattr(Spy, 'calls', 0) + 1\n        {stop}")
    (project / "methods/spy.py").write_text(f"{text}# {n_damaged}")  # new source, so its count starts afresh
    use(project, {"spy": {"estimator": "methods.spy.Spy"}})
    project.env["STOP"] = "3"
    with pytest.raises(ComiteError, match="failed in fold 2"):
        project.stages(until="evaluate@custom")
    capsys.readouterr()
    for file in sorted((project / ".dvc/tmp/comite-tasks").rglob("[0-9].*"))[:n_damaged]:
        file.write_bytes(b"")
    project.stages("evaluate@custom")
    assert capsys.readouterr().out.count("fitted on") == 1 + n_damaged
    assert read_parquet(project / PREDICTIONS)["row"].nunique() == 45
    assert not list((project / ".dvc/tmp/comite-tasks").rglob("[0-9].*"))


def test_a_failed_import_in_a_users_file_is_named(project):
    project.append("methods/limits.py", "import absent_library\n")
    use(project, {"mine": METHODS["mine"]})
    with pytest.raises(ComiteError, match=r"line 2 of methods/limits\.py.*No module named 'absent_library'"):
        project.stages("methods")


def test_another_type_of_one_value_and_an_edit_outside_the_folder_are_changes(
    project, capsys, monkeypatch, tmp_path
):
    (tmp_path / "loose_module.py").write_text(SPY)
    monkeypatch.syspath_prepend(tmp_path)
    use(
        project,
        {"bayes": METHODS["bayes"], "loose": {"estimator": "loose_module.Spy", "params": {"fault": 1}}},
    )
    project.stages(until="evaluate@custom")
    project.set("methods.loose.params.fault", 1.0)
    assert computed(project, capsys) == {"evaluate@custom": "loose"}
    (tmp_path / "loose_module.py").write_text(f"{SPY}# edited\n")
    assert computed(project, capsys) == {"evaluate@custom": "loose"}
