import pytest

from tests.pipeline.projects import make_project


@pytest.fixture(scope="session")
def ran(tmp_path_factory):
    """A project of one base that has been run, though not by DVC."""
    project = make_project(tmp_path_factory.mktemp("models") / "project", bases=())
    project.add_base("one", rows=200)
    project.set("ingest.one.target", "level")
    project.set("folds.tiny.repeats", 1)
    project.set("evaluate.selectors.tiny", {"methods": ["oracle"]})
    project.set("evaluate.baselines.tiny", {"methods": ["bagging", "c45", "logistic"]})
    project.stages()
    return project


@pytest.fixture
def study(ran, tmp_path):
    return ran.copy(tmp_path / "project")
