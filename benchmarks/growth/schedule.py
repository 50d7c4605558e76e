"""`comite schedule`, with the Prefect server that it starts on 127.0.0.1. The server's time counts too."""

from contextlib import ExitStack, redirect_stdout
from io import StringIO
from pathlib import Path

from prefect.client.orchestration import SyncPrefectClient

from benchmarks.clock import Steps, Work
from tests.operations.processes import running, wait_until
from tests.operations.servers import EAGER, own_api


def scheduling(thing: str, add_one: Work) -> Steps:
    """Each run is asked for, so that no other falls due while it is timed."""
    root, log = Path.cwd(), Path(".git/schedule.log")
    api = own_api(root)

    def start() -> None:
        command = ("comite", "schedule", "--every", "1d", "--port", api.port)
        process = stack.enter_context(running(root, log, *command, **EAGER))
        stack.callback(process.wait)
        stack.callback(process.terminate)
        wait_until(lambda: "Serving" in log.read_text() and api.ask("deployments"))

    def run() -> None:
        url, password = api.settings.values()
        # Prefect's client tries again while the server's database is busy.
        with SyncPrefectClient(url, auth_string=password) as client:
            asked = client.create_flow_run_from_deployment(client.read_deployments()[0].id)
            wait_until(lambda: client.read_flow_run(asked.id).end_time)
            outcome = client.read_flow_run(asked.id).state_name
        if outcome != "Completed":
            raise ChildProcessError(f"A scheduled run failed:\n{log.read_text()}")

    with redirect_stdout(StringIO()), ExitStack() as stack:  # `running` prints its log
        yield "`comite schedule`, to start", start
        yield "a scheduled run, idle", run
        add_one()
        yield f"a scheduled run, one more {thing}", run
