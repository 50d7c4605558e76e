"""`comite add`, in scratch projects with real Git and DVC."""

import sys
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
import yaml
from ruamel.yaml import YAML
from typer.testing import CliRunner

from comite.cli.commands import app
from comite.errors import ComiteError
from comite.operations.adding import add_table, tidy
from comite.operations.editing import with_base
from comite.tables.load import ingest_table
from comite.tables.spec import OPEN_PREAMBLE, TableSpec
from tests.operations.processes import sh, wait_until
from tests.operations.servers import own_api, schedule
from tests.operations.studies import commit, publish, tiny_study
from tests.pipeline.projects import CHECKOUT, jobs_computed, make_project
from tests.tables.made_up import days, full_names, visits
from tests.tables.samples import people, write

CLEAN = people().assign(id=range(40)).to_csv(index=False)
LONGER = people(50).assign(id=range(50)).to_csv(index=False)


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "project", bases=("one",))


def add(project, content, file="My Table.csv", options=None, **choices):
    path = write(project.root.parent, content, file)
    return add_table(project.root, path, {"target": "outcome", **(options or {})}, study="tiny", **choices)[0]


def state(project):
    files = [path for path in project.root.rglob("*") if path.is_file()]
    return {path: path.read_bytes() for path in files if not {".git", ".dvc"} & set(path.parts)}


def test_the_command_versions_a_table_and_only_it_is_computed(project, capfd):
    project.stages("ingest", "validate")
    path = write(project.root.parent, CLEAN, "Meus dados; $(São).CSV")
    output = project.comite("add", str(path), "--target", "Outcome ", "--study", "tiny")
    for told in ("40 rows, 4 attributes", "'city' (3 values)", "3 classes", "'id': an identifier"):
        assert told in output
    assert (project / "data/raw/own/meus-dados-sao.csv").read_bytes() == path.read_bytes()
    project.commit()
    assert project.git("ls-files", "data/raw/own").split() == [
        "data/raw/own/.gitignore",
        "data/raw/own/meus-dados-sao.csv.dvc",
    ]
    capfd.readouterr()
    project.stages("ingest", "validate")
    assert {base for _, base in jobs_computed("".join(capfd.readouterr()))} == {"meus-dados-sao"}
    base = pd.read_parquet(project / "data/ingested/meus-dados-sao.parquet")
    assert list(base) == ["city", "age", "income", "score", "class"]


@pytest.mark.parametrize(
    ("content", "choices", "cause"),
    [
        (CLEAN.replace("outcome", "result"), {}, "no column"),
        (CLEAN, {"name": "../up"}, "cannot name a base"),
        (CLEAN, {"name": "one"}, "did not come from"),
        (CLEAN, {"options": {"separator": "ab"}}, "one character"),
    ],
    ids=["target", "path", "taken", "separator"],
)
def test_a_refused_file_changes_nothing(project, content, choices, cause):
    before = state(project)
    with pytest.raises(ComiteError, match=cause):
        add(project, content, **choices)
    assert state(project) == before


def test_a_failure_of_dvc_changes_nothing(project):
    (project / ".gitignore").write_text("/data/raw/own\n")
    before = state(project)
    with pytest.raises(ComiteError, match="git-ignored"):
        add(project, CLEAN)
    assert state(project) == before


def test_a_bundled_bases_name_is_left_to_it(project):
    assert add(project, CLEAN, "one.csv") == "own-one"


