import json
import os
import sysconfig
import tarfile
import tomllib
import zipfile

import pytest

from comite.operations.create import create_study
from comite.operations.template import checkout_files, study_files
from comite.study.graph import read_stages
from comite.study.params import load_params
from tests.operations.processes import BIN, sh
from tests.operations.studies import commit, copy_checkout, edit_flow
from tests.pipeline.projects import CHECKOUT, PARAMS, Project, jobs_computed

PRIVATE = "confidential"


@pytest.fixture
def used_checkout(tmp_path):
    """A checkout in which somebody has kept tables, suites, exports and a remote of their own."""
    checkout = copy_checkout(tmp_path / "checkout")
    for folder in ("data/raw", "data/raw/six", "data/raw/brazil", "expectations", "recipes", "flows", "."):
        (checkout / folder).mkdir(exist_ok=True)
        (checkout / folder / f"{PRIVATE}.yaml").write_text(PRIVATE)
    Project(checkout).set(f"ingest.{PRIVATE}", {"file": f"data/raw/six/{PRIVATE}.yaml"})
    Project(checkout).set("folds.own.bases", [PRIVATE])
    config = (checkout / ".dvc/config").read_text().replace("[core]\n", f"[core]\n    remote = {PRIVATE}\n")
    (checkout / ".dvc/config").write_text(f"{config}['remote \"{PRIVATE}\"']\n    url = s3://{PRIVATE}\n")
    return checkout


def assert_nothing_private(files):
    assert "flows/study.py" in " ".join(files)
    assert not [name for name, content in files.items() if PRIVATE.encode() in name.encode() + content]


def test_the_template_takes_nothing_of_the_users(used_checkout):
    assert_nothing_private(study_files(used_checkout))


def test_init_makes_a_whole_study_that_is_ready_to_commit(tmp_path):
    sh(tmp_path, "comite", "init", "new/my study")
    root = tmp_path / "new/my study"
    sh(root, "git", "commit", "--message", "Start a study")
    assert sh(root, "git", "status", "--short") == ""
    assert sh(root, "dvc", "config", "--project", "core.analytics") == "false\n"
    stages = read_stages(root)
    outs = [out for stage in stages.values() for out in stage.outs]
    for dep in {dep for stage in stages.values() for dep in stage.deps}:
        assert (root / dep).exists() or any(
            out.is_relative_to(dep) or dep.is_relative_to(out) for out in outs
        )
    bases = load_params(root).ingest
    assert len(bases) >= 29 and all((root / f"expectations/{base}.yaml").exists() for base in bases)

    (root / "params.yaml").write_text("mine")
    assert "nothing was changed" in sh(root, "comite", "init", ".", status=1)
    assert (root / "params.yaml").read_text() == "mine"


def test_init_can_leave_the_papers_out(tmp_path):
    assert "comite add" in sh(tmp_path, "comite", "init", ".", "--no-papers")
    params = load_params(tmp_path)
    assert (params.ingest, list(params.folds)) == ({}, ["own"])
    assert params.listed("own") == load_params(CHECKOUT).listed("own")
    assert " \n" not in (tmp_path / "params.yaml").read_text()
    (tmp_path / "new.csv").write_text("a,b\n1,2\n")
    assert "comite add" in sh(tmp_path, "comite", "predict", "new.csv", status=1)
    sh(tmp_path, "git", "check-ignore", "new.predictions.csv")


