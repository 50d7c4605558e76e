import json
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from comite.errors import ComiteError
from comite.operations import sharing
from comite.operations.credentials import without_secrets
from comite.operations.remotes import secure_remotes
from comite.operations.stages import dvc_repo, up_to_date
from tests.operations.processes import environment, free_port, listening, running, sh, wait_until
from tests.operations.studies import commit, publish, put_under_dvc, reproduce, toy_study
from tests.pipeline.projects import CHECKOUT, Project, jobs_computed

KEYS = {"access_key_id": "test-id", "secret_access_key": "test-secret"}


def add_remote(root, **settings):
    with dvc_repo(root) as repo, repo.config.edit() as config:
        config["core"]["remote"] = "team"
        config["remote"]["team"] = settings


def compute(root):
    return [reproduce(root, stage) for stage in ("count", "report")]


@pytest.fixture
def team(tmp_path, monkeypatch):
    """Two clones of a toy study whose results are in a folder remote, with verification forgotten."""
    for key, value in environment().items():
        monkeypatch.setenv(key, value)
    root = toy_study(tmp_path / "study")
    add_remote(root, url=str(tmp_path / "store"))
    compute(root)
    with dvc_repo(root) as repo:
        repo.push()
    commit(root)
    return root, publish(root)


def test_credentials_leave_the_file_that_git_tracks(tmp_path):
    root = toy_study(tmp_path / "study")
    add_remote(root, url="s3://bucket", **KEYS)
    assert len(secure_remotes(root)) == 2 and secure_remotes(root) == []
    commit(root)
    assert "test-secret" not in sh(root, "git", "log", "--patch", "--", ".dvc")
    with dvc_repo(root) as repo:
        assert repo.config["remote"]["team"].items() >= {**KEYS, "verify": True}.items()


@pytest.mark.parametrize(
    ("section", "key", "value", "shared"),
    [
        ('remote "team"', "url", "https://me:hunter2@example.invalid/x", "https://example.invalid/x"),
        ('remote "team"', "url", "https://hunter2@example.invalid/x", "https://example.invalid/x"),
        ('remote "team"', "url", "ssh://me:hunter2@/+@example.invalid:22/x", "ssh://me@example.invalid:22/x"),
        ('remote "team"', "url", "https://example.invalid/x?sv=1&sig=hunter2", "https://example.invalid/x"),
        (
            'db "sales"',
            "url",
            "postgresql://me:hunter2@example.invalid/x",
            "postgresql://me@example.invalid/x",
        ),
        ('db "sales"', "password", "hunter2", ""),
        ("studio", "token", "hunter2", ""),
    ],
)
def test_a_secret_anywhere_in_the_config_is_never_committed(tmp_path, section, key, value, shared):
    root = toy_study(tmp_path / "study")
    with (root / ".dvc/config").open("a") as config:
        config.write(f"['{section}']\n    {key} = {value}\n")
    sh(root, "git", "add", "--all")
    assert "hunter2" not in " ".join(secure_remotes(root)) and secure_remotes(root) == []
    assert "hunter2" not in sh(root, "git", "diff", "--cached")
    assert shared in (root / ".dvc/config").read_text() and value in (root / ".dvc/config.local").read_text()


@pytest.mark.parametrize(
    "url", ["ssh://me@host:22/a@b", "s3://bucket/a@b", "/mnt/a:b@c?key=1", "azure://a@b/c"]
)
def test_an_address_with_no_secret_stays(url):
    assert without_secrets(url) == url


@pytest.mark.parametrize("link", ["hardlink", "symlink"])
def test_a_table_edited_through_its_link_to_the_cache_is_kept(tmp_path, link):
    root = toy_study(tmp_path / "study")
    with dvc_repo(root) as repo, repo.config.edit() as config:
        config["cache"]["type"] = link
    put_under_dvc(root, "data/raw/one.csv")
    table = root / "data/raw/one.csv"
    table.chmod(0o644)
    Project(root).append("data/raw/one.csv", "1,1,red,low\n")
    edited = table.read_bytes()
    add_remote(root, url=str(tmp_path / "store"))
    assert "stays as it is" in secure_remotes(root)[0]
    assert reproduce(root, "data/raw/one.csv.dvc") and table.read_bytes() == edited


