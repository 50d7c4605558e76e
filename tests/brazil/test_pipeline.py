"""From `comite fetch` to the folds, against real Git and DVC."""

import hashlib
import json

import pandas as pd
import pytest

from comite.papers.brazil.recipe import EXPORTS
from tests.brazil.made_up import ATLAS, ATLAS_CSV, TABNET_DOWNLOAD, save, write_recipe
from tests.pipeline.projects import Project, jobs_computed, make_project

pytestmark = pytest.mark.slow

ROWS = "".join(f"{259010 + row};Vila {row} (PB);{10 + row * 2};{row * 7 % 5};9\n" for row in range(12))
SUITE = "rows: 17\nclasses: {0: 11, 1: 6}\nexact_columns: false\nattributes: {}\n"


def test_fetched_exports_reach_the_study_and_the_team(tmp_path):
    project = make_project(tmp_path / "mine", bases=("one",), source="copy")
    export = save(tmp_path / "downloads/consulta.csv", ATLAS_CSV + ROWS)
    sources = {"atlas": {**ATLAS, "sha256": hashlib.sha256(export.read_bytes()).hexdigest()}}
    write_recipe(project / "recipes/towns.yaml", sources)
    save(project / "expectations/towns.yaml", SUITE)
    project.set("ingest.towns", {"recipe": "recipes/towns.yaml"})
    project.set("folds.tiny.bases", ["one", "towns"])
    assert "comite fetch towns" in project.dvc("repro", "folds")

    assert "These do: towns" in project.comite("fetch", "one", ok=False)
    project.comite("fetch", "towns", "--from", str(export.parent))
    computed = jobs_computed(project.dvc("repro", "folds"))
    assert not [job for _, job in computed if job.endswith("one")]
    assert len(pd.read_parquet(project / "data/folds/tiny/towns.parquet")) == 17

    save(project / EXPORTS / "beds.csv", TABNET_DOWNLOAD)
    sources["beds"] = {"file": "beds.csv", "layout": "tabnet", "absent": "zero", "columns": {"beds": "Total"}}
    write_recipe(project / "recipes/towns.yaml", sources)
    project.dvc("repro", "folds")
    assert (
        json.loads((project / "data/ingested/towns.join.json").read_bytes())["sources"]["beds"]["matched"]
        == 3
    )

    project.dvc("remote", "add", "--default", "team", str(tmp_path / "remote"))
    project.dvc("push", "data/raw/brazil.dvc")
    project.commit()
    assert project.git("ls-files", "data/raw/brazil*").split() == ["data/raw/brazil.dvc"]

    project.git("clone", "--quiet", ".", str(tmp_path / "theirs"))
    teammate = Project(tmp_path / "theirs", project.env)
    assert "missing data 'source': data/raw/brazil" in teammate.dvc("repro", "folds", ok=False)
    teammate.dvc("pull", "data/raw/brazil.dvc")
    teammate.dvc("repro", "folds")
    base = "data/ingested/towns.parquet"
    assert (teammate / base).read_bytes() == (project / base).read_bytes()
