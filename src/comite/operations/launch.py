"""Run the flow once."""

import os
import shutil
from pathlib import Path
from typing import Any

from comite.errors import ComiteError
from comite.operations.lock import only_one
from comite.operations.prepare import prepare
from comite.operations.server import Server, configured_answers, configured_url
from comite.operations.stages import up_to_date

FLOW_FILE = "flows/study.py"


def run_once(root: Path, force: bool) -> bool:
    """Returns whether anything was stale. If nothing is, Prefect's seconds of start-up are spared."""
    with only_one(root, "run"):
        prepare(root)
        if not force and up_to_date(root):
            return False
        # The stages' own lines are the progress. Prefect's would repeat each error, with a traceback.
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        if (url := configured_url()) and configured_answers():
            load_flow(root)(str(root), force)
            return True
        if url:
            print("The configured Prefect server does not answer, so it will have no record of this run.")
        folder = root / ".dvc" / "tmp" / "prefect-run"
        shutil.rmtree(folder, ignore_errors=True)
        server = Server(folder)
        flow = load_flow(root)
        with server.connected():
            flow(str(root), force)
        return True


def load_flow(root: Path) -> Any:
    from prefect.flows import load_flow_from_entrypoint

    if not (root / FLOW_FILE).exists():
        raise ComiteError(f"{FLOW_FILE} is missing. Copy it from a new folder that `comite init` makes.")
    return load_flow_from_entrypoint(f"{root / FLOW_FILE}:study", use_placeholder_flow=False)
