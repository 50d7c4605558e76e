"""What `dvc repro` does, and does not do, after each kind of change."""

import json

import pytest
from ruamel.yaml import YAML

from comite.study.artifacts import read_metrics
from comite.study.audit import audit
from tests.pipeline.projects import UP_TO_DATE, jobs_computed, stages_run


def evaluated(output):
    """The stages that computed something. A model follows its base's winner, whichever that is."""
    return {stage for stage, _ in jobs_computed(output)} - {"fit", "score"}


def test_a_second_run_does_nothing_and_litter_makes_nothing_stale(finished):
    for litter in ("src/comite/trees/__pycache__/grow.pyc", "data/raw/.DS_Store", "data/raw/~$one.xlsx"):
        (finished / litter).parent.mkdir(exist_ok=True)
        (finished / litter).write_text("litter")
    assert stages_run(finished.dvc("repro")) == []
    assert UP_TO_DATE in finished.dvc("status")
    assert finished.git("status", "--short", "--untracked-files=no") == ""


@pytest.mark.slow
def test_a_clone_with_no_remote_other_line_ends_and_more_workers_gets_the_same_bytes(original, tmp_path):
    clone = original.clone(tmp_path / "clone", "--config", "core.autocrlf=true")
    clone.env |= {"COMITE_WORKERS": "3", "PATH": "/usr/bin:/bin"}  # nor is the environment activated
    clone.dvc("repro")
    assert clone.hashes() == original.hashes()
    assert clone.git("status", "--short") == ""


@pytest.mark.slow
def test_a_teammate_pulls_and_has_nothing_to_do(finished, tmp_path):
    finished.dvc("remote", "add", "--default", "shared", str(tmp_path / "remote"))
    finished.commit()
    finished.dvc("push")
    clone = finished.clone(tmp_path / "clone")
    clone.dvc("pull")
    assert UP_TO_DATE in clone.dvc("status")
    assert clone.hashes() == finished.hashes()
    assert audit(clone.root).faults == []


def test_the_size_of_epr_reruns_only_epr_and_the_report(finished):
    finished.set("evaluate.epr.tiny.size", 1)
    output = finished.repro()
    assert stages_run(output) == ["methods", "evaluate@epr", "fit", "score", "report"]
    assert evaluated(output) == {"evaluate@epr", "report"}
    changed = json.loads(finished.dvc("params", "diff", "--json"))["params.yaml"]
    assert changed == {"evaluate.epr.tiny.size": {"old": 3, "new": 1, "diff": -2}}
    moved = json.loads(finished.dvc("metrics", "diff", "--json"))["reports/metrics.json"]
    assert {key.rpartition(".")[2] for key in moved} == {"epr-cg"}


@pytest.mark.slow
def test_an_edit_to_the_reports_source_reruns_only_the_report(finished):
    finished.append("src/comite/report/stage.py", "# changed\n")
    assert stages_run(finished.dvc("repro")) == ["report"]


@pytest.mark.slow
def test_a_new_base_recomputes_no_other_and_leaves_no_trace_once_removed(finished, original):
    finished.add_base("newcomer")
    jobs = {job for _, job in jobs_computed(finished.dvc("repro"))}
    assert {job for job in jobs if "newcomer" not in job} == {"all"} < jobs
    assert "newcomer" in read_metrics(finished.root)["tiny"]
    assert "newcomer" in (finished / "reports/index.html").read_text()

    finished.remove_base("newcomer")
    (finished / "data/raw/newcomer.csv").unlink()
    (finished / "expectations/newcomer.yaml").unlink()
    assert jobs_computed(finished.dvc("repro")) == [("report", "all")]
    assert finished.hashes() == original.hashes()


def test_a_failed_validation_names_the_values_and_loses_no_result(finished, original):
    finished.append("data/raw/two.csv", "4321.5,0,purple,low\n")
    output = finished.dvc("repro", ok=False)
    assert stages_run(output) == ["ingest", "validate"]
    for named in ("The base two", "column 'x'", "4321.5", "column 'colour'", "'purple'", "exited with 2"):
        assert named in output
    assert "Traceback" not in output

    finished.git("checkout", ".")
    finished.dvc("checkout")
    assert finished.hashes() == original.hashes()


def test_without_comite_one_line_says_what_to_do(finished):
    finished.env = {"PATH": "/usr/bin:/bin"}
    output = finished.run("sh", "-c", "sh .dvc/stage.sh ingest; exit $?", ok=False)
    assert output.startswith("Cannot find comite. Activate")


@pytest.mark.slow
@pytest.mark.parametrize("where", [(), ("--temp",)])
def test_an_experiment_sets_a_parameter(finished, where):
    for key in ("name", "email"):
        finished.git("config", f"user.{key}", "test@example.invalid")
    settings = ("-S", "evaluate.epr.tiny.size=1", "-S", "report.alpha=1e-3")
    output = finished.dvc("exp", "run", "--name", "small", *settings, *where)
    assert evaluated(output) == {"evaluate@epr", "report"}
    assert "epr-cg" in finished.dvc("metrics", "diff", "HEAD", "small")
    assert "0.001" in finished.dvc("params", "diff", "HEAD", "small")


@pytest.mark.slow
def test_dvc_draws_the_plots(finished):
    finished.set("evaluate.ablation.tiny", {"methods": ["dynamic-cut"]})
    finished.dvc("repro")
    drawn = json.loads(finished.dvc("plots", "show", "--json"))
    assert "errors" not in drawn
    assert {name.split("/")[2] for name in drawn["data"]} == {"margin", "size"}


@pytest.mark.slow
def test_a_users_own_stages_run_beside_ours(finished):
    pipeline = YAML().load(finished / "dvc.yaml")
    copy = {
        "cmd": "cp reports/metrics.json ${item}.txt",
        "deps": ["reports/metrics.json"],
        "outs": ["${item}.txt"],
    }
    pipeline["stages"]["copy"] = {"foreach": ["a", "b"], "do": copy}
    YAML().dump(pipeline, finished / "dvc.yaml")
    finished.set("evaluate.epr.tiny.size", 1)
    assert {"evaluate@epr", "copy@a", "copy@b"} <= set(stages_run(finished.dvc("repro")))
    assert audit(finished.root).faults == []
