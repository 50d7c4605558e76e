"""`comite predict` on a small project that has been run."""

import json
import shutil
from contextlib import chdir

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from comite import Bagging
from comite.cli.commands import app
from comite.errors import ComiteError
from comite.study.hashes import file_hash
from comite.study.predicting import labelling, parts, plans

NEW = "name,x,y,colour\nAna,2.5,2.0,red\nJoão,-2.5,-2.0,blue\nRui,0.1,,green\n"


@pytest.fixture
def project(study):
    (study / "new.csv").write_text(NEW, encoding="utf-8")
    return study


def predict(project, *options, file="new.csv"):
    with chdir(project.root):
        result = CliRunner().invoke(app, ["predict", file, *options], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def answers(project, stem="new"):
    return pd.read_csv(project / f"{stem}.predictions.csv", keep_default_na=False)


def lineage(project):
    return json.loads((project / "new.predictions.lineage.json").read_text(encoding="utf-8"))


def test_git_takes_neither_the_new_rows_nor_their_labels(project):
    predict(project, "--output", "labels.csv")
    project.git("add", "--all")
    assert (project / "labels.csv").exists()
    assert not {"new.csv", "labels.csv"} & set(project.git("ls-files").split())


def test_the_winner_labels_the_file(project):
    predict(project)
    table = answers(project)
    assert list(table) == [
        "row",
        "line",
        "name",
        "predicted",
        "probability high",
        "probability low",
        "unusual",
    ]
    assert table["name"].tolist() == ["Ana", "João", "Rui"]
    assert table["line"].tolist() == [2, 3, 4]
    assert all(row[f"probability {row['predicted']}"] >= 0.5 for _, row in table.iterrows())
    answer = json.loads((project / "reports/answers.json").read_text())["tiny"]["one"]
    assert lineage(project)["method"] == answer["method"]
    assert lineage(project)["model"]["md5"] == file_hash(project / "models/one.comite")


def test_the_lineage_is_enough_to_fit_the_same_model(project):
    predict(project, "--method", "bagging")
    record = lineage(project)
    hashes = record["ingest"]["inputs"] | record["ingest"]["outputs"]
    hashes |= {record[side]["file"]: record[side]["md5"] for side in ("input", "output")}
    assert hashes == {path: file_hash(project / path) for path in hashes}
    base = pd.read_parquet(project / "data/ingested/one.parquet")
    model = Bagging(7, random_state=record["seed"]).fit(base.drop(columns="class"), base["class"])
    expected = model.predict_proba(pd.read_csv(project / "new.csv").drop(columns="name"))
    np.testing.assert_allclose(answers(project).filter(like="probability"), expected, rtol=1e-5)
    predict(project, "--method", "bagging")
    assert lineage(project) == record


def test_columns_are_matched_by_name_however_the_file_was_saved(project):
    text = "Colour;Y;name; X \r\nRed;2,0;Ana;2,5\r\nblue;-2,0;João;-2,5\r\ngreen;;Rui;0,1\r\n"
    (project / "excel.csv").write_bytes(text.encode("cp1252"))
    predict(project, "--method", "logistic")
    predict(project, "--method", "logistic", file="excel.csv")
    pd.testing.assert_frame_equal(answers(project, "excel"), answers(project))


@pytest.mark.parametrize(
    ("method", "words"),
    [
        ("proposed", ["of 6 members were chosen", "competence", "by position", "this row", "-2.5"]),
        ("epr-cg", ["members were chosen", "vote"]),
        ("c45", ["no members", "moved it most"]),
    ],
)
def test_a_row_is_explained(project, method, words):
    printed = predict(project, "--method", method, "--explain", "2")
    assert [
        word for word in [f"Row 2 is {answers(project)['predicted'][1]!r}", *words] if word not in printed
    ] == []


def test_unusual_values_are_answered_and_marked(project):
    (project / "new.csv").write_text("x,y,colour\n5000,1,pink\n1,1,red\n,1,red\n")
    printed = predict(project, "--explain", "1")
    assert "in 2 of 3 rows" in printed
    assert "Unusual for the base: 'x' (5000), 'colour' (pink)." in printed
    assert answers(project)["unusual"].tolist() == ["x; colour", "", "x"]


def test_text_stays_text_in_a_spreadsheet(project):
    (project / "new.csv").write_text("x,y,colour,=A1,predicted\n1,1,red,=1+1,@SUM(A1)\n2,2,red,-1,b\n")
    predict(project)
    table = answers(project)
    assert table["'=A1"].tolist() == ["'=1+1", "-1"]
    assert table["predicted (input)"].tolist() == ["'@SUM(A1)", "b"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("x,colour\n1,red\n2,red\n", [], "lacks these columns of the base: 'y'"),
        ("x,y,colour\n1,1,red\ntall,2,red\n", [], "tall"),
        ("x,y,colour\n1,1,red\ninf,2,red\n", [], "inf"),
        ("x,y,colour\n" + "5000,1,red\n" * 6, [], "No value of column 'x'"),
        ("x,y,colour\n" + "1,1,vermelho\n" * 6, [], "No value of column 'colour'"),
        ("x,y,colour\n", [], "rows"),
        ("x,y,colour\n1,1,red\n2,2,blue\n3", [], "ends in the middle of a row"),
        (NEW, ["--explain", "4"], "no row 4"),
        (NEW, ["--method", "oracle"], "no method 'oracle' that can predict"),
        (NEW, ["--method", "baging"], "did you mean 'bagging'"),
        (NEW, ["--base", "none"], "no base 'none'"),
        (NEW, ["--study", "none"], "no study 'none'"),
        (NEW, ["--separator", "ab"], "--separator"),
        (NEW, ["--output", "./new.csv"], "is the file to label"),
        (NEW, ["--output", "data/raw/one.csv"], "not as comite wrote it"),
        (NEW, ["--output", "new.xlsx"], "must end in .csv"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(project, text, options, message):
    (project / "new.csv").write_text(text, encoding="utf-8")
    before = project.hashes()
    with pytest.raises(ComiteError, match=message):
        predict(project, *options)
    assert [path.name for path in project.root.glob("new*")] == ["new.csv"]
    assert (project / "new.csv").read_text(encoding="utf-8") == text
    assert project.hashes() == before


def test_predictions_that_were_edited_are_kept(project):
    predict(project)
    project.append("new.predictions.csv", "a note\n")
    with pytest.raises(ComiteError, match="not as comite wrote it"):
        predict(project)


@pytest.mark.parametrize(
    "change",
    [
        lambda project: project.append("data/raw/one.csv", "1,1,red,high\n"),
        lambda project: project.append("data/ingested/one.parquet", "x"),
        lambda project: project.set("ingest.one.drop", ["y"]),
        lambda project: project.set("pools.tiny.bagged.n_members", 9),
        lambda project: (project.add_base("one", seed=1), project.stages("ingest", "validate")),
    ],
)
@pytest.mark.parametrize("is_stored", [True, False])
def test_results_that_are_out_of_date_are_refused(project, change, is_stored):
    if is_stored:
        project.set("fit.one.method", "bagging")
        project.stages("fit")
    change(project)
    with pytest.raises(ComiteError, match="`comite run`"):
        predict(project, "--method", "bagging")


def test_the_base_is_inferred_only_if_there_is_one_of_the_users(project):
    project.add_base("two")
    with pytest.raises(ComiteError, match="--base"):
        predict(project)
    project.set("folds.own", {"bases": ["one"], "repeats": 1, "folds": 2, "seed": 1, "enabled": False})
    project.set("evaluate.baselines.own", {"methods": ["adaboost"]})
    assert "adaboost (not evaluated in the study own) on all 200 rows of one" in predict(
        project, "--method", "adaboost"
    )


def test_the_model_alone_gives_the_same_predictions_without_fitting(project, monkeypatch):
    predict(project)
    expected = answers(project)
    for folder in ("data", "reports"):
        shutil.rmtree(project / folder)
    monkeypatch.delattr(plans.Plan, "fit")
    predict(project, "--explain", "1")
    pd.testing.assert_frame_equal(answers(project), expected)


def test_a_pin_that_has_not_been_run_is_refused(project):
    project.set("fit.one.method", "c45")
    with pytest.raises(ComiteError, match="`comite run`"):
        predict(project)


def test_labels_in_the_file_are_scored(project):
    (project / "new.csv").write_text(
        "x,y,colour,Level\n3,3,red,High\n-3,-3,red,high\n1,1,red,\n2,2,red,odd\n"
    )
    printed = predict(project)
    assert "accuracy is 50.0% on 2 labelled rows" in printed
    assert "leaves out 1 row" in printed


def test_reasons_become_columns(project):
    predict(project, "--reasons")
    first = answers(project).iloc[0]
    assert {first["reason 1"][:10], first["reason 2"][:10]} == {"x = 2.5 (+", "y = 2 (+0."}


def test_each_row_is_answered_and_long_keys_stay_exact(project):
    keys = [2**62 + 1, 2**62 + 2, 2**62 + 3]
    rows = pd.DataFrame({"key": keys, "x": [1, None, 2], "y": [1, None, 2], "colour": ["red", None, "Total"]})
    rows.to_parquet(project / "typed.parquet")
    rows.to_csv(project / "text.csv", index=False)
    for file in ("typed.parquet", "text.csv"):
        predict(project, file=file)
        assert answers(project, file.partition(".")[0])["key"].tolist() == keys


@pytest.mark.parametrize("form", ["csv", "cp1252", "titled", "parquet"])
def test_a_file_read_in_parts_gives_what_it_would_whole(project, monkeypatch, form):
    rows = pd.read_csv(project / "data/raw/one.csv")
    rows.insert(0, "note", [f'said "{n}",\nthen left' if n % 3 else "São João" for n in range(len(rows))])
    if form == "parquet":
        rows.to_parquet(project / "new.csv")
    else:
        title = "Patients of May\n\n" * (form == "titled")
        text = title + rows.to_csv(index=False)
        (project / "new.csv").write_bytes(text.encode("cp1252" if form == "cp1252" else "utf-8"))
    predict(project)
    whole, result = answers(project), lineage(project)["result"]
    monkeypatch.setattr(parts, "PART_BYTES", 1500)
    monkeypatch.setattr(parts, "PART_CELLS", 300)
    read = []
    monkeypatch.setattr(parts, "read_like", lambda *given, own=parts.read_like: read.append(1) or own(*given))
    predict(project)
    assert len(read) > 3 or form == "titled"
    pd.testing.assert_frame_equal(answers(project), whole)
    assert lineage(project)["result"] == result


@pytest.mark.parametrize(("encoding", "word"), [("gbk", "男"), ("cp1251", "ж"), ("cp1250", "Gdańsk")])
def test_a_file_is_read_with_the_options_of_its_base(project, monkeypatch, encoding, word):
    def given_at_add(*arguments, own=labelling.open_model):
        model = own(*arguments)
        model.lineage["reading"] |= {"encoding": encoding, "decimal": ","}
        return model

    monkeypatch.setattr(labelling, "open_model", given_at_add)
    monkeypatch.setattr(labelling, "check_current", lambda *_: None)
    for saved_in in (encoding, "utf-8"):
        (project / "new.csv").write_bytes(f"name;x;y;colour\n{word};1,234;1,500;red\n".encode(saved_in))
        assert "its base's options: decimal" in predict(project)
        assert answers(project)[["name", "unusual"]].to_numpy().tolist() == [[word, ""]]
