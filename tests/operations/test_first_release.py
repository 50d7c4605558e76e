"""A study that the first release really made and ran."""

import json
import os
import re
from importlib.metadata import distributions

import pytest

from comite.operations.upgrade import FIRST_RECORD
from tests.operations.processes import BIN, sh
from tests.operations.studies import commit
from tests.pipeline.projects import CHECKOUT, Project

pytestmark = pytest.mark.slow
RELEASE = "dfccde0"
TABLES = CHECKOUT / "data/raw/twenty-four"


@pytest.fixture
def released(tmp_path):
    """The variables under which `comite` is that release, with any library that only it needs."""
    if sh(CHECKOUT, "git", "cat-file", "-t", RELEASE, status=None) != "commit\n":
        pytest.skip(f"needs commit {RELEASE} in Git's history")
    (release := tmp_path / "release").mkdir()
    sh(CHECKOUT, "git", "archive", "--output", release / "all.tar", RELEASE)
    sh(release, "tar", "-xf", "all.tar")
    here = {re.sub("[_.]", "-", found.name.lower()) for found in distributions()}
    pins = [line.split(" ")[0] for line in (release / "constraints.txt").read_text().splitlines()]
    if gone := [pin for pin in pins if pin.partition("==")[0] not in here]:
        sh(
            release,
            "uv",
            "pip",
            "install",
            "--python",
            BIN / "python",
            "--target",
            "gone",
            "--no-deps",
            *gone,
        )
    path = os.pathsep.join([str(release / "src"), str(release / "gone")])
    return {"PYTHONPATH": path, "GX_ANALYTICS_ENABLED": "false"}


def test_everything_is_there_after_an_upgrade(tmp_path, released):
    sh(tmp_path, "comite", "init", "study", "--no-papers", **released)
    study = Project(root := tmp_path / "study")
    assert all(
        (root / name).read_text() == text for name, text in json.loads(FIRST_RECORD.read_text()).items()
    )
    sh(root, "comite", "add", TABLES / "wine.arff", "--target", "class", **released)
    study.set("folds.own", {"bases": ["wine"], "repeats": 1, "folds": 3, "seed": 5})
    study.set("evaluate.auto", {})
    pipeline = (root / "dvc.yaml").read_text()
    mine = "  mine: {cmd: cp reports/metrics.json mine.json, deps: [reports/metrics.json], outs: [mine.json]}"
    (root / "dvc.yaml").write_text(pipeline.replace("\nplots:", f"\n{mine}\n\nplots:"))
    sh(root, "comite", "run", **released)
    commit(root)
    before = json.loads((root / "reports/metrics.json").read_text())["own"]["wine"]

    assert "dvc.yaml: renewed" in sh(root, "comite", "add", TABLES / "iris.arff", "--target", "class")
    assert "Upgraded" not in sh(root, "comite", "run")
    after = json.loads((root / "mine.json").read_text())["own"]
    assert after.keys() == {"wine", "iris"} and after["wine"].items() > before.items()
    assert {"majority", "logistic", "histogram-boosting"} < after["wine"].keys()
    assert (root / "data/raw/own/wine.arff").read_bytes() == (TABLES / "wine.arff").read_bytes()
    assert study.params()["folds"]["own"]["seed"] == 5
    assert "up to date" in sh(root, "dvc", "status")
    sh(root, "comite", "audit")
    commit(root)
    assert not re.search(r"(?m)^(data/(?!raw/)|models/)", sh(root, "git", "ls-files"))
    for revision in ("HEAD~", "HEAD"):
        traced = sh(root, "comite", "lineage", "wine", "bagging", "--rev", revision)
        assert f"{before['bagging']:.2f}" in traced and "data/raw/own/wine.arff" in traced
