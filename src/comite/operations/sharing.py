"""What a scheduled run takes from the team before it starts, and gives back when it ends."""

from pathlib import Path

from dvc.exceptions import CheckoutError, DownloadError, UploadError

from comite.errors import ComiteError
from comite.operations.credentials import CONFIG, hide_credentials
from comite.operations.git import committed, git
from comite.operations.stages import dvc_repo, explain
from comite.operations.upgrade import uncommitted_upgrade
from comite.study.project import LOCK, PIPELINE, VERSIONS


def pull_commits(root: Path) -> bool:
    """Follow the branch's upstream, if it has one. Returns whether there was anything new."""
    if not _upstream(root):
        return False
    git(root, "fetch", fault=ConnectionError)
    if not git(root, "rev-list", "HEAD..@{upstream}"):
        return False
    if git(root, "rev-list", "@{upstream}..HEAD"):
        raise ComiteError("This branch and its upstream both have new commits. Merge them with Git.")
    # A run writes these files, and will again. Nothing else that was changed here is ever overwritten.
    incoming = _differing(root, "HEAD", "@{upstream}", "--", *_results(root))
    undone = dict.fromkeys(incoming) | {name: committed(root, name) for name in uncommitted_upgrade(root)}
    aside = {root / name: (root / name).read_bytes() for name in undone if (root / name).exists()}
    try:
        for name, content in undone.items():
            (root / name).unlink(missing_ok=True)
            if content is not None:
                git(root, "checkout", "HEAD", "--", name)
        git(root, "merge", "--ff-only", "@{upstream}")
    except ComiteError:
        for path, earlier in aside.items():
            path.write_bytes(earlier)
        raise
    return True


def pull_data(root: Path, new_commits: bool) -> None:
    """Raw data must arrive. Results that nobody has pushed are left for the run to compute."""
    with dvc_repo(root) as repo:
        if not repo.config["core"].get("remote"):
            return
        raw = [stage.addressing for stage in repo.index.stages if stage.is_data_source]
        results = [
            str(out)
            for out in repo.index.outs
            if out.stage.cmd and out.use_cache and out.hash_info and (new_commits or not out.exists)
        ]
        try:
            if raw:
                repo.pull(raw)
            if results:
                repo.pull(results, force=True, allow_missing=True)
        except (CheckoutError, DownloadError) as error:
            raise ConnectionError(f"dvc pull failed: {explain(error)}") from error


def push_results(root: Path) -> None:
    """Push the data, then the commit that names it, so that nobody gets a lock file without its data."""
    with dvc_repo(root) as repo:
        try:
            repo.push()
        except UploadError as error:
            raise ConnectionError(f"dvc push failed: {explain(error)}") from error
        for note in hide_credentials(repo):  # any that were set while the stages ran
            print(note)
        pointers = [stage.relpath for stage in repo.index.stages if stage.is_data_source]
        inputs = [str(PIPELINE), *(str(dep) for dep in repo.index.deps)]
    ours = _changed(root, [*_results(root), *pointers, CONFIG, *uncommitted_upgrade(root)])
    if uncommitted := sorted(set(_changed(root, inputs)) - set(ours)):
        raise ComiteError(f"The results come from uncommitted files. Commit {', '.join(uncommitted)} first.")
    if ours:
        git(root, "add", "--", *ours)
        git(root, "commit", "--message", "Update the results", "--", *ours)
    if (upstream := _upstream(root)) and git(root, "rev-list", "@{upstream}..HEAD"):
        try:
            git(root, "push", upstream[0], f"HEAD:{upstream[1]}", fault=ConnectionError)
        except BaseException:
            if ours:
                git(root, "reset", "--quiet", "--soft", "HEAD~")  # or the next pull could not fast-forward
                git(root, "reset", "--quiet", "--", *ours)
            raise


def _upstream(root: Path) -> list[str]:
    """The remote and the branch there, or nothing."""
    branch = git(root, "branch", "--show-current").strip()
    form = "--format=%(upstream:remotename) %(upstream:remoteref)"
    return git(root, "for-each-ref", form, f"refs/heads/{branch}").split() if branch else []


def _results(root: Path) -> list[str]:
    """The paths that a run writes and Git tracks."""
    with dvc_repo(root) as repo:
        return [str(LOCK), str(VERSIONS), *(str(out) for out in repo.index.outs if not out.use_cache)]


def _changed(root: Path, paths: list[str]) -> list[str]:
    new = git(root, "ls-files", "--others", "--exclude-standard", "-z", "--", *paths)
    return sorted({*new.split("\0")[:-1], *_differing(root, "HEAD", "--", *paths)})


def _differing(root: Path, *arguments: str) -> list[str]:
    return git(root, "diff", "--name-only", "--no-renames", "--relative", "-z", *arguments).split("\0")[:-1]
