"""The stages `fit` and `score`."""

import json
import shutil
import threading
import time
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from comite import load_model
from comite.cli.commands import app
from comite.errors import ComiteError
from comite.study.hashes import file_hash
from comite.study.params import load_params
from comite.study.predicting import inbox
from comite.study.predicting.auditing import model_faults
from tests.pipeline.projects import UP_TO_DATE, jobs_computed, make_project, stages_run

# All but the report, which takes longer than these together.
STAGES = (
    *("methods", "ingest", "validate", "normalise", "folds", "pools", "tune"),
    *(f"evaluate@{family}" for family in ("proposed", "knora", "selectors", "epr", "baselines")),
    *("fit", "score"),
)
MINE = """
from sklearn.neighbors import KNeighborsClassifier

class Near(KNeighborsClassifier):
    pass
"""


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(inbox, "_QUIET", 0.0)


def drop(study, name, seed=1, shift=0.0, sign=1):
    rng = np.random.default_rng(seed)
    x, y, noise = rng.normal(size=(3, 200)).round(3)
    rows = {
        "name": "Maria Silva",
        "x": x + shift,
        "y": y,
        "colour": rng.choice(["blue", "green", "red"], 200),
    }
    rows["level"] = np.where(sign * (x + shift + y) + noise > 0, "high", "low")
    pd.DataFrame(rows).to_csv(study / "batches/one" / name, index=False)


def read(study, path):
    return json.loads((study / path).read_bytes())


def computed(study, capsys, *stages):
    capsys.readouterr()
    study.stages(*stages or STAGES)
    return [job for stage, job in jobs_computed(capsys.readouterr().out) if stage in ("fit", "score")]


def traced(study, *arguments):
    with chdir(study.root):
        assert CliRunner().invoke(app, ["lineage", *arguments], catch_exceptions=False).exit_code == 0
        return json.loads(CliRunner().invoke(app, ["lineage", *arguments, "--json"]).output)


def test_only_what_shapes_a_model_fits_it_again(study, capsys):
    model = file_hash(study / "models/one.comite")
    study.append("params.yaml", "# a comment\n")
    assert computed(study, capsys) == []
    study.set("evaluate.baselines.tiny.methods", ["bagging", "c45", "logistic", "majority"])
    study.add_base("two")
    assert {job for job in computed(study, capsys) if job.startswith("one")} <= {"one/answer"}
    study.stages("fit", force=True)
    assert file_hash(study / "models/one.comite") == model
    study.remove_base("two")
    study.stages(*STAGES)
    assert not [*study.root.glob("models/two*"), *study.root.glob("reports/rows/two*")]


def test_each_rows_held_out_probability_is_written_with_its_id(study):
    table = pd.read_csv(study / "data/raw/one.csv")
    table.insert(0, "key", [str(10**18 + n) for n in range(len(table))])
    table.to_csv(study / "data/raw/one.csv", index=False)
    study.set("ingest.one.id", "key")
    study.stages(*STAGES)
    rows = pd.read_csv(study / "reports/rows/one.csv", dtype={"key": str})
    assert rows[["key", "actual"]].to_numpy().tolist() == table[["key", "level"]].to_numpy().tolist()
    model = load_model(study / "models/one.comite")
    accuracy = read(study, "reports/metrics.json")["tiny"]["one"][model.lineage["method"]]
    assert 100 * (rows["actual"] == rows["predicted"]).mean() == pytest.approx(accuracy)
    assert "100000000000000001" not in repr(vars(model))


def test_importances_and_a_column_that_does_as_well_alone(study):
    found = read(study, "data/fitted/one.importance.json")
    assert [own["column"] for own in found["importances"]][2] == "colour"
    assert found["importances"][1]["drop"] > 0.05 > abs(found["importances"][2]["drop"])
    assert found["one_column"] is None
    table = pd.read_csv(study / "data/raw/one.csv")
    table.assign(x=table["x"] + 20 * (table["level"] == "high")).to_csv(
        study / "data/raw/one.csv", index=False
    )
    study.stages(*STAGES)
    alone = read(study, "data/fitted/one.importance.json")["one_column"]
    assert alone["column"] == "x"
    assert alone["floor"] < alone["without"] < 0.8 < 0.95 < alone["score"]


def test_batches_are_scored_once_and_a_bad_one_stops_no_other(study, capsys):
    drop(study, "week 9.csv")
    drop(study, "week 10.csv.gz", shift=1)
    drop(study, "reversed.csv", sign=-1)
    drop(study, "upload.csv.part")
    (study / "batches/one/cut.csv").write_bytes((study / "batches/one/week 9.csv").read_bytes()[:-13])
    (study / "batches/one/empty.xlsx").touch()
    shutil.copytree(study / "batches/one", study / "batches/on", ignore=lambda _, names: names[1:])
    study.stages("score")
    report = read(study, "reports/batches.json")
    assert "did you mean 'one'" in next(iter(report["on"].values()))["refused"]
    found = report["one"]
    assert [name for name in found if found[name]["refused"]] == ["cut", "empty", "upload.csv.part"]
    assert [(name, found[name]["drifted"], found[name]["fell"]) for name in found if found[name]["rows"]] == [
        ("reversed", [], True),
        ("week 9", [], False),
        ("week 10", ["x"], False),
    ]
    assert "fell" in found["reversed"]["said"][0]
    scored = pd.read_csv(study / "data/scored/one/week 9.csv")
    assert found["week 9"]["score"] == pytest.approx((scored["predicted"] == scored["level"]).mean())
    drop(study, "april.csv", seed=2)
    assert computed(study, capsys) == ["one/april", "(summary)"]
    (study / "batches/one/reversed.csv").unlink()
    study.stages("score")
    assert list(read(study, "reports/batches.json")["one"])[-2:] == ["week 10", "april"]
    assert not list(study.root.rglob("reversed*"))


