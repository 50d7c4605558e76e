"""`comite add`, in scratch projects with real Git and DVC."""

import pandas as pd
import pytest
from ruamel.yaml import YAML

from comite.errors import ComiteError
from comite.operations.adding import add_table
from comite.operations.editing import with_base
from tests.pipeline.projects import CHECKOUT, jobs_computed, make_project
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
    (project / ".gitignore").write_text("*.dvc\n")
    before = state(project)
    with pytest.raises(ComiteError, match="git-ignored"):
        add(project, CLEAN)
    assert state(project) == before


def test_a_bundled_bases_name_is_left_to_it(project):
    assert add(project, CLEAN, "one.csv") == "own-one"


def test_new_data_keeps_edited_expectations_unless_replaced(project):
    add(project, CLEAN, options={"drop": ["age"]}, keep=("id",))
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
    assert "again with --replace --keep id" in told
    assert "Git does not ignore My Table.csv" in told
    (project / ".gitignore").write_text("/My*\n")
    told = project.comite(*command, "--replace", "--keep", "id")
    assert "Kept 'id'" in told and "Git does not" not in told


ENTRY = {"file": "a.csv", "target": "no: #1", "drop": ["010", "${x}", "a, b"]}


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


def test_only_two_lines_of_the_real_params_change():
    text = (CHECKOUT / "params.yaml").read_text(encoding="utf-8")
    assert len(set(with_base(text, "fresh", ENTRY, "own").splitlines()) - set(text.splitlines())) == 2


def test_a_list_shared_by_two_studies_is_not_edited():
    with pytest.raises(ComiteError, match="anchors"):
        with_base("ingest: {}\nfolds: {a: {bases: &all []}, own: {bases: *all}}\n", "b", ENTRY, "own")
