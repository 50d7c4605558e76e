"""Give each folder a deployment of its own, since a second of the same name would replace the first."""

import hashlib
import os
import socket
from contextlib import suppress
from pathlib import Path

from prefect import get_client
from prefect.client.schemas.actions import VariableCreate
from prefect.exceptions import ObjectAlreadyExists, ObjectNotFound


def claim_name(flow: str, name: str, root: Path) -> str:
    """`name`, with a suffix if it belongs to another folder or machine."""
    ours = _digest(f"{socket.gethostname()}:{root}")
    # The server creates a variable only once, even for two schedules that start together.
    claim = f"comite_deployment_{_digest(f'{flow}/{name}')}"
    with get_client(sync_client=True) as client:
        with suppress(ObjectNotFound):  # one that `prefect deploy` made has no claim
            if client.read_deployment_by_name(f"{flow}/{name}").parameters.get("folder") not in (
                str(root),
                ".",
            ):
                return f"{name}-{ours[:6]}"
        with suppress(ObjectAlreadyExists):
            client.create_variable(VariableCreate(name=claim, value=ours))
        owner = client.read_variable_by_name(claim)
    return name if owner and owner.value == ours else f"{name}-{ours[:6]}"


def _digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:16]
