"""The ways in which DVC calls a wrong result up to date. Numba's cache is tested with the kernels."""

import json
import os
from pathlib import Path

import pytest

from comite.study import project as layout
from comite.study.artifacts import read_json, read_parquet, write_json, write_parquet
from comite.study.audit import audit
from comite.study.audit_figures import figure_faults
from comite.study.audit_refits import refit_faults
from comite.study.graph import read_stages
from comite.study.hashes import file_hash
from comite.study.params import load_params
from comite.study.records import read_records, write_records
from tests.pipeline.projects import CHECKOUT, UP_TO_DATE, jobs_computed

PREDICTIONS = "data/predictions/epr/tiny/one.parquet"


def faults(project):
    return "\n".join(audit(project.root).faults)


def corrupt(path):
    """Flip a byte, and leave the size and time that DVC goes by."""
    stat, content = path.stat(), bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.chmod(0o644)
    path.write_bytes(content)
    path.chmod(stat.st_mode)
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def stored(folder, path):
    md5 = file_hash(path)
    return folder / "files/md5" / md5[:2] / md5[2:]


def test_an_honest_run_passes(original):
    assert "8 figures recomputed" in original.comite("audit")


def test_a_clone_that_has_not_pulled_is_told_what_is_missing(original, tmp_path):
    assert faults(original.clone(tmp_path / "clone")).startswith("methods: data/methods is missing, but")


def test_dvc_commit_cannot_pair_new_inputs_with_old_results(finished):
    finished.set("evaluate.epr.tiny.size", 1)
    finished.add_base("one", seed=1)
    finished.add_base("three")
    finished.append("src/comite/stacking/stacking.py", "# changed\n")
    assert "`evaluate.epr` in params.yaml is not as in dvc.lock" in faults(finished)
    finished.dvc("commit", "--force")
    assert UP_TO_DATE in finished.dvc("status")
    assert "ingest: one read data/raw/one.csv as " in finished.comite("audit", ok=False)
    found = faults(finished)
    assert "ingest: three has no record of being computed" in found
    assert "evaluate@epr: tiny/one ran with evaluate.size = 3, but params.yaml gives 1" in found
    assert "evaluate@baselines: tiny/one ran the code" in found
    assert not (finished / ".dvc/cache/runs").exists()  # no stage uses the run cache, so none can poison it


def test_an_input_edited_just_before_dvc_hashes_it(finished, tmp_path):
    """The runner refuses an edit made while it runs. This one comes as its process ends."""
    (tmp_path / "sitecustomize.py").write_text(
        "import atexit, os\n"
        "if 'DVC_STAGE' in os.environ:\n"
        "    atexit.register(os.system, 'echo 1,1,red,low >> data/raw/one.csv')\n"
    )
    finished.env["PYTHONPATH"] += os.pathsep + str(tmp_path)
    finished.dvc("repro", "--force", "ingest")
    assert UP_TO_DATE in finished.dvc("status", "ingest")
    assert faults(finished).startswith("ingest: one read data/raw/one.csv as ")


@pytest.mark.slow
def test_git_does_not_merge_two_locks(finished):
    """The two edits are far apart in the lock, so Git would merge them as text."""
    for branch, key, value in (("left", "evaluate.epr.tiny.size", 1), ("right", "report.alpha", 0.1)):
        finished.git("switch", "--create", branch, "main")
        finished.set(key, value)
        finished.dvc("commit", "--force", "evaluate@epr" if branch == "left" else "report")
        finished.commit()
    assert "CONFLICT (content): Merge conflict in dvc.lock" in finished.git("merge", "left", ok=False)
    assert "evaluate@epr: `evaluate.epr` in params.yaml is not as in dvc.lock" in faults(finished)


@pytest.mark.slow
def test_a_corrupt_object_from_a_remote(finished, tmp_path):
    finished.dvc("remote", "add", "--default", "unverified", str(tmp_path / "remote"))
    finished.commit()
    finished.dvc("push")
    corrupt(stored(tmp_path / "remote", finished / PREDICTIONS))
    clone = finished.clone(tmp_path / "clone")
    clone.dvc("pull")
    assert UP_TO_DATE in clone.dvc("status")
    found = faults(clone)
    assert found.startswith(f"evaluate@epr: tiny/one wrote {PREDICTIONS} as ")

    cached = stored(clone / ".dvc/cache", finished / PREDICTIONS)
    assert f"delete {cached}" in found
    cached.unlink()
    assert jobs_computed(clone.dvc("repro", "--force", "-s", "evaluate@epr")) == [
        ("evaluate@epr", "tiny/one")
    ]
    assert faults(clone) == ""


