import json

import pytest

from comite.core.splits import stratified_folds
from comite.errors import ComiteError
from comite.study.artifacts import read_metrics, read_parquet
from comite.study.hashes import file_hash
from comite.study.lineage import trace, trace_at


def test_a_figure_leads_back_to_its_raw_files(original):
    chain = json.loads(original.comite("lineage", "one", "proposed", "--json"))
    assert chain["accuracy"] == read_metrics(original.root)["tiny"]["one"]["proposed"]
    stages = [step["stage"] for step in chain["steps"]]
    assert stages == ["evaluate@proposed", "tune", "pools", "folds", "normalise", "validate", "ingest"]
    raw = ("data/raw/one.csv", "expectations/one.yaml")
    assert chain["raw"] == {path: file_hash(original / path) for path in raw}
    assert chain["validation"]["success"]
    assert "numba" in chain["steps"][0]["libraries"]

    text = original.comite("lineage", "one", "proposed")
    assert text.startswith(f"proposed on one: {chain['accuracy']:.2f}%")
    assert f"{chain['raw'][raw[0]]}  {raw[0]}" in text


def test_the_seeds_shown_give_the_folds_used(original):
    labels = read_parquet(original / "data/ingested/two.parquet")["class"].cat.codes.to_numpy()
    seeds = trace(original.root, "two", "bagging")["seeds"]["folds"]
    folds = read_parquet(original / "data/folds/tiny/two.parquet")
    assert [stratified_folds(labels, 3, seed).tolist() for seed in seeds] == folds.T.to_numpy().tolist()


def test_a_stage_that_a_method_does_not_use_is_left_out(original):
    assert "tune" not in [step["stage"] for step in trace(original.root, "one", "epr-cg")["steps"]]


def test_an_earlier_revision_keeps_its_own_chain(finished):
    then = trace(finished.root, "one", "epr-cg")
    finished.set("evaluate.epr.tiny.size", 1)
    finished.dvc("repro", "evaluate@epr")
    with pytest.raises(ComiteError, match="The report was not made from the present"):
        trace(finished.root, "one", "epr-cg")
    finished.commit()
    assert json.loads(finished.comite("lineage", "one", "epr-cg", "--rev", "HEAD~", "--json")) == {
        "revision": "HEAD~",
        **then,
    }
    for revision in ("HEAD~2", "no-such-branch"):
        with pytest.raises(ComiteError, match=f"Cannot read the results of '{revision}'"):
            trace_at(finished.root, revision, "one", "epr-cg")


def test_a_revision_whose_results_are_nowhere_is_refused(original, tmp_path):
    with pytest.raises(ComiteError, match="results in DVC's cache or on the remote"):
        trace_at(original.clone(tmp_path / "clone").root, "HEAD", "one", "proposed")


def test_a_half_finished_run_has_no_lineage(finished):
    finished.add_base("one", seed=1)
    finished.dvc("repro", "ingest")
    with pytest.raises(ComiteError, match=r"saw different versions of data/ingested/one\.parquet"):
        trace(finished.root, "one", "proposed")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (("onne", "proposed"), "has no base 'onne'; did you mean 'one'?"),
        (("one", "svm"), "one has no figure for 'svm'; choose from: proposed, "),
        (("one", "proposed", "tiy"), "has no study 'tiy'; did you mean 'tiny'?"),
    ],
)
def test_an_unknown_name_is_refused(original, question, message):
    with pytest.raises(ComiteError) as refusal:
        trace(original.root, *question)
    assert message in str(refusal.value)
