import pytest
from dvc.utils.serialize import load_yaml

from comite.errors import ComiteError
from comite.study.params import load_params
from comite.study.project import find_root
from comite.yaml_files import read_yaml
from tests.pipeline.projects import CHECKOUT, make_project


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path)


def test_the_repository_defaults_are_the_dissertation_values():
    params = load_params(CHECKOUT)
    assert params.studies()[:2] == ["dissertation", "pruning"]
    assert params.pools["own"] == params.pools["dissertation"]
    assert params.tune["pruning"] == params.tune["dissertation"]
    assert params.evaluate["proposed"]["own"] == params.evaluate["proposed"]["dissertation"]


def test_a_new_study_takes_two_lines(project):
    project.set("folds.mine", {"bases": ["one"]})
    project.set("evaluate.baselines.mine", {"methods": ["c45"]})
    params = load_params(project.root)
    assert (params.folds["mine"].repeats, params.listed("mine")) == (None, {"c45": "baselines"})
    assert params.pools["mine"].bagged is None


def test_a_bare_key_means_the_defaults(project):
    for key in ("pools.tiny.bagged", "evaluate.auto", "report", "tune.tiny"):
        project.set(key, None)
    params = load_params(project.root)
    assert (params.pools["tiny"].bagged.n_members, params.report.alpha) == (36, 0.05)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("folds.tiny.repeat", 2, "folds.tiny: unknown key 'repeat'; did you mean 'repeats'?"),
        ("extra", 1, "params.yaml: unknown key 'extra'"),
        ("ingest.one.targt", "x", "ingest.one.targt is an unknown key; did you mean 'target'?"),
        ("ingest.one.file", ..., "ingest.one.file is missing"),
        ("evaluate.auto", ..., "evaluate.auto is missing"),
        ("folds.tiny.folds", 1, "folds.tiny.folds should be greater than or equal to 2, not 1"),
        ("folds.tiny.repeats", 10**9, "folds.tiny.repeats should be less than or equal to 1000"),
        ("folds.tiny.repeats", True, "folds.tiny.repeats should be a valid integer"),
        ("folds.tiny.enabled", "no", "folds.tiny.enabled should be a valid boolean, not 'no'"),
        ("folds.tiny.bases", "one", "folds.tiny.bases should be a list"),
        ("folds.tiny.bases", ["one", "one"], "'one' is listed twice"),
        ("folds.tiny.bases", ["onne"], "'onne' is not under `ingest`; did you mean 'one'?"),
        ("folds.tiny.repeats_by_base", {"six": 1}, "'six' is not among the study's bases"),
        ("folds", {"../up": {"bases": []}}, "'../up' cannot be a name"),
        ("folds.idle", {"bases": ["one"]}, "folds.idle: the study has no method"),
        ("tune.tiy", {}, "tune: the study 'tiy' is not under `folds`; did you mean 'tiny'?"),
        ("tune.tiny.k", [], "tune.tiny.k"),
        ("pools.tiny.rotated", ..., "'proposed' needs a pool; add `rotated: {}` under pools.tiny"),
        ("pools.tiny.bagged", ..., "'bagging' needs a pool"),
        ("pools.tiny.rotated.n_folds", 7, "6 members cannot fill 7 groups"),
        ("evaluate.epr.tiny.size", 8, "evaluate.epr.tiny.size: 8 is more than the pool's 7 members"),
        ("evaluate.knora.tiny.methods", ["knora-uw"], "unknown method 'knora-uw'; did you mean 'knora-u-w'?"),
        ("evaluate.knora.tiny.methods", ["ola"], "'ola' belongs under evaluate.selectors"),
        ("folds.tiny.metric", "auc", "unknown metric 'auc'; did you mean 'roc-auc'?"),
        ("ingest.one.metric", "MCC", "ingest.one.metric: unknown metric 'MCC'"),
        ("folds.tiny.test_size", 0.2, "need `split: hold-out`"),
        ("folds.tiny", {"bases": [], "split": "hold-out", "validation_size": 0.75}, "no rows to train on"),
        ("methods.svm", {"estimator": "sklearn.svm.SVC"}, "a built-in method has that name"),
        ("methods.mine", {"estimator": "SVC"}, "'SVC' is not a dotted path"),
        ("methods.mine", {"estimator": "a.B", "params": {"c": []}}, "a sweep of 0 methods"),
        ("methods.mine", {"estimator": "a.B", "params": dict.fromkeys("abcdefgh", (1, 2))}, "of 256 methods"),
        (
            "methods.m",
            {"estimator": "a.B", "params": {"pool": {"estimator": "a.C", "n": 3}}},
            "'n' belongs under",
        ),
        ("ingest.one.costs", {True: float("inf")}, "ingest.one.costs.True should be a finite number"),
        ("evaluate.custom.tiny.methods", ["mine"], "unknown method 'mine'"),
        ("evaluate.knora.tiny.fusion", "sum", "evaluate.knora.tiny.fusion should be 'vote', "),
    ],
)
def test_a_fault_is_refused_by_name(project, key, value, message):
    project.set(key, value)
    with pytest.raises(ComiteError) as refusal:
        load_params(project.root)
    assert message in str(refusal.value)


def test_values_are_the_ones_that_dvc_sees(project):
    path = project / "params.yaml"
    text = path.read_text().replace("0.05", "1e-3").replace("seed: 7", "seed: 010")
    text = text.replace("one.csv", "one.csv\n    target: no")
    path.write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    params = load_params(project.root)
    assert (params.report.alpha, params.folds["tiny"].seed, params.ingest["one"].target) == (0.001, 10, "no")
    assert read_yaml(path) == load_yaml(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"a: [", "not valid YAML"), (b"a: 1\na: 2", "duplicate key"), (b"# S\xe3o", "UTF-8"), (b"- a", "keys")],
)
def test_a_broken_file_is_refused(tmp_path, content, message):
    (tmp_path / "params.yaml").write_bytes(content)
    with pytest.raises(ComiteError, match=message):
        load_params(tmp_path)


@pytest.mark.parametrize(
    "line", ["l{n}: &l{n} [*l{m}, *l{m}, *l{m}, *l{m}]", "l{n}: &l{n} {{<<: [*l{m}, *l{m}, *l{m}, *l{m}]}}"]
)
def test_aliases_are_counted_before_they_are_spelled_out(tmp_path, line):
    lines = ["l0: &l0 {a: 1}", *(line.format(n=n, m=n - 1) for n in range(1, 40))]
    (tmp_path / "params.yaml").write_text("\n".join(lines))
    with pytest.raises(ComiteError, match="once its aliases are spelled out"):
        load_params(tmp_path)


@pytest.mark.parametrize(
    ("text", "message"), [("a: &a [*a]", "aliases"), ("#" * 600_000, "the limit is")], ids=["loop", "long"]
)
def test_an_endless_or_huge_file_is_refused(tmp_path, text, message):
    (tmp_path / "params.yaml").write_text(text)
    with pytest.raises(ComiteError, match=message):
        load_params(tmp_path)


def test_the_root_is_found_from_below_and_not_from_outside(project):
    assert find_root(project / "data/raw") == project.root
    with pytest.raises(ComiteError, match="comite init"):
        find_root(project.root.parent)
