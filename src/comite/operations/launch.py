"""Run the study once."""

import os
import shutil
import time
from pathlib import Path
from typing import Any

from comite.operations.configured import configured_url, impatient, why_unusable
from comite.operations.environment import drop_unusable_proxies, environment
from comite.operations.head_start import head_start
from comite.operations.lock import only_one
from comite.operations.pipeline import RETRY_DELAYS, open_pipeline, will_retry
from comite.operations.prepare import prepare
from comite.operations.server import TEMPORARY, Server
from comite.operations.stages import up_to_date
from comite.operations.template import FLOW
from comite.study.hashes import file_hash

PLAIN_FLOW = "0570bf248fdd07435668731742b7d24e"  # the hash of the flow as comite writes it


def run_once(root: Path, force: bool) -> bool:
    """Returns whether anything was stale."""
    with only_one(root, "run"):
        prepare(root)
        if not force and up_to_date(root):
            return False
        # The stages' own lines are the progress. Prefect's would repeat each error, with a traceback.
        os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
        with head_start(root):
            if not _run_on_configured_server(root, force):
                # A server that lasts for one run costs 6 s, for a record that nobody can read. Only a flow
                # with the user's own tasks or hooks needs it.
                edited = file_hash(root / FLOW) not in (PLAIN_FLOW, None)
                (_run_on_temporary_server if edited else _run_stages)(root, force)
        return True


def load_flow(root: Path) -> Any:
    from prefect.flows import load_flow_from_entrypoint

    return load_flow_from_entrypoint(f"{root / FLOW}:study", use_placeholder_flow=False)


def folder_parameter(root: Path) -> str:
    """Prefect sends parameters as UTF-8. For a path in another encoding, enter the folder and send `.`."""
    if str(root).encode(errors="replace") == os.fsencode(root):
        return str(root)
    os.chdir(root)
    return "."


def _run_on_configured_server(root: Path, force: bool) -> bool:
    if not (url := configured_url()):
        return False
    from httpx import HTTPError

    drop_unusable_proxies()
    if not (fault := why_unusable()):
        print(f"Recording this run on the Prefect server at {url}.", flush=True)
        try:
            with impatient():
                load_flow(root)(folder_parameter(root), force)
            return True
        except HTTPError:
            fault = "stopped answering"
    print(f"The Prefect server at {url} {fault}, so the run goes on without it.", flush=True)
    return False


def _run_on_temporary_server(root: Path, force: bool) -> None:
    drop_unusable_proxies()
    folder = root / ".dvc" / "tmp" / "prefect-run"
    shutil.rmtree(folder, ignore_errors=True)
    server = Server(folder)
    flow = load_flow(root)
    with server.connected(), environment({TEMPORARY: "1"}):
        flow(folder_parameter(root), force)


def _run_stages(root: Path, force: bool) -> None:
    with open_pipeline(root, force) as pipeline:
        for name, _ in pipeline.stages():
            for delay in (*RETRY_DELAYS, None):
                try:
                    pipeline.reproduce(name)
                    break
                except OSError as error:
                    if delay is None or not will_retry(error):
                        raise
                    time.sleep(delay)
