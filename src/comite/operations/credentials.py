"""Keep keys, tokens and passwords out of .dvc/config, which Git tracks."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path
from typing import Any

from dvc.repo import Repo

from comite.errors import ComiteError
from comite.operations.git import git

CONFIG = ".dvc/config"
CREDENTIALS = {
    "access_key_id", "secret_access_key", "session_token", "sse_customer_key",  # S3
    "account_key", "client_secret", "connection_string", "sas_token",  # Azure
    "gdrive_client_secret", "oss_key_id", "oss_key_secret", "passphrase", "password", "token",
}  # fmt: skip
_SECRET_QUERY = re.compile(r"\?.*(pass|pwd|token|secret|sig|key|auth|credential|odbc_connect)[\w-]*=.*", re.I)


def hide_credentials(repo: Repo) -> list[str]:
    """Move them to .dvc/config.local. Returns a line for the user, if there were any."""
    if not (secrets := list(_secrets(repo.config.load_one("repo")))):
        return []
    with repo.config.edit("local") as local:
        for place, key, value in secrets:
            _section(local, place).setdefault(key, value)
    with repo.config.edit("repo") as shared:
        for place, key, value in secrets:
            if key in CREDENTIALS:
                del _section(shared, place)[key]
            else:
                _section(shared, place)[key] = without_secrets(value)
    with suppress(ComiteError):  # with no Git repository, nothing is staged
        if git(root := Path(repo.root_dir), "diff", "--cached", "--name-only", "--", CONFIG):
            git(root, "add", "--", CONFIG)
    names = ", ".join(".".join((*place, key)) for place, key, _ in secrets)
    return [
        f"Moved the credentials in {names} from {CONFIG} to {CONFIG}.local, which Git ignores. "
        "If you have committed them, have them revoked."
    ]


def without_secrets(url: str) -> str:
    """A user's name stays, except over HTTP, where it is often a token. A password may hold any sign."""
    url = re.sub(r"^([\w+.-]+://[^:/\[]*):(?!\d*/).*@", r"\1@", url)
    url = re.sub(r"^((?:https?|webdavs?)://)[^/]*@", r"\1", url, flags=re.I)
    return _SECRET_QUERY.sub("", url) if "://" in url else url


def _secrets(
    section: dict[str, Any], place: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], str, str]]:
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _secrets(value, (*place, key))
        elif key in CREDENTIALS or (isinstance(value, str) and without_secrets(value) != value):
            yield place, key, value


def _section(config: dict[str, Any], place: tuple[str, ...]) -> dict[str, Any]:
    return reduce(lambda section, name: section.setdefault(name, {}), place, config)
