import os
import shutil

import pytest
from filelock import FileLock

from tests.pipeline.projects import Project, make_project


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """A project after one `dvc repro`, committed. It is made once for all of pytest's workers."""
    shared = tmp_path_factory.getbasetemp()
    root = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "finished"
    with FileLock(root.with_suffix(".lock")):
        if not (done := root.with_suffix(".done")).exists():
            shutil.rmtree(root, ignore_errors=True)
            project = make_project(root, source="copy")
            project.repro()
            project.commit("Run")
            done.touch()
    return Project(root, {"COMITE_WORKERS": "1", "PYTHONPATH": str(root / "src")})


@pytest.fixture
def finished(original, tmp_path):
    """A copy to change."""
    return original.copy(tmp_path / "project")
