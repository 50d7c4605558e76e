"""The Prefect server that the user's settings name."""

import threading
from contextlib import AbstractContextManager
from queue import Empty, SimpleQueue

from comite.operations.credentials import without_secrets

PATIENCE = 5  # seconds


def configured_url() -> str | None:
    """Fit to be shown."""
    from prefect.settings import get_current_settings

    url = get_current_settings().api.url
    return without_secrets(url) if url else None


def impatient() -> AbstractContextManager:
    """By default, each request to a server that has fallen silent holds a run up for minutes."""
    from prefect.settings import PREFECT_API_REQUEST_TIMEOUT, PREFECT_CLIENT_MAX_RETRIES, temporary_settings

    return temporary_settings(
        set_defaults={PREFECT_API_REQUEST_TIMEOUT: PATIENCE, PREFECT_CLIENT_MAX_RETRIES: 1}
    )


def why_unusable() -> str | None:
    """Asks through Prefect's client, which has the user's key, but would go on trying for minutes."""
    from prefect import get_client
    from prefect.exceptions import PrefectHTTPStatusError

    replies: SimpleQueue[str | None] = SimpleQueue()

    def ask() -> None:
        try:
            with get_client(sync_client=True) as client:
                client.read_flows(limit=1)
            replies.put(None)
        except Exception as error:
            refused = isinstance(error, PrefectHTTPStatusError) and error.response.status_code in (401, 403)
            replies.put("wants a password or key (PREFECT_API_AUTH_STRING)" if refused else "does not answer")

    threading.Thread(target=ask, daemon=True).start()
    try:
        return replies.get(timeout=PATIENCE)
    except Empty:
        return "does not answer"
