"""`save_model` and `load_model`."""

import json
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn import ensemble
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import comite
from comite import load_model, save_model
from comite.errors import ComiteError
from comite.models.storage import container, kinds
from tests.library.estimators import CLASSES, mixed, numbers, small
from tests.models.damage import damaged_copies

CHECK = """
import pickle, sys
from pathlib import Path
from comite import load_model
X, expected = pickle.loads(Path(sys.argv[1], "expected").read_bytes())
for name, probabilities in expected.items():
    assert (load_model(Path(sys.argv[1], name)).predict_proba(X) == probabilities).all(), name
assert not {"dvc", "prefect", "skops"} & set(sys.modules)
"""


class Cautious(comite.Selector):
    threshold: float = 0.8

    def rule(self):
        return comite.Rule(comite.competences.ola, comite.above(self.threshold), fusion=self.fusion)


def reloaded(estimator, folder, **options):
    save_model(estimator, folder / "model.comite")
    return load_model(folder / "model.comite", **options)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder, (X, y), queries = tmp_path_factory.mktemp("saved"), mixed(90), mixed(40, seed=1)[0]
    X.index = [f"patient-{number}" for number in range(len(X))]
    expected = {}
    for kind in CLASSES:
        save_model(estimator := small(kind).fit(X, y), folder / kind.__name__)
        expected[kind.__name__] = estimator.predict_proba(queries)
    (folder / "expected").write_bytes(pickle.dumps((queries, expected)))
    return folder


def test_every_estimator_gives_the_same_probabilities_in_a_new_process(saved):
    subprocess.run([sys.executable, "-c", CHECK, saved], check=True)


@pytest.mark.parametrize("kind", CLASSES)
def test_a_file_names_no_module_and_no_id_and_is_saved_again_unchanged(saved, tmp_path, kind):
    text = zipfile.ZipFile(saved / kind.__name__).read("model.json").decode()
    assert "comite" not in text
    assert "patient-" not in text
    save_model(loaded := load_model(saved / kind.__name__), tmp_path / "again")
    assert type(loaded) is kind
    assert (tmp_path / "again").read_bytes() == (saved / kind.__name__).read_bytes()


def test_every_name_in_the_registry_leads_to_its_class():
    assert [kinds.kind_of(kinds.class_of(name)) for name in kinds.CLASSES] == list(kinds.CLASSES)


@pytest.mark.parametrize(
    "make",
    [
        lambda X, y: comite.Bagging(3, LogisticRegression()),
        lambda X, y: comite.RandomSubspace(3, DecisionTreeClassifier()),
        lambda X, y: comite.KNORAU(ensemble.RandomForestClassifier(4)),
        lambda X, y: comite.KNORAU(ensemble.RandomForestClassifier(4).fit(X, y)),
        lambda X, y: comite.OLA(FrozenEstimator(ensemble.BaggingClassifier(n_estimators=4).fit(X, y))),
        lambda X, y: comite.EPR(comite.RotationForest(4).fit(X, y), size=2),
        lambda X, y: comite.KNORAE([SVC(), comite.C45Classifier()], k=range(3, 5)),
        lambda X, y: comite.CompetenceCut(comite.Bagging(4), competence=comite.competences.lca),
        lambda X, y: comite.Bagging(3, random_state=np.random.RandomState(0)),
    ],
)
def test_pools_of_other_models_need_no_trust(tmp_path, make):
    X, y = numbers(60, 3)
    estimator = make(X, y).fit(X, y)
    np.testing.assert_allclose(reloaded(estimator, tmp_path).predict_proba(X), estimator.predict_proba(X))


def test_sparse_rows_weights_and_binned_categories_are_kept(tmp_path):
    X, y = numbers(60)
    frame = pd.DataFrame({"bin": pd.cut(X[:, 0], 3), 7: X[:, 1]})
    for table in (csr_array(X.clip(0)), frame):
        selector = small(comite.KNORAU).fit(table, y == 1, sample_weight=np.arange(60) % 3)
        loaded = reloaded(selector, tmp_path)
        assert (loaded.predict(table) == selector.predict(table)).all()
        assert (loaded.explain(table).neighbours == selector.explain(table).neighbours).all()