@pytest.mark.slow
def test_an_ambiguous_batch_is_read_as_its_base_was(study):
    table = pd.read_csv(study / "data/raw/one.csv")
    table.to_csv(study / "data/raw/one.csv", sep=";", decimal=",", index=False)
    study.set("ingest.one.decimal", ",")
    (study / "batches/one/may.csv").write_text("x;y;colour\n1,234;1,500;red\n2,125;1,250;blue\n")
    study.stages(*STAGES)
    assert pd.read_csv(study / "data/scored/one/may.csv")["unusual"].isna().all()


@pytest.mark.slow
def test_a_file_that_is_still_growing_waits_for_a_later_run(study, monkeypatch):
    monkeypatch.setattr(inbox, "_QUIET", 0.5)
    drop(study, "whole.csv")
    drop(study, "growing.csv")
    done = threading.Event()

    def grow():
        while not done.wait(0.01):
            study.append("batches/one/growing.csv", "Rui,1,1,red,high\n")

    (writer := threading.Thread(target=grow)).start()
    time.sleep(0.05)
    try:
        study.stages("score")
    finally:
        done.set()
        writer.join()
    found = read(study, "reports/batches.json")["one"]
    assert (found["whole"]["rows"], "being written" in found["growing"]["refused"]) == (200, True)
    study.stages("score")
    assert read(study, "reports/batches.json")["one"]["growing"]["rows"] > 200


def test_an_earlier_models_predictions_stay_and_each_output_is_traced(study):
    drop(study, "may.csv")
    study.stages("score")
    first, model = (file_hash(study / path) for path in ("data/scored/one/may.csv", "models/one.comite"))
    study.set("fit.one", {"method": "c45", "reasons": True})
    study.stages("fit", "score")
    study.stages("score", force=True)
    [earlier] = read(study, "reports/batches.json")["one"]["may"]["earlier"]
    assert (file_hash(study / earlier["file"]), earlier["model"]) == (first, model)
    assert traced(study, earlier["file"])["steps"][1]["outputs"] == {"models/one.comite": model}
    assert "reason 3" in pd.read_csv(study / "data/scored/one/may.csv")
    chain = traced(study, "data/scored/one/may.csv")
    assert chain == traced(study, "one", "may") == traced(study, "batches/one/may.csv")
    files = chain["steps"][0]["inputs"] | chain["raw"]
    assert {"batches/one/may.csv", "models/one.comite", "data/raw/one.csv"} < set(files)
    assert files == {path: file_hash(study / path) for path in files}
    assert traced(study, "one")["evaluation"]["method"] == "c45"
    study.append("data/scored/one/may.csv", "x")
    with pytest.raises(ComiteError, match="not as comite wrote it"):
        traced(study, "one", "may")


@pytest.mark.slow
def test_fitting_again_shows_a_forged_model_or_output(study):
    drop(study, "may.csv")
    study.stages("score")
    path, model = study / "data/scored/one/may.csv", (study / "models/one.comite").read_bytes()
    with chdir(study.root):
        assert list(model_faults(load_params(study.root))) == []
        path.write_bytes(path.read_bytes().replace(b",low,0", b",high,0", 1))
        assert "scored again" in "".join(model_faults(load_params(study.root)))
        study.set("fit.one.method", "c45")
        study.stages("fit")
        (study / "models/one.comite").write_bytes(model)
        assert "fitted again" in "".join(model_faults(load_params(study.root)))


@pytest.mark.slow
def test_a_users_estimator_needs_its_types_named_in_params(study):
    (study / "methods/mine.py").write_text(MINE)
    study.set("methods.near", {"estimator": "methods.mine.Near"})
    study.set("evaluate.baselines.tiny.methods", ["near"])
    study.set("fit.one.method", "near")
    drop(study, "may.csv")
    study.stages(*STAGES)
    refusal = read(study, "reports/batches.json")["one"]["may"]["refused"]
    assert "KDTree" in refusal
    assert "Near" not in refusal
    study.set("fit.one.trusted", refusal.partition("[")[2].partition("]")[0].split(", "))
    study.stages("fit", "score")
    assert read(study, "reports/batches.json")["one"]["may"]["score"] > 0.6


@pytest.mark.slow
def test_a_teammate_gets_the_model_and_the_batches_and_git_gets_neither(tmp_path):
    study = make_project(tmp_path / "study", bases=("one",), source="none")
    study.dvc("remote", "add", "--default", "shared", str(tmp_path / "remote"))
    study.dvc("repro")
    drop(study, "maria.csv")
    assert stages_run(study.dvc("repro")) == ["score", "report"]
    assert UP_TO_DATE in study.dvc("status")
    study.commit()
    study.git("grep", "-i", "maria", ok=False)
    assert "maria" not in study.git("ls-files")
    study.dvc("push")
    clone = study.clone(tmp_path / "clone")
    clone.dvc("pull")
    clone.comite("audit", "--refit")
    assert jobs_computed(clone.dvc("repro")) == []
    assert clone.git("status", "--porcelain") == ""
    clone.comite("predict", "batches/one/maria.csv", "-o", "again.csv")
    assert file_hash(clone / "again.csv") == file_hash(study / "data/scored/one/maria.csv")
    clone.append("data/scored/one/maria.csv", "x")
    assert "score: one/maria wrote" in clone.comite("audit", ok=False)
