import pytest

from tests.operations.processes import sh
from tests.operations.studies import commit, tiny_study


@pytest.fixture(autouse=True)
def own_prefect_settings(tmp_path_factory, monkeypatch):
    """A profile of whoever runs the tests might name their team's server."""
    monkeypatch.setenv("PREFECT_HOME", str(tmp_path_factory.mktemp("prefect")))


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """The tiny study after a plain `dvc repro` on one core. Tests copy it before they change it."""
    project = tiny_study(tmp_path_factory.mktemp("finished") / "study")
    sh(project.root, "dvc", "repro", COMITE_WORKERS="1")
    commit(project.root)
    return project