def test_new_data_keeps_edited_expectations_unless_replaced(project):
    add(project, CLEAN, options={"drop": ["age"], "keep": ["id"]})
    before = state(project)
    add(project, CLEAN)
    with pytest.raises(ComiteError, match="--update"):
        add(project, LONGER)
    with pytest.raises(ComiteError, match="expected at least 40 rows, found 39"):
        add(project, CLEAN.rsplit("\n", 2)[0], update=True)
    assert state(project) == before

    suite = project / "expectations/my-table.yaml"
    edited = "rows: [40, null]\nclasses: {yes: [1, 99], no: [1, 99], maybe: [1, 99]}\nexact_columns: false\n"
    suite.write_text(edited := edited + "attributes: {id: {type: numeric}}\n")
    add(project, LONGER, update=True)
    assert (suite.read_text(), project.params()["ingest"]["my-table"]["drop"]) == (edited, ["age"])

    add(project, LONGER, "My Table.txt", replace=True)
    assert "rows: [50, null]" in suite.read_text()
    assert project.params()["ingest"]["my-table"]["id"] == "id"
    assert sorted(path.name for path in (project / "data/raw/own").glob("my*")) == [
        "my-table.txt",
        "my-table.txt.dvc",
    ]


@pytest.mark.slow
def test_a_table_may_grow_and_the_hint_to_keep_a_column_works(project):
    add(project, people(400).head(300).assign(id=range(300)).to_csv(index=False))
    grown = people(400).assign(id=range(400)).to_csv(index=False)
    add(project, grown, update=True)
    command = [
        "add",
        str(write(project.root, grown, "My Table.csv")),
        "--target",
        "outcome",
        "--study",
        "tiny",
    ]
    told = project.comite(*command, "--replace")
    assert "To undo: --keep id" in told
    assert "Git now ignores My Table.csv" in told
    told = project.comite(*command, "--keep", "id")
    assert "5 attributes" in told and "Git now" not in told


def test_each_choice_is_told_written_and_undone_by_its_option(project):
    table = visits().assign(seen=days(160), refund=lambda t: t.x.where(t.outcome == "yes"))
    content = table.to_csv(index=False)

    def entry(**options):
        add(project, content, options=options)
        return project.params()["ingest"]["my-table"]

    first = entry()
    assert (first["group"], first["time"], first["drop"]) == ("patient_id", "seen", ["refund"])
    assert entry() == first
    suite = project / "expectations/my-table.yaml"
    suite.write_text(suite.read_text() + "# mine\n")
    assert (
        entry(group="none", time="none", keep=["REFUND"]).items()
        >= {"group": "none", "time": "none", "keep": ["refund"], "drop": ["patient_id"]}.items()
    )
    assert "refund:" in suite.read_text() and "# mine" in suite.read_text()
    assert "keep" not in entry(drop=["refund"])
    assert "refund:" not in suite.read_text()
    project.stages("ingest", "validate")


@pytest.mark.slow
def test_a_rare_class_sets_the_goal_and_costs_replace_it(project):
    table = people(300).assign(outcome=["<=bad"] * 20 + ["good"] * 280).sample(frac=1, random_state=0)
    path = write(project.root.parent, table.to_csv(index=False))
    command = ["add", str(path), "--target", "outcome", "--study", "tiny"]
    assert "To undo: --metric accuracy" in project.comite(*command)
    assert project.params()["ingest"]["table"].items() >= {"metric": "roc-auc", "positive": "<=bad"}.items()
    project.comite(*command, "--cost", "<=BAD=5")
    entry = project.params()["ingest"]["table"]
    assert (entry["metric"], entry["costs"]) == ("cost", {"<=bad": 5})
    for options, cause in (
        ({"metric": "auk"}, "no metric"),
        ({"positive": "x"}, "no class"),
        ({"recall": 2}, "recall"),
    ):
        with pytest.raises(ComiteError, match=cause):
            add(project, CLEAN, options=options)


def test_appended_rows_may_bring_a_category_but_a_column_may_not_be_coded_anew(project):
    table = people(100)
    add(project, table.head(90).to_csv(index=False))
    with pytest.raises(ComiteError, match="column 'city'"):
        add(project, table.replace("Maceió", "MCZ").to_csv(index=False), update=True)
    table.loc[97:, "city"] = "Olinda"
    add(project, table.to_csv(index=False), update=True)
    assert "Olinda" not in (project / "expectations/my-table.yaml").read_text()
    project.stages("ingest", "validate")