def test_init_uses_the_repository_that_is_there_unless_that_ignores_it(tmp_path):
    sh(tmp_path, "git", "init", "--quiet")
    (tmp_path / ".gitignore").write_text("/scratch\n")
    assert create_study(tmp_path / "studies/one", papers=False) == tmp_path
    assert not (tmp_path / "studies/one/.git").exists()
    assert "studies/one/dvc.yaml" in sh(tmp_path, "git", "diff", "--cached", "--name-only")
    assert create_study(tmp_path / "scratch/two", papers=False) is None
    assert (tmp_path / "scratch/two/.git").is_dir()
    assert create_study(tmp_path, papers=False) == tmp_path
    sh(tmp_path, "git", "check-ignore", "scratch")
    sh(tmp_path, "git", "check-ignore", "data/ingested")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job_runs_from_an_installed_package(tmp_path, used_checkout, source):
    if source == "wheel":
        sh(used_checkout, "uv", "build", "--out-dir", tmp_path)  # the wheel is built from the sdist
        with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as sdist:
            assert_nothing_private({file.name: sdist.extractfile(file).read() for file in sdist})
        sh(used_checkout, "uv", "build", "--wheel", "--out-dir", "direct")
        for package in (*used_checkout.glob("direct/*.whl"), *tmp_path.glob("*.whl")):
            with zipfile.ZipFile(package) as wheel:
                assert_nothing_private({name: wheel.read(name) for name in wheel.namelist()})
    else:
        sh(used_checkout, "git", "init", "--quiet")
        commit(used_checkout)
        package = f"git+{used_checkout.as_uri()}"

    # Only comite itself is installed afresh. The libraries are borrowed from this environment.
    sh(tmp_path, "python", "-m", "venv", "--without-pip", "env")
    sh(tmp_path, "uv", "pip", "install", "--python", "env/bin/python", "--no-deps", package)
    (site,) = tmp_path.glob("env/lib/*/site-packages")
    (site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    def installed(folder, program, *arguments):
        return sh(folder, tmp_path / "env/bin" / program, *arguments, PYTHONPATH="")

    installed(tmp_path, "comite", "init", "study")
    study = Project(tmp_path / "study")
    assert all((study / name).exists() for name in checkout_files(CHECKOUT))
    study.set("ingest", {"iris": study.params()["ingest"]["iris"]})
    for key in PARAMS.keys() - {"ingest"}:
        study.set(key, PARAMS[key])
    study.set("folds.tiny.bases", ["iris"])
    first = installed(
        study.root, *(("comite", "run") if source == "wheel" else ("python", "-m", "dvc", "repro"))
    )
    assert json.loads((study / "reports/metrics.json").read_text())["tiny"]["iris"]["bagging"] > 85
    assert "Everything is up to date" in installed(study.root, "comite", "run")

    if source == "wheel":  # an upgrade of the package, under the same number
        with (site / "comite/trees/__init__.py").open("a") as module:
            module.write("# newer\n")
        assert jobs_computed(installed(study.root, "comite", "run")) == jobs_computed(first) != []
    else:  # an upgrade of a numerical library
        (site / "scikit_learn-99.dist-info").mkdir()
        (site / "scikit_learn-99.dist-info/METADATA").write_text("Name: scikit-learn\nVersion: 99\n")
        stages = {stage for stage, _ in jobs_computed(installed(study.root, "comite", "run"))}
        assert "pools" in stages and "ingest" not in stages


@pytest.mark.slow
def test_the_commands_work_with_the_oldest_typer_and_pydantic_that_are_allowed(tmp_path):
    needs = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    oldest = [need.replace(">=", "==") for need in needs if need.startswith(("typer>", "pydantic>"))]
    assert len(oldest) == 2
    sh(tmp_path, "uv", "pip", "install", "--python", BIN / "python", "--target", "oldest", *oldest)
    path = os.pathsep.join([str(tmp_path / "oldest"), str(CHECKOUT / "src")])
    for command in ("init", "run", "add", "fetch", "predict", "lineage", "audit", "schedule"):
        assert "Usage" in sh(tmp_path, "comite", command, "--help", PYTHONPATH=path)
    assert "Missing option" in sh(tmp_path, "comite", "add", "table.csv", status=2, PYTHONPATH=path)
    sh(tmp_path, "comite", "init", "study", "--no-papers", PYTHONPATH=path)
    edit_flow(root := tmp_path / "study")
    Project(root).set("folds.own", {"bases": [], "repeats": 1, "folds": 3, "seed": 1})
    Project(root).set("evaluate.auto", {})
    iris = CHECKOUT / "data/raw/twenty-four/iris.arff"
    sh(root, "comite", "add", iris, "--target", "class", PYTHONPATH=path)
    assert "report: 1 computed" in sh(root, "comite", "run", PYTHONPATH=path) and (root / "hooked").exists()