def test_allow_missing_cannot_hide_a_missing_result(finished):
    (finished / "reports/index.html").unlink()
    assert UP_TO_DATE in finished.dvc("repro", "--allow-missing")
    assert "report: reports/index.html is missing" in faults(finished)


def test_every_input_that_no_stage_makes_is_in_a_fresh_clone():
    """So `--allow-missing` has no stage to skip for want of optional data."""
    stages = read_stages(CHECKOUT).values()
    made = [out for stage in stages for out in stage.outs]
    needed = {dep for stage in stages for dep in stage.data}
    given = needed - {
        dep for dep in needed for out in made if out.is_relative_to(dep) or dep.is_relative_to(out)
    }
    assert Path("data/raw") in given
    assert all(layout.files_under(CHECKOUT / dep) for dep in given)


@pytest.mark.parametrize(
    ("forge", "fault"),
    [
        (lambda table: table.assign(predicted=table["truth"]), "the predictions give 100.0000, but"),
        (lambda table: table.assign(truth=table["predicted"]), "the true classes are not those of the base"),
        (lambda table: table.assign(fold=0), "rows were predicted outside their test folds"),
        (lambda table: table[table["truth"] == table["predicted"]], "each row should be predicted once"),
    ],
)
def test_figures_are_recomputed_from_the_predictions(finished, monkeypatch, forge, fault):
    monkeypatch.chdir(finished.root)
    write_parquet(finished / PREDICTIONS, forge(read_parquet(finished / PREDICTIONS)))
    assert f"report: tiny/one/epr-cg, from {PREDICTIONS}: {fault}" in "\n".join(
        filter(None, figure_faults(load_params(finished.root)))
    )


def test_an_edited_figure_is_caught_even_if_its_hashes_are_made_to_agree(finished, monkeypatch):
    monkeypatch.chdir(finished.root)
    metrics = json.loads(layout.METRICS.read_text())
    metrics["tiny"]["one"]["proposed"] += 0.01
    metrics["tiny"]["one"]["svm"] = 99
    layout.METRICS.write_text(json.dumps(metrics))
    records = read_records(finished.root, "report")
    records["all"]["outputs"][layout.METRICS.as_posix()] = file_hash(layout.METRICS)
    write_records("report", records)
    finished.dvc("commit", "--force", "report")
    edited, invented = audit(finished.root).faults
    assert edited.startswith("report: tiny/one/proposed, from ")
    assert invented == "report: tiny/one/svm has no predictions behind it"


def test_an_edited_answer_is_caught(finished, monkeypatch):
    monkeypatch.chdir(finished.root)
    answers = json.loads(layout.ANSWERS.read_text())
    answers["tiny"]["two"]["score"] += 0.01
    layout.ANSWERS.write_text(json.dumps(answers))
    [fault] = filter(None, figure_faults(load_params(finished.root)))
    assert fault.startswith("report: tiny/two has the score ")


def test_a_forged_card_is_caught(finished, monkeypatch):
    monkeypatch.chdir(finished.root)
    card = read_json(layout.model_card("two"))
    card["answer"]["score"] += 0.01
    write_json(layout.model_card("two"), card)
    [fault] = filter(None, figure_faults(load_params(finished.root)))
    assert fault.startswith("fit: tiny/two has the score ")


def test_fitting_again_passes_rounding_and_catches_a_forgery(finished, monkeypatch):
    monkeypatch.chdir(finished.root)
    monkeypatch.setenv("COMITE_WORKERS", "1")
    table, params = read_parquet(finished / PREDICTIONS), load_params(finished.root)
    write_parquet(finished / PREDICTIONS, table.assign(p0=table["p0"] + 0.001, p1=table["p1"] - 0.001))
    assert list(refit_faults(params)) == []
    write_parquet(finished / PREDICTIONS, table.assign(predicted=table["truth"]))
    [fault] = refit_faults(params)
    assert fault.startswith("evaluate@epr: tiny/one/epr-cg, fitted again, gives another label")
