"""Make DVC's remotes safe, whatever the user forgot: verification on, and credentials out of Git."""

from pathlib import Path

from dvc.repo import Repo

from comite.operations.stages import dvc_repo
from comite.study.hashes import file_hash

CREDENTIALS = {
    "access_key_id", "secret_access_key", "session_token", "sse_customer_key",  # S3
    "account_key", "client_secret", "connection_string", "sas_token",  # Azure
    "gdrive_client_secret", "oss_key_id", "oss_key_secret", "passphrase", "password", "token",
}  # fmt: skip


def secure_remotes(root: Path) -> list[str]:
    """Mend the DVC settings where they need it. Returns a line for the user on each change."""
    with dvc_repo(root) as repo:
        return _hide_credentials(repo) + _turn_on_verification(repo)


def _hide_credentials(repo: Repo) -> list[str]:
    notes = []
    for name, settings in repo.config.load_one("repo")["remote"].items():
        if not (secrets := {key: settings[key] for key in sorted(CREDENTIALS & settings.keys())}):
            continue
        with repo.config.edit("local") as local:
            local["remote"][name] = secrets | local["remote"].get(name, {})
        with repo.config.edit("repo") as shared:
            shared["remote"][name] = {key: value for key, value in settings.items() if key not in secrets}
        notes.append(
            f"Moved {', '.join(secrets)} of remote {name} from .dvc/config to .dvc/config.local, which Git "
            "ignores. If you have committed them, have them revoked."
        )
    return notes


def _turn_on_verification(repo: Repo) -> list[str]:
    # DVC has no such setting for hdfs://, and remote:// takes the settings of the remote that it names.
    unverified = [
        name
        for name, settings in repo.config["remote"].items()
        if not settings.get("verify") and not settings["url"].startswith(("hdfs://", "remote://"))
    ]
    if not unverified:
        return []
    notes = [f"Removed {path}, which was corrupt." for path in _remove_corrupt(repo)]
    for name in unverified:
        shared = name in repo.config.load_one("repo")["remote"]
        overridden = "verify" in repo.config.load_one("local")["remote"].get(name, {})
        with repo.config.edit("repo" if shared and not overridden else "local") as config:
            config["remote"].setdefault(name, {})["verify"] = True
        notes.append(f"Turned on verification for remote {name}.")
    return notes


def _remove_corrupt(repo: Repo) -> list[Path]:
    """Undo what unverified pulls let in. DVC would go on trusting both the object and its working copy."""
    stored = Path(repo.cache.local.path).glob("??/*")
    corrupt = {path: found for path in stored if (found := file_hash(path)) != path.parent.name + path.stem}
    if not corrupt:
        return []
    outputs = [Path(out.fs_path) for out in repo.index.outs if out.use_cache]
    files = [path for out in outputs for path in (out, *out.rglob("*")) if path.is_file()]
    copies = [path for path in files if file_hash(path) in corrupt.values()]
    for path in (*copies, *corrupt):
        path.unlink()
    return [path.relative_to(repo.root_dir) for path in copies]