def test_a_corrupt_object_is_thrown_out_even_if_it_came_in_unverified(team, tmp_path):
    _, clone = team
    (stored,) = (tmp_path / "store").glob("files/md5/*/*")
    stored.chmod(0o644)
    stored.write_text(stored.read_text().replace("46", "99"))
    stored.chmod(0o444)  # DVC trusts a read-only object
    sharing.pull_data(clone, new_commits=False)
    assert "99" in (clone / "table.md").read_text()
    assert "Moved table.md, which was corrupt" in secure_remotes(clone)[0]
    sharing.pull_data(clone, new_commits=False)
    assert not (clone / "table.md").exists() and not up_to_date(clone)
    compute(clone)
    assert "46" in (clone / "table.md").read_text()


def test_a_push_that_loses_a_race_is_undone_and_the_next_run_catches_up(team):
    root, clone = team
    for changed in (root / "count.sh", clone / "versions.json"):
        changed.write_text(changed.read_text() + "\n")
        compute(changed.parent)
    with pytest.raises(ComiteError, match=r"Commit count\.sh first"):
        sharing.push_results(root)
    commit(root)
    sharing.push_results(root)
    with pytest.raises(ConnectionError, match="git push failed"):
        sharing.push_results(clone)
    assert sharing.pull_commits(clone)
    compute(clone)
    sharing.push_results(clone)
    assert sh(clone, "git", "status", "--short", "--branch") == "## main...origin/main\n"


def test_a_pull_never_overwrites_an_edit(team):
    root, clone = team
    for folder, rows in ((root, 50), (clone, 60)):
        Project(folder).add_base("one", rows)
        compute(folder)
    commit(root)
    sh(root, "git", "push")
    before = Project(clone).hashes()
    with pytest.raises(ComiteError, match=r"one\.csv"):
        sharing.pull_commits(clone)
    assert Project(clone).hashes() == before


@contextmanager
def folder_remote(folder):
    yield str(folder), {}, {}


@contextmanager
def s3_remote(folder):
    if not (weed := shutil.which("weed") or shutil.which(CHECKOUT / ".tools/seaweedfs/bin/weed")):
        pytest.skip("needs SeaweedFS: micromamba create -p .tools/seaweedfs -c conda-forge seaweedfs")
    import s3fs

    folder.mkdir()
    credentials = [{"accessKey": KEYS["access_key_id"], "secretKey": KEYS["secret_access_key"]}]
    user = {"name": "test", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    ports = {
        f"{part}.port{kind}": free_port()
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    }
    options = [f"-{name}={port}" for name, port in ports.items()]
    options += ["-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false", "-s3.port.iceberg=0"]
    options += ["-dir=.", "-s3", "-s3.config=s3.json", "-master.volumeSizeLimitMB=16", "-volume.max=32"]
    with running(folder, folder / "log", weed, "server", *options):
        wait_until(lambda: listening(ports["s3.port"]))
        address = f"http://127.0.0.1:{ports['s3.port']}"
        s3fs.S3FileSystem(key="test-id", secret="test-secret", endpoint_url=address).mkdir("study")
        yield "s3://study/dvc", {"endpointurl": address}, KEYS


@pytest.mark.slow
@pytest.mark.parametrize("remote", [folder_remote, s3_remote])
def test_a_teammate_pulls_audits_and_recomputes_only_what_they_change(tmp_path, finished, remote):
    root: Path = finished.copy(tmp_path / "study").root
    with remote(tmp_path / "store") as (url, settings, keys):
        add_remote(root, url=url, **settings, **keys)
        put_under_dvc(root, "data/raw/two.csv")
        assert "Turned on verification" in sh(root, "comite", "run")
        sh(root, "dvc", "push")
        commit(root)
        teammate = Project(publish(root))
        assert "test-secret" not in sh(teammate.root, "git", "log", "--patch")
        for key, value in keys.items():
            sh(teammate.root, "dvc", "remote", "modify", "--local", "team", key, value)
        sh(teammate.root, "dvc", "pull")

    assert teammate.hashes() == Project(root).hashes()
    sh(teammate.root, "comite", "audit")
    assert "Everything is up to date" in sh(teammate.root, "comite", "run")
    if remote is folder_remote:
        teammate.set("evaluate.epr.tiny.size", 5)
        stages = {stage for stage, _ in jobs_computed(sh(teammate.root, "comite", "run"))}
        assert stages - {"methods", "fit", "score"} == {"evaluate@epr", "report"}
    else:
        teammate.add_base("two", rows=60)
        jobs = {job for stage, job in jobs_computed(sh(teammate.root, "comite", "run")) if stage != "report"}
        assert {job for job in jobs if "two" not in job} <= {"(summary)", "(absent)"}
        assert {"two", "tiny/two"} <= jobs