def keel(rows):
    lines = [f"{x:.3f}, {'ab'[int(x > 0)]}" for x in rows]
    return "@relation r\n@attribute x real\n@attribute outcome {a, b}\n@data\n" + "\n".join(lines) + "\n"


def test_keels_files_give_the_folds(project):
    parts = np.random.default_rng(0).normal(size=(3, 10))
    for fold, rows in enumerate(parts, 1):
        write(project.root.parent, keel(rows), f"Toy-3-{fold}tst.dat")
    with pytest.raises(ComiteError, match="not the other folds' test rows"):
        add(project, keel(parts[1]), "Toy-3-1tra.dat")
    assert add(project, keel(parts[1:].ravel()), "Toy-3-1tra.dat") == "toy"
    spec = TableSpec(**project.params()["ingest"]["toy"])
    assert (spec.file, spec.fold) == ("data/raw/own/toy-3-1tst.dat", "keel")
    assert all(file.with_suffix(".dat.dvc").exists() for file in spec.files(project.root))
    base, roles = ingest_table(spec, project.root, infer=True)
    assert base.x.tolist() == parts.ravel().round(3).tolist()
    assert roles.codes.to_dict("list") == {"fold": [0] * 10 + [1] * 10 + [2] * 10}


PATIENTS = (
    visits()
    .drop(columns="patient_id")
    .assign(
        name=np.repeat(full_names(40), 4),
        email=[f"p{n // 4}@example.org" for n in range(160)],
        diagnosis=["Kuru"] + ["flu", "cold", "flu"] * 53,
        pay=[7654321.0, *range(1000, 160_000, 1000)],
    )
)
PRIVATE = [*PATIENTS.name, *PATIENTS.email, "Kuru", "7654321"]


def private_values_staged(project):
    project.git("add", "--all")
    staged = project.git("diff", "--cached", "--text", "--unified=0")
    added = "\n".join(line for line in staged.splitlines() if line.startswith("+"))
    return [value for value in PRIVATE if value in added]


@pytest.mark.parametrize("options", ["", "--group none --keep name --keep email", "--target diagnosis"])
def test_nothing_private_is_staged(project, options):
    original = write(project.root, PATIENTS.to_csv(index=False), "[my] patients*.csv")

    def command(more=""):
        arguments = ["add", str(original), *f"--study tiny --target outcome {options} {more}".split()]
        with chdir(project.root):
            assert CliRunner().invoke(app, arguments, catch_exceptions=False).exit_code == 0

    with pytest.raises(ComiteError, match="no column"):
        command("--target absent")
    assert not private_values_staged(project)
    command()
    pd.concat([PATIENTS, PATIENTS.head(1).assign(x=0)]).to_csv(original, index=False)
    command("--update")
    project.stages("ingest", "validate")
    assert not private_values_staged(project)
    assert "my-patients.csv.dvc" in project.git("ls-files")


@pytest.mark.slow
def test_a_scheduled_push_commits_nothing_private_and_leaves_nothing_to_stage(tmp_path):
    project = tiny_study(tmp_path / "study")
    root = project.root
    sh(root, "dvc", "remote", "add", "--default", "team", tmp_path / "store")
    original = write(root, PATIENTS.to_csv(index=False), "patients.csv")
    project.comite("add", original, "--target", "outcome", "--study", "tiny")
    project.set("fit.patients.reasons", True)
    commit(root)
    teammate = publish(root)
    (root / "batches/patients").mkdir()
    PATIENTS.to_csv(root / "batches/patients" / f"{PATIENTS.email[0]}.csv", index=False)
    PATIENTS.assign(pay=PATIENTS.name).to_csv(root / "batches/patients/refused.csv", index=False)

    with schedule(root, api := own_api(root), "--push"):
        wait_until(lambda: api.runs("Completed", "Failed"))
        assert not api.runs("Failed")
    assert not private_values_staged(project)
    sh(teammate, "git", "pull")
    history = sh(teammate, "git", "log", "--patch", "--text")
    assert "Update the results" in history
    assert [value for value in PRIVATE if value in history] == []
    sh(teammate, "dvc", "pull")
    [scored] = (teammate / "data/scored/patients").glob("*.csv")
    assert PATIENTS.name[0] in scored.read_text()  # so the values did travel, but through DVC alone


