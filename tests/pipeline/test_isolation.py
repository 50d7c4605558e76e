"""A stage uses only the code that dvc.yaml gives it, and no test row shapes a model."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from comite.experiment.catalogue import CATALOGUE, FAMILIES
from comite.study.artifacts import read_parquet
from comite.study.graph import read_stages
from comite.study.hashes import PACKAGE
from comite.study.params import load_params
from tests.pipeline.projects import CHECKOUT, SUITE, make_project

# What a stage loads only to check params.yaml, or for its types, which shapes no result.
PLUMBING = (
    *("errors.py", "yaml_files.py", "core/arrays.py", "tables/spec.py", "tables/reading.py"),
    *(
        f"experiment/{name}.py"
        for name in ("catalogue", "definitions", "goals", "metrics", "plugins", "protocol")
    ),
)
HEAVY = {"numpy", "pandas", "pyarrow", "numba", "sklearn", "scipy", "dvc", "prefect"}


def modules_of_stages(project, folder, *preloaded):
    project.run(sys.executable, "-P", Path(__file__).with_name("imports.py"), folder, *preloaded)
    return {stage: json.loads((folder / f"{stage}.json").read_text()) for stage in read_stages(project.root)}


def write_table(project, first_row=None):
    """Whole numbers, so that distances and gains tie often, and rounding would show."""
    rng = np.random.default_rng(0)
    x, y = rng.integers(1, 8, (2, 90))
    table = pd.DataFrame({"x": x, "y": y, "colour": rng.choice(["blue", "green", "red"], 90)}, dtype=object)
    table["level"] = np.where(x + y + rng.normal(0, 2.5, 90) > 8, "high", "low")
    table.loc[[5, 6, 7], "y"] = None
    if first_row:
        table.iloc[0, :3] = first_row
    table.to_csv(project / "data/raw/one.csv", index=False)


@pytest.fixture(scope="module")
def every_method(tmp_path_factory):
    """A run of every method, but for two slow ones that share their code with `svm`."""
    project = make_project(tmp_path_factory.mktemp("every") / "project", bases=("one",))
    write_table(project)
    (project / "expectations/one.yaml").write_text(SUITE.replace("[blue", "[amber, blue"))
    project.set("folds.tiny", {"bases": ["one"], "repeats": 1, "folds": 2})
    for family in FAMILIES:
        methods = [name for name, own in CATALOGUE.items() if own.family == family and "-500" not in name]
        project.set(f"evaluate.{family}.tiny.methods", methods)
    libraries = ("pandas", "pyarrow.parquet", "numba", "sklearn.base")
    return project, modules_of_stages(project, project.root.parent, *libraries)


def test_dvc_yaml_names_all_the_source_that_a_stage_imports(every_method):
    project, modules = every_method
    drift = []
    for name, stage in read_stages(project.root).items():
        files = {Path(file) for file in modules[name].values() if file and file.startswith(str(PACKAGE))}
        used = {file.relative_to(PACKAGE) for file in files if file.name != "__init__.py"}
        named = (*stage.source, *PLUMBING)
        drift += [f"{name} lacks {file}" for file in used if not any(map(file.is_relative_to, named))]
    assert not drift, "\n".join(drift)


def test_a_stage_with_nothing_to_compute_loads_no_heavy_library(finished, tmp_path):
    for stage, modules in modules_of_stages(finished, tmp_path).items():
        assert not HEAVY & modules.keys(), stage


@pytest.mark.parametrize("first_row", [(977.3, -613.7, "amber"), (4, None, "red")])
def test_one_test_rows_features_change_no_other_prediction_of_its_fold(every_method, tmp_path, first_row):
    def predictions(project):
        files = (project / "data/predictions").glob("*/tiny/one.parquet")
        table = pd.concat(read_parquet(file).astype({"method": str}) for file in sorted(files))
        own_fold = table["fold"] == table.loc[table["row"] == 0, "fold"].iloc[0]
        return table[own_fold & (table["row"] != 0)], table[~own_fold]

    project = every_method[0].copy(tmp_path / "changed")
    write_table(project, first_row)
    project.stages(*(stage for stage in read_stages(project.root) if stage not in ("fit", "score", "report")))
    (before, trained_on), (after, trained_on_changed) = predictions(every_method[0]), predictions(project)

    defaults = load_params(CHECKOUT)
    assert {method for study in defaults.studies() for method in defaults.listed(study)} <= set(
        after["method"]
    )
    assert not trained_on.equals(trained_on_changed)  # the change is one that models do notice
    differs = (before["predicted"] != after["predicted"]) | (before["size"] != after["size"])
    differs |= ~np.isclose(before["p0"], after["p0"], rtol=0, atol=1e-5)
    assert set(after.loc[differs, "method"]) == set()