def test_a_pipeline_member_still_gets_its_frame(tmp_path):
    X, y = mixed(60)
    member = make_pipeline(make_column_transformer((OneHotEncoder(), ["urban"])), LogisticRegression())
    selector = comite.METADES([member, comite.C45Classifier()]).fit(X, y)
    assert (reloaded(selector, tmp_path).predict_proba(X) == selector.predict_proba(X)).all()


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "estimator",
    [
        ensemble.HistGradientBoostingClassifier(max_iter=8, min_samples_leaf=3),
        ensemble.RandomForestClassifier(5, min_samples_leaf=2),
        ensemble.ExtraTreesClassifier(5),
    ],
)
def test_scikit_learns_trees_become_plain_arrays(tmp_path, estimator, n_classes):
    (X, y), queries = numbers(100, n_classes), numbers(200, seed=1)[0]
    X[::7, 0] = queries[::5, :2] = np.nan
    loaded = reloaded(estimator.fit(X, y), tmp_path)
    np.testing.assert_allclose(loaded.predict_proba(queries), estimator.predict_proba(queries), atol=1e-14)
    assert b"sklearn" not in zipfile.ZipFile(tmp_path / "model.comite").read("model.json")


@pytest.mark.parametrize(
    ("estimator", "needed"),
    [
        (Cautious(comite.Bagging(4), threshold=0.6, random_state=0), "Cautious"),
        (KNeighborsClassifier(), "KDTree"),
    ],
)
def test_other_types_load_only_if_the_caller_trusts_them(tmp_path, estimator, needed):
    X, y = numbers(60)
    with pytest.raises(ComiteError, match=needed) as refusal:
        reloaded(estimator.fit(X, y), tmp_path)
    first = (path := tmp_path / "model.comite").read_bytes()
    loaded = reloaded(clone(estimator).fit(X, y), tmp_path, trusted=refusal.value.types)
    assert path.read_bytes() == first
    assert (loaded.predict_proba(X) == estimator.predict_proba(X)).all()
    document, arrays = container.read(path)
    container.write(path, document | {"needs": []}, arrays)  # the file's own list grants nothing
    with pytest.raises(ComiteError, match=needed):
        load_model(path)


def test_what_cannot_be_stored_is_refused_and_leaves_the_old_file(tmp_path):
    X, y = numbers(40)
    (path := tmp_path / "model.comite").write_text("old")
    with pytest.raises(NotFittedError):
        save_model(comite.Bagging(), path)
    with pytest.raises(ComiteError, match="top of a module"):
        save_model(small(comite.CompetenceCut, cut=lambda region, ranking: 2).fit(X, y), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_broken_or_later_file_gets_a_clear_error(saved, tmp_path):
    whole, path = (saved / "Bagging").read_bytes(), tmp_path / "model.comite"
    flipped = whole[:200] + bytes([whole[200] ^ 1]) + whole[201:]
    for content in (b"", b"a,b\n1,2\n", whole[:-40], flipped, pickle.dumps([1])):
        path.write_bytes(content)
        with pytest.raises(ComiteError, match="damaged"):
            load_model(path)
    document, arrays = container.read(saved / "Bagging")
    for later in ({"format": 2}, json.loads(json.dumps(document).replace('"trees"', '"shrubs"'))):
        container.write(path, document | later, arrays)
        with pytest.raises(ComiteError, match="Upgrade comite"):
            load_model(path)


@pytest.mark.parametrize("name", ["AdaBoost", "CompetenceCut", "RotationForest", "Stacking", "AutoCommittee"])
def test_damage_under_a_right_checksum_is_refused_or_harmless(saved, tmp_path, name):
    queries, n_refused = mixed(20, seed=2)[0], 0
    for path in damaged_copies(saved / name, Path(tmp_path, "model.comite"), 25):
        try:
            model = load_model(path)
        except ComiteError:
            n_refused += 1
            continue
        with np.errstate(all="ignore"):
            assert len(model.predict_proba(queries)) == len(queries)
    assert n_refused > 8