KILLED = """
import os, signal, sys
from dvc.repo import Repo
from comite.cli.commands import app

Repo.add = lambda *_: os.kill(os.getpid(), getattr(signal, sys.argv[2]))
app(["add", sys.argv[1], "--target", "outcome", "--study", "tiny"])
"""


@pytest.mark.parametrize("signal", [pytest.param("SIGTERM", marks=pytest.mark.slow), "SIGKILL"])
def test_a_killed_add_shows_git_nothing_and_is_cleared_up(project, signal):
    original = write(project.root, PATIENTS.to_csv(index=False))
    project.run(sys.executable, "-c", KILLED, original, signal, ok=False)
    assert not private_values_staged(project)
    assert (project / "data/raw/own/table.csv").exists() == (signal == "SIGKILL")
    assert tidy(project.root) == []
    files = [path for path in project.root.rglob("*") if path.is_file()]
    assert [path for path in files if b"p7@example.org" in path.read_bytes()] == [original]


def test_a_draft_that_lists_every_value_loses_the_private_ones(project):
    (project / "data/raw/old.csv").write_text(PATIENTS.to_csv(index=False))
    project.set("ingest.old", {"file": "data/raw/old.csv", "target": "outcome"})
    attributes = {
        name: {"type": "numeric"}
        if column.dtype == float
        else {"type": "nominal", "values": sorted(set(column))}
        for name, column in PATIENTS.drop(columns="outcome").items()
    }
    attributes["pay"]["range"] = [0, 23_000_000]
    suite = {"rows": [160, None], "classes": {"no": [1, None], "yes": [1, None]}, "attributes": attributes}
    path = project / "expectations/old.yaml"
    path.write_text(f"{OPEN_PREAMBLE}{yaml.safe_dump(suite, default_flow_style=None)}# mine\n")
    assert len(tidy(project.root)) == 4
    assert [value for value in PRIVATE if value in path.read_text()] == []
    assert "[cold, flu]" in path.read_text() and "# mine" in path.read_text()
    assert "range: [0, 30000000]" in path.read_text()
    assert tidy(project.root) == []
    project.stages("ingest", "validate")


ENTRY = {"file": "a.csv", "target": "no: #1", "drop": ["010", "${x}", "a, b", "1e3", "yes", "089", "é\n"]}


@pytest.mark.parametrize(
    "text",
    [
        "ingest: {}  # note\nfolds: {own: {bases: []}}\n",
        "ingest:  # note\nfolds:\n  own:\n    bases:\n    - a  # note\n    seed: 1",
        "ingest:\n    a:\n        file: é.csv  # note\n\n# note\nfolds:\n  own: {bases: [a,\n    b,]}\n",
        "ingest:\n  '2024':\n    drop:\n    - x\n  # note\n  b: {}\nfolds: {own: {bases: ['2024']}}\n",
    ],
)
def test_params_keep_their_comments_in_any_layout(text):
    edited = with_base(text, "2024", ENTRY, "own")
    params = YAML(typ="safe").load(edited)
    assert (params["ingest"]["2024"], params["folds"]["own"]["bases"][-1]) == (ENTRY, "2024")
    assert edited.count("# note") == text.count("# note")


def test_the_real_params_keep_their_words_and_comments():
    text = (CHECKOUT / "params.yaml").read_text(
        encoding="utf-8"
    ) + "odd: [True, 010, 1e-3, no, ~, null, 'a']\n"
    words = iter(with_base(text, "fresh", ENTRY, "own").replace("[fresh]", "[]").split())
    assert all(word in words for word in text.split())


def test_a_list_shared_by_two_studies_is_not_edited():
    with pytest.raises(ComiteError, match="anchors"):
        with_base("ingest: {}\nfolds: {a: {bases: &all []}, own: {bases: *all}}\n", "b", ENTRY, "own")
