"""The runner's promises, shown on the stages that prepare the data."""

import json
import shutil
from pathlib import Path

import pytest

from comite.errors import ComiteError
from comite.study import versions
from comite.study.artifacts import read_json
from comite.tables import load
from tests.pipeline.projects import CHECKOUT, jobs_computed, make_project

PREPARATION = ("ingest", "validate", "normalise", "folds")


@pytest.fixture
def project(tmp_path):
    project = make_project(tmp_path / "project")
    project.stages(*PREPARATION)
    return project


@pytest.fixture
def rerun(project, capsys):
    """Runs the stages again, and gives the jobs that were computed."""

    def run(**options):
        capsys.readouterr()
        project.stages(*PREPARATION, **options)
        return jobs_computed(capsys.readouterr().out)

    return run


def test_a_second_run_reuses_everything_unless_forced(project, rerun):
    before = project.hashes()
    assert rerun() == []
    assert {stage for stage, job in rerun(force=True) if job.endswith("two")} == set(PREPARATION)
    assert project.hashes() == before


def test_a_change_of_features_leaves_the_folds_as_they_were(project, rerun):
    before = project.hashes()
    raw = project / "data/raw/one.csv"
    header, first, *rest = raw.read_text().splitlines()
    raw.write_text("\n".join([header, "99," + first.partition(",")[2], *rest]))
    assert [job for _, job in rerun()] == ["one", "one", "one", "tiny/one"]
    assert project.hashes()["data/folds/tiny/one.parquet"] == before["data/folds/tiny/one.parquet"]


def test_studies_with_one_seed_share_their_folds(project, rerun):
    project.set("folds.other", {"bases": ["two"], "repeats": 2, "folds": 3, "seed": 7})
    project.set("evaluate.baselines.other", {"methods": ["c45"]})
    assert rerun() == [("folds", "other/two")]
    assert project.hashes()["data/folds/other/two.parquet"] == project.hashes()["data/folds/tiny/two.parquet"]


def test_a_parameter_recomputes_only_its_base(project, rerun):
    project.set("folds.tiny.repeats_by_base", {"two": 3})
    assert rerun() == [("folds", "tiny/two")]


@pytest.mark.parametrize("damage", [Path.unlink, lambda path: path.write_text("damaged")])
@pytest.mark.parametrize(("path", "jobs"), [("normalised/one.parquet", 1), ("records/normalise.json", 2)])
def test_a_damaged_output_or_record_is_made_again(project, rerun, damage, path, jobs):
    before = project.hashes()
    damage(project / "data" / path)
    assert rerun() == [("normalise", "one"), ("normalise", "two")][:jobs]
    assert project.hashes() == before


def test_strays_and_removed_bases_leave_no_trace(project, rerun, tmp_path):
    (project / "data/folds/old/deep").mkdir(parents=True)
    for stray in ("ingested/.one.parquet.partial", "ingested/stray.parquet", "folds/old/deep/x"):
        (project / "data" / stray).write_text("stray")
    (project / "data/folds/link").symlink_to(project / "data/raw")
    project.remove_base("two")
    (project / "data/raw/two.csv").unlink()
    assert rerun() == []
    fresh = make_project(tmp_path / "fresh", bases=("one",))
    fresh.stages(*PREPARATION)
    assert project.hashes() == fresh.hashes()
    assert not (project / "data/folds/old").exists()


def test_a_failure_keeps_the_bases_finished_before_it(project, rerun):
    project.add_base("three")
    project.add_base("unmet")
    raw = project / "data/raw/unmet.csv"
    raw.write_text(raw.read_text() + "1234.5,0,red,low\n")
    with pytest.raises(ComiteError, match=r"(?s)base unmet .*column 'x'.*1234\.5"):
        rerun()
    project.remove_base("unmet")
    assert rerun() == [("normalise", "three"), ("folds", "tiny/three")]


def test_a_full_disk_loses_nothing(project, rerun):
    before = project.hashes()
    (project / "data/normalised/.two.parquet.partial").symlink_to("/dev/full")
    with pytest.raises(OSError, match="No space left"):
        rerun(force=True)
    assert project.hashes() == before
    assert rerun() == []


@pytest.mark.parametrize(
    "edited", ["data/raw/one.csv", "data/raw/two.csv", "data/raw/new.csv", "params.yaml"]
)
def test_an_input_edited_during_its_stage_fails_the_stage(project, monkeypatch, edited):
    read = load.ingest_table

    def read_then_edit(*arguments):
        frame = read(*arguments)
        project.append(edited, "\n")
        return frame

    project.add_base("one", seed=1)
    monkeypatch.setattr(load, "ingest_table", read_then_edit)
    with pytest.raises(InterruptedError, match=f"{edited} changed while the stage was running"):
        project.stages("ingest")


@pytest.mark.parametrize("file", ["elsewhere.csv", "data/raw/../../elsewhere.csv"])
def test_a_file_that_dvc_does_not_watch_is_refused(project, file):
    shutil.copy(project / "data/raw/one.csv", project / "elsewhere.csv")
    project.set("ingest.one.file", file)
    with pytest.raises(ComiteError, match=r"one: DVC would miss a change to .*elsewhere\.csv"):
        project.stages("ingest")


def test_more_folds_than_rows_is_refused(project):
    project.set("folds.tiny.folds", 46)
    with pytest.raises(ComiteError, match=r"one, in folds\.tiny: 45 rows are too few for 46 folds"):
        project.stages("folds")


def test_a_recipe_without_its_exports_is_skipped_with_a_hint(project, rerun):
    shutil.copy(CHECKOUT / "recipes/infant-mortality.yaml", project / "recipes")
    project.set("ingest.infant-mortality", {"recipe": "recipes/infant-mortality.yaml"})
    project.set("folds.tiny.bases", ["one", "infant-mortality", "two"])
    assert [stage for stage, _ in rerun()] == ["ingest"]
    assert (
        "comite fetch infant-mortality"
        in read_json(project / "data/ingested/absent.json")["infant-mortality"]
    )


def test_an_upgrade_is_refused_until_noted_then_recomputes_only_what_uses_it(project, rerun, monkeypatch):
    real = versions.version
    monkeypatch.setattr(versions, "version", lambda name: "99" if name == "chardet" else real(name))
    with pytest.raises(ComiteError, match=r"chardet is 99, not .*`comite run`"):
        rerun()
    assert versions.refresh(project.root)
    assert not versions.refresh(project.root)
    assert {stage for stage, _ in rerun()} == {"ingest"}


def test_the_committed_versions_are_the_installed_ones_and_name_no_machine():
    noted = json.loads((CHECKOUT / "versions.json").read_text())
    assert noted == versions.installed(CHECKOUT)
    assert set(noted) == set().union(*versions.LIBRARIES.values())


def test_outside_the_checkout_new_code_under_the_same_number_is_an_upgrade(tmp_path):
    project = make_project(tmp_path / "project", source="none")
    shutil.copytree(CHECKOUT / "src/comite", tmp_path / "site/comite")
    project.env["PYTHONPATH"] = str(tmp_path / "site")
    stage = ("sh", ".dvc/stage.sh", "normalise")
    project.run(*stage)
    project.append("../site/comite/errors.py", "# changed\n")
    assert "comite-source is " in project.run(*stage, ok=False)


def test_a_checkout_refuses_to_run_on_another_checkouts_code(tmp_path):
    project = make_project(tmp_path, source="copy")
    project.append("src/comite/study/stages/ingest.py", "# changed\n")
    with pytest.raises(ComiteError, match="differs from this project's src/comite"):
        project.stages("ingest")
