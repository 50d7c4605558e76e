import json

import pytest

from comite.errors import ComiteError
from comite.operations import sharing, upgrade
from comite.operations.merging import load, merge_yaml
from comite.operations.template import generated_files
from comite.study.params import load_params
from tests.operations.processes import environment, sh
from tests.operations.studies import commit, publish
from tests.pipeline.projects import CHECKOUT, Project

FIRST = json.loads(upgrade.FIRST_RECORD.read_text())
MINE = """\
  # Counts for the newsletter
  mine:
    foreach: [a, b]
    do:
      cmd: wc -l reports/metrics.json > ${item}.txt
      deps: [reports/metrics.json]
      outs:
        - ${item}.txt: *kept

"""


@pytest.fixture
def old(tmp_path):
    """The generated files of the first release."""
    root = tmp_path / "study"
    for name, text in FIRST.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    (root / "params.yaml").write_bytes((CHECKOUT / "params.yaml").read_bytes())
    return root


def edit(path, before, after):
    assert before in path.read_text()
    path.write_text(path.read_text().replace(before, after, 1))


def contents(root):
    return {file: file.read_bytes() for file in root.rglob("*") if file.is_file()}


def next_release(monkeypatch, name, before, after):
    files = generated_files()
    assert before in files[name]
    monkeypatch.setattr(
        upgrade, "generated_files", lambda: files | {name: files[name].replace(before, after, 1)}
    )


def test_generated_files_are_replaced_once_and_it_says_so(old, capsys):
    (old / "flows/study.py").write_bytes(FIRST["flows/study.py"].replace("\n", "\r\n").encode())
    upgrade.upgrade(old)
    assert {name: (old / name).read_bytes() for name in generated_files()} == generated_files()
    assert "flows/study.py: replaced" in capsys.readouterr().out and not list(old.rglob("*.before-upgrade"))
    before = contents(old)
    upgrade.upgrade(old)
    assert contents(old) == before and capsys.readouterr().out == ""


def test_a_users_additions_are_carried_over(old):
    edit(old / "dvc.yaml", "plots:\n  - reports", f"{MINE}plots:\n  - a.txt\n  - reports")
    edit(old / "prefect.yaml", "0 3 * * *", "0 5 * * 1")
    edit(old / ".gitignore", "uv.lock\n", "/notes\n")
    mine = load((old / "dvc.yaml").read_bytes())["stages"]["mine"]
    upgrade.upgrade(old)
    pipeline, new = load((old / "dvc.yaml").read_bytes()), load(generated_files()["dvc.yaml"])
    assert pipeline["stages"] == new["stages"] | {"mine": mine} and "a.txt" in pipeline["plots"]
    assert any("newsletter" in file.read_text() for file in old.glob("dvc.yaml*"))
    assert "0 5 * * 1" in (old / "prefect.yaml").read_text()
    ignored = set((old / ".gitignore").read_text().splitlines())
    assert ignored == set(generated_files()[".gitignore"].decode().splitlines()) - {"uv.lock"} | {"/notes"}


def test_an_edit_that_cannot_be_carried_over_is_kept_beside_and_named(old, capsys):
    edit(
        old / "flows/study.py", "    return Completed()\n\n", "    print('done')\n    return Completed()\n\n"
    )
    (old / "flows/study.py.before-upgrade").write_text("earlier")
    edited = (old / "flows/study.py").read_bytes()
    upgrade.upgrade(old)
    assert (old / "flows/study.py").read_bytes() == generated_files()["flows/study.py"]
    assert (old / "flows/study.py.before-upgrade-2").read_bytes() == edited
    assert (old / "flows/study.py.before-upgrade").read_text() == "earlier"
    assert (
        "without your edits. Your version is now flows/study.py.before-upgrade-2" in capsys.readouterr().out
    )


def test_a_later_release_merges_into_an_edited_flow(old, monkeypatch):
    upgrade.upgrade(old)
    Project(old).append("flows/study.py", "\n\nMINE = 1\n")
    (old / "prefect.yaml").unlink()
    next_release(monkeypatch, "flows/study.py", b"The Prefect flow", b"The newer flow")
    upgrade.upgrade(old)
    flow = (old / "flows/study.py").read_text()
    assert "The newer flow" in flow and "MINE = 1" in flow and not (old / "prefect.yaml").exists()


