"""The Prefect flow. It runs each stage of dvc.yaml as a task. Add your own tasks or hooks here."""

from prefect import flow
from prefect.states import State

from comite.operations.flow import run_study


@flow(name="comite", persist_result=False)
def study(folder: str = ".", force: bool = False, pull: bool = False, push: bool = False) -> State:
    """Bring the results in `folder` up to date."""
    return run_study(folder, force, pull, push)
