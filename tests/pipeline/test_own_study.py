"""A researcher's whole job, from a wheel, on a cluster whose workers lack the study's folder."""

import json
import re
import sysconfig

import numpy as np
import pandas as pd
import pytest
from ruamel.yaml import YAML

from tests.operations.processes import sh
from tests.operations.studies import copy_checkout
from tests.operations.test_cluster import cluster
from tests.pipeline.projects import CHECKOUT, Project

pytestmark = pytest.mark.slow


def test_the_manuals_example_compares_five_methods_by_mcc_on_a_grouped_base(tmp_path):
    sh(copy_checkout(tmp_path / "checkout"), "uv", "build", "--wheel", "--out-dir", tmp_path)
    sh(tmp_path, "python", "-m", "venv", "--without-pip", "env")
    sh(tmp_path, "uv", "pip", "install", "--python", "env/bin/python", "--no-deps", *tmp_path.glob("*.whl"))
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    study = Project(tmp_path / "study")

    def comite(*arguments, folder=study.root):
        return sh(folder, tmp_path / "env/bin/comite", *arguments, PYTHONPATH="", PREFECT_HOME=str(tmp_path))

    rng = np.random.default_rng(0)
    patients, x = rng.integers(0, 60, 240), rng.normal(size=(60, 2))
    visits = pd.DataFrame(x[patients] + rng.normal(0, 0.3, (240, 2)), columns=["a", "b"])
    visits = visits.assign(patient_id=patients + 1000, outcome=np.where(x[patients, 0] > 0, "ill", "well"))
    visits.to_csv(tmp_path / "visits.csv", index=False)
    comite("init", "study", "--no-papers", folder=tmp_path)
    comite("add", "../visits.csv", "--target", "outcome", "--metric", "mcc")

    manual = (CHECKOUT / "docs/adding-methods.md").read_text()
    entries, source = (re.search(rf"(?s)```{kind}\n(.*?)```", manual)[1] for kind in ("yaml", "python"))
    (study / "methods/mine.py").write_text(source)
    study.set("methods", YAML(typ="safe").load(entries)["methods"])
    study.set(
        "evaluate", dict.fromkeys(study.params()["evaluate"]) | YAML(typ="safe").load(entries)["evaluate"]
    )
    study.set("folds.own", {"bases": ["visits"], "repeats": 1, "folds": 4})
    with cluster(tmp_path, {"PYTHONPATH": str(site)}) as (address, _):
        comite("run", "--scheduler", address)
        answer = json.loads((study / "reports/answers.json").read_text())["own"]["visits"]
        assert (answer["metric"], answer["beats_floor"]) == ("mcc", True)
        methods = json.loads((study / "reports/metrics.json").read_text())["own"]["visits"]
        assert list(methods) == ["bayes", "mine", "pool-size-10", "pool-size-30", "pool-size-100"]

        (study / "methods/mine.py").write_text(source.replace("competences.ola", "competences.absent"))
        with pytest.raises(
            AssertionError, match=r"mine failed in fold 0 of repeat 0, at line 8 of methods/mine\.py"
        ):
            comite("run", "--scheduler", address)
        (study / "methods/mine.py").write_text(source.replace("competences.ola", "competences.lca"))
        assert re.findall(r"computes (.*), and keeps", comite("run", "--scheduler", address)) == ["mine"]
    assert re.search(
        r"methods/mine\.py(?s:.*)4-fold cross-validation, by patient_id", comite("lineage", "visits", "mine")
    )
    assert "The audit passed" in comite("audit", "--refit")