@pytest.mark.parametrize("clash", ["stage", "files"])
def test_it_stops_before_it_would_take_over_a_users_stage_or_folder(old, monkeypatch, clash):
    stage = b"stages:\n  plot: {cmd: exec sh .dvc/stage.sh plot, outs: [pictures]}\n"
    next_release(monkeypatch, "dvc.yaml", b"stages:\n", stage)
    if clash == "stage":
        edit(old / "dvc.yaml", "stages:\n", "stages:\n  plot: {cmd: python plot.py}\n")
    else:
        (old / "pictures").mkdir()
        (old / "pictures/mine.png").touch()
    before = contents(old)
    with pytest.raises(ComiteError, match="Rename yours" if clash == "stage" else "pictures, where you have"):
        upgrade.upgrade(old)
    assert contents(old) == before


@pytest.mark.parametrize("listed", ["bagging, random-forest, adaboost", "bagging"])
def test_the_study_own_gains_the_new_baselines_unless_the_user_chose_its_own(old, capsys, listed):
    chosen = f"own: {{methods: [{listed}]}}"
    edit(
        old / "params.yaml",
        "own: {methods: [majority, logistic, bagging, random-forest, adaboost, histogram-boosting]}",
        chosen,
    )
    upgrade.upgrade(old)
    gained = "logistic" in load_params(old).listed("own")
    assert gained == ("adaboost" in listed) == ("added majority, logistic" in capsys.readouterr().out)
    assert "`comite add` puts your tables here" in (old / "params.yaml").read_text()


def test_its_own_results_do_not_stop_a_second_upgrade_after_git_went_back(old):
    upgrade.upgrade(old)
    (old / "models").mkdir()
    (old / "models/iris.comite").touch()
    (old / "dvc.yaml").write_text(FIRST["dvc.yaml"])
    upgrade.upgrade(old)
    assert (old / "dvc.yaml").read_bytes() == generated_files()["dvc.yaml"]


def test_a_checkout_is_left_alone(old):
    (old / "src/comite").mkdir(parents=True)
    before = contents(old)
    upgrade.upgrade(old)
    assert contents(old) == before


@pytest.mark.parametrize(
    ("old", "user", "new", "merged", "lost"),
    [
        ("a: [x, y]", "a: [x, z]", "a: [w, x, y]", "a: [w, x, z]", ""),
        ("a: 1", "a: 2", "a: 3", "a: 3", "your changes to a"),
        ("{a: 1, b: 1}", "{a: 1, b: 2}", "a: 1", "a: 1", "your changes to b"),
        ("a: 1", "a: 1 # why", "a: 2", "a: 2", "your comments"),
        (
            "d: [{name: n, at: 3}]",
            "d: [{name: n, at: 5}]",
            "d: [{name: n, at: 3, x: 1}]",
            "d: [{name: n, at: 5, x: 1}]",
            "",
        ),
        (
            "{a: &k {p: 1}, b: *k}",
            "{a: {p: 1}, b: {p: 2}}",
            "{a: &k {p: 1}, b: *k, c: 1}",
            "{a: {p: 1}, b: {p: 2}, c: 1}",
            "",
        ),
    ],
)
def test_yaml_merges_by_key(old, user, new, merged, lost):
    result = merge_yaml(*(f"{text}\n".encode() for text in (old, user, new)))
    assert (load(result.content), result.lost) == (load(merged.encode()), lost)


def test_a_scheduled_clone_can_pull_a_teammates_upgrade_over_its_own(old, monkeypatch):
    for key, value in environment().items():
        monkeypatch.setenv(key, value)
    sh(old, "git", "init", "--quiet", "--initial-branch=main")
    commit(old)
    clone = publish(old)
    for root in (old, clone):
        upgrade.upgrade(root)
    Project(old).append("flows/study.py", "# edited\n")
    assert "flows/study.py" in set(upgrade.uncommitted_upgrade(clone)) - set(upgrade.uncommitted_upgrade(old))
    commit(old)
    sh(old, "git", "push", "--quiet")
    assert sharing.pull_commits(clone)
    assert sh(clone, "git", "status", "--short") == ""
